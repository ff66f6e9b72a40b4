#include "fuzz/Targets.h"
#include "support/Support.h"

/// Runs a target on the inputs that are kept for it: its seeds, and all that ever broke it.
static void Replay(const char* name, void (*target)(std::string_view))
{
	const ErrorCapture missingAssets(true);
	int count = 0;
	for (const std::filesystem::path& path :
	     std::filesystem::directory_iterator(ENGINE_SOURCE_DIR "/tests/fuzz/inputs/" + std::string(name)))
	{
		EXPECT_NO_THROW(target(Files::Read(path, 1 << 20))) << path;
		count++;
	}
	EXPECT_GT(count, 0);
}

TEST(Fuzzing, KeptShaderSources)
{
	Replay("ShaderSource", Fuzz::ShaderSource);
}

TEST(Fuzzing, KeptModelFiles)
{
	Replay("ModelFile", Fuzz::ModelFile);
}

TEST(Fuzzing, KeptShaderRewrites)
{
	Replay("ShaderRewrite", Fuzz::ShaderRewrite);
}

TEST(Fuzzing, KeptSceneFiles)
{
	Replay("SceneFile", Fuzz::SceneFile);
}

TEST(Fuzzing, RandomValidShadersSurviveTheRewrite)
{
	Random random(1);
	for (int i = 0; i < 40; i++)
	{
		std::string choices(300, 0);
		std::ranges::generate(choices, [&] { return char(random.Below(256)); });
		EXPECT_NO_THROW(Fuzz::ShaderRewrite(choices));
	}
}
