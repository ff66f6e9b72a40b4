#include "support/Support.h"

namespace fs = std::filesystem;

/// Runs the Sandbox with a cache of its own.
class CacheFaults : public BackendTest
{
public:
	std::vector<std::string> MakeCommand(const char* picture) const
	{
		return {"env",
		        "XDG_CACHE_HOME=" + (Folder / "").string(),
		        "MESA_SHADER_CACHE_DISABLE=true",
		        GetProgram("Sandbox"),
		        "--headless",
		        "--validate",
		        "--frames",
		        "1",
		        "--size",
		        "64x64",
		        "--no-ui",
		        "--scene",
		        "grid",
		        "--backend",
		        std::string(GetFlagName(GetParam())),
		        "--screenshot",
		        Folder / picture};
	}

	Image Finish(Process&& process, const char* picture) const
	{
		const Process::Result result = process.Wait();
		EXPECT_EQ(result.Status, 0) << result.Output;
		return Image::Load(Folder / picture);
	}

	Image Launch() const { return Finish(Process(MakeCommand("a.png")), "a.png"); }

	std::map<fs::path, std::string> ReadEntries() const
	{
		std::map<fs::path, std::string> entries;
		for (const fs::path& path : fs::directory_iterator(Folder / "Engine"))
			entries[path] = Files::Read(path, 1 << 26);
		return entries;
	}
};

ON_BOTH_BACKENDS(CacheFaults);

TEST_P(CacheFaults, TwoAppsFillOneCacheAndDamageOrNoRightToWriteCostsOnlyTime)
{
	Process first(MakeCommand("first.png")), second(MakeCommand("second.png"));
	const Image right = Finish(std::move(first), "first.png");
	ASSERT_LT(CountPixels(right, right.Pixels[0]), right.Pixels.size());
	EXPECT_EQ(Finish(std::move(second), "second.png"), right);
	const auto entries = ReadEntries();
	ASSERT_GE(entries.size(), 2u);

	Random random(1);
	for (auto [path, bytes] : entries)
	{
		EXPECT_EQ(path.extension(), ".cache");
		bytes[bytes.size() - 1 - random.Below(32)] ^= 0x40;
		Files::Write(path, bytes);
		fs::permissions(path, fs::perms::owner_read);
	}
	const auto damaged = ReadEntries();
	EXPECT_EQ(Launch(), right);
	EXPECT_TRUE(ReadEntries() == damaged);

	for (const auto& [path, bytes] : entries)
		fs::permissions(path, fs::perms::owner_all);
	EXPECT_EQ(Launch(), right);
	EXPECT_TRUE(ReadEntries() == entries) << "it mends itself";

	fs::remove_all(Folder / "Engine");
	Folder.Write("Engine", "a file where the folder should be");
	EXPECT_EQ(Launch(), right);
}
