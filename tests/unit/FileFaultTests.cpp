#include "support/Support.h"

#include <Engine/Core/System/DiskCache.h>

#include <stb_image_write.h>

#include <csignal>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fs = std::filesystem;

static std::function<int(const fs::path&)> s_OnSync;

/// Takes the C library's place in this program.
extern "C" int fsync(int file) // NOLINT(readability-identifier-naming)
{
	errno = s_OnSync ? s_OnSync(fs::read_symlink(fmt::format("/proc/self/fd/{}", file))) : 0;
	return errno != 0 ? -1 : int(syscall(SYS_fsync, file));
}

class FileFaults : public testing::Test
{
public:
	FileFaults()
	{
		for (int i = 0; i < 100; i++)
			Edited.CreateEntity();
	}

	~FileFaults() override { s_OnSync = nullptr; }

	/// Past this size a write fails, and raises SIGXFSZ.
	static void LimitFileSize(rlim_t bytes)
	{
		rlimit limit{};
		getrlimit(RLIMIT_FSIZE, &limit);
		limit.rlim_cur = std::min(bytes, limit.rlim_max);
		setrlimit(RLIMIT_FSIZE, &limit);
	}

	std::vector<fs::path> ListFiles() const { return {fs::directory_iterator(Folder / ""), {}}; }

	void ExpectOnlyTheOldFile() const
	{
		EXPECT_EQ(Files::Read(File, 99), "old");
		EXPECT_THAT(ListFiles(), ElementsAre(File));
	}

	TempFolder Folder;
	fs::path File = Folder.Write("scene.json", "old");
	Scene Edited;
};

TEST_F(FileFaults, AFullDiskKeepsTheOldFile)
{
	const auto usual = std::signal(SIGXFSZ, SIG_IGN);
	LimitFileSize(4096);
	EXPECT_ERROR(Edited.Save(File), "scene.json: cannot be written: File too large");
	LimitFileSize(RLIM_INFINITY);
	(void)std::signal(SIGXFSZ, usual);
	ExpectOnlyTheOldFile();

	s_OnSync = [](const fs::path&) { return ENOSPC; }; // Some file systems find out only now.
	EXPECT_ERROR(Edited.Save(File), "No space left on device");
	ExpectOnlyTheOldFile();
}

TEST_F(FileFaults, AKillKeepsTheOldFileAndALaterSaveRemovesItsDraft)
{
	const auto saveAndDie = [&] {
		(void)std::signal(SIGXFSZ, [](int) { (void)std::raise(SIGKILL); });
		LimitFileSize(4096);
		Edited.Save(File);
	};
	EXPECT_EXIT(saveAndDie(), testing::KilledBySignal(SIGKILL), "");
	EXPECT_EQ(Files::Read(File, 99), "old");
	const fs::path bystander = Folder.Write("other.json.1.draft", "");
	Edited.Save(File);
	ASSERT_THAT(ListFiles(), testing::SizeIs(3)) << "a fresh draft may be a save in progress";
	for (const fs::path& path : ListFiles())
		fs::last_write_time(path, fs::last_write_time(path) - std::chrono::minutes(1));
	Edited.Save(File);
	EXPECT_THAT(ListFiles(), testing::UnorderedElementsAre(File, bystander));
}

TEST_F(FileFaults, TheBytesReachTheDiskBeforeTheNameDoes)
{
	std::vector<std::string> seen;
	s_OnSync = [&](const fs::path& synced) {
		seen.push_back((fs::is_directory(synced) ? "the folder" : Files::Read(synced, 99)) + " over " +
		               Files::Read(File, 99));
		return 0;
	};
	Files::Write(File, "new");
	EXPECT_THAT(seen, ElementsAre("new over old", "the folder over new"));
}

TEST_F(FileFaults, AReadOnlyFileIsNotReplaced)
{
	fs::permissions(File, fs::perms::owner_read);
	EXPECT_ERROR(Edited.Save(File), "Permission denied");
	ExpectOnlyTheOldFile();
}

TEST(ImageFiles, OneThatIsCutShortAnywhereIsRefused)
{
	constexpr int side = 24;
	Random random(1);
	std::vector<float> floats(size_t(side) * side * 3);
	std::ranges::generate(floats, [&] { return float(random.Below(4)) / 3.0f; });
	const std::vector<uint8_t> bytes(floats.begin(), floats.end());
	std::array<std::string, 6> files;
	const auto append = [](void* file, void* data, int size) {
		static_cast<std::string*>(file)->append(static_cast<char*>(data), size_t(size));
	};
	stbi_write_png_to_func(append, &files[0], side, side, 3, bytes.data(), 0);
	stbi_write_jpg_to_func(append, &files[1], side, side, 3, bytes.data(), 90);
	stbi_write_bmp_to_func(append, &files[2], side, side, 3, bytes.data());
	stbi_write_hdr_to_func(append, &files[3], side, side, 3, floats.data());
	for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++)
		stbi_write_tga_to_func(append, &files[4 + size_t(stbi_write_tga_with_rle)], side, side, 3, bytes.data());
	for (size_t i = 0; i < files.size(); i++)
	{
		ASSERT_EQ(Image::Decode(files[i], "whole").Width, uint32_t(side));
		for (size_t length = files[i].size() - 1; length < files[i].size(); length -= 7)
			ASSERT_THROW(Image::Decode(files[i].substr(0, length), "cut"), Error) << "file " << i << " at " << length;
	}
}
