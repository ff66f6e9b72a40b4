#include "support/Support.h"

#include <Engine/Backends/Vulkan/VulkanMemory.h>
#include <Engine/Core/System/DiskCache.h>

TEST(FrameClock, StepsStayExactAfter73Hours)
{
	FrameClock clock(1.0 / 60.0, std::nullopt);
	for (int frame = 0; frame < 1000; frame++)
	{
		EXPECT_NEAR(Timestep(float(clock.Tick(73.0 * 3600.0 + frame / 60.0))).GetMilliseconds(), 16.667f, 0.001f);
		EXPECT_TRUE(clock.TakeFixedStep());
		EXPECT_FALSE(clock.TakeFixedStep());
	}
}

TEST(FrameClock, CapsTheStepAfterAStall)
{
	FrameClock clock(1.0 / 60.0, std::nullopt);
	clock.Tick(5.0);
	clock.TakeFixedStep();
	EXPECT_EQ(clock.Tick(15.0), FrameClock::MaxStep);
	int fixedSteps = 0;
	while (clock.TakeFixedStep())
		fixedSteps++;
	EXPECT_EQ(fixedSteps, 6);
}

TEST(FrameClock, ForcedStepIsNotCapped)
{
	EXPECT_EQ(FrameClock(0.01, 2.0).Tick(0.0), 2.0);
}

TEST(FramePacer, OversleepingDoesNotAddUpAndAStallIsNotMadeUp)
{
	FramePacer pacer;
	double now = pacer.NextDeadline(100.0, 60.0);
	for (int frame = 0; frame < 600; frame++)
		now = pacer.NextDeadline(now + 0.003, 60.0);
	EXPECT_NEAR(now, 110.0, 1e-6);
	EXPECT_EQ(pacer.NextDeadline(115.0, 60.0), 115.0);
	EXPECT_NEAR(pacer.NextDeadline(115.001, 60.0), 115.0 + 1.0 / 60.0, 1e-9);
}

TEST(Log, FormatsEngineTypesAndNeverTakesLoneTextAsAFormat)
{
	ErrorCapture errors(true);
	ENGINE_ERROR(std::string("{} {"));
	ENGINE_ERROR(WindowResizeEvent(3, 4));
	ENGINE_ERROR("{0:.1f} {1} {2}", glm::vec2(1, 2), glm::mat2(1.0f), Timestep(0.5f));
	EXPECT_THAT(errors.Take(), ElementsAre("{} {", "WindowResize: 3x4", "(1.0, 2.0) ((1, 0), (0, 1)) 0.5"));
}

TEST(Log, AssertThrowsInEveryBuild)
{
	const int count = 2;
	EXPECT_ERROR(ENGINE_ASSERT(count == 1), "'count == 1' failed");
	EXPECT_ERROR(ENGINE_ASSERT(count == 1, "there are {}", count), "failed: there are 2");
	ENGINE_ASSERT(count == 2, "unused");
}

TEST(Files, NamesTheFileAndTheCause)
{
	const TempFolder folder;
	EXPECT_ERROR(Files::Read("missing.txt", 10), "missing.txt: no such file in");
	EXPECT_ERROR(Files::Read(folder.Write("big", "0123456789"), 9), "over the limit");
	EXPECT_ERROR(Files::Write(folder / "no/folder", "x"), "no/folder: cannot be written: No such file");
}

TEST(Files, WritingThroughALinkKeepsTheLink)
{
	const TempFolder folder;
	std::filesystem::create_symlink(folder.Write("real", "old"), folder / "link");
	Files::Write(folder / "link", "new");
	EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
	EXPECT_EQ(Files::Read(folder / "real", 10), "new");
}

TEST(DiskCache, ADamagedEntryIsAMiss)
{
	const TempFolder folder;
	const std::string usual = std::getenv("XDG_CACHE_HOME");
	setenv("XDG_CACHE_HOME", (folder / "").c_str(), 1);
	DiskCache::Store("key", "value");
	EXPECT_EQ(DiskCache::Load("key"), "value");
	EXPECT_EQ(DiskCache::Load("other"), std::nullopt);
	const auto entry = std::filesystem::directory_iterator(folder / "Engine")->path();
	std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 1);
	EXPECT_EQ(DiskCache::Load("key"), std::nullopt);
	setenv("XDG_CACHE_HOME", usual.c_str(), 1);
}

TEST(RangeAllocator, StretchesAreAlignedNeverOverlapAndAllComeBack)
{
	Random random(1);
	Gpu::RangeAllocator allocator(1 << 16);
	std::map<uint64_t, uint64_t> live;
	for (int step = 0; step < 3000; step++)
	{
		const uint64_t size = 1 + random.Below(2000), alignment = uint64_t(1) << random.Below(9);
		if (const auto offset = allocator.Allocate(size, alignment))
		{
			const auto next = live.lower_bound(*offset);
			ASSERT_EQ(*offset % alignment, 0u);
			ASSERT_LE(*offset + size, next == live.end() ? 1 << 16 : next->first);
			ASSERT_GE(*offset, next == live.begin() ? 0 : std::prev(next)->first + std::prev(next)->second);
			live[*offset] = size;
		}
		else
		{
			const auto freed = live.extract(std::next(live.begin(), random.Below(live.size())));
			allocator.Free(freed.key(), freed.mapped());
		}
	}
	EXPECT_FALSE(allocator.IsUnused());
	for (const auto& [offset, size] : live)
		allocator.Free(offset, size);
	EXPECT_TRUE(allocator.IsUnused());
}

TEST(VulkanMemory, ChoosesWellOnADiscreteGpu)
{
	using Vulkan::MemoryUse;
	constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
	                                visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
	                                cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
	constexpr VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	VkPhysicalDeviceMemoryProperties gpu{
	    6,
	    {{0, 1}, {local, 0}, {visible | cached, 1}, {coherent, 1}, {coherent | cached, 1}, {local | coherent, 2}},
	    3,
	    {{8ULL << 30, 1}, {16ULL << 30, 0}, {256ULL << 20, 1}}};
	EXPECT_THAT(RankMemoryTypes(gpu, 0b000011, MemoryUse::Image), ElementsAre(1, 0));
	EXPECT_THAT(RankMemoryTypes(gpu, ~0u, MemoryUse::Upload), ElementsAre(3, 4, 5));
	EXPECT_THAT(RankMemoryTypes(gpu, ~0u, MemoryUse::Readback), ElementsAre(4, 3, 5));
	gpu.memoryHeaps[2].size = 8ULL << 30;
	EXPECT_THAT(RankMemoryTypes(gpu, ~0u, MemoryUse::Upload), ElementsAre(5, 3, 4));
}

TEST(Modules, TheCheckRefusesWhatTheDesignForbids)
{
	const TempFolder folder;
	folder.Write(
	    "Engine/Renderer/A.h",
	    "#include \"Engine/Math/B.h\"\n#include \"Engine/UI/C.h\"\n#include <glad/gl.h>\n#include \"../App/D.h\"\n");
	folder.Write("Engine/Core/Posix.cpp", "#include <unistd.h>\n");
	const auto [status, output, peak] = RunProcess({ENGINE_SOURCE_DIR "/scripts/check-modules.sh", folder / ""});
	EXPECT_EQ(status, 1);
	EXPECT_THAT(output, AllOf(HasSubstr("A.h:2: Renderer may not include UI"), HasSubstr("A.h:3"), HasSubstr("A.h:4"),
	                          HasSubstr("Posix.cpp:1"), testing::Not(HasSubstr("A.h:1"))));
}
