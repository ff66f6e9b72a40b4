#include "fuzz/Targets.h"

#include <Engine/Core/Error.h>
#include <Engine/ShaderCompiler/Glslang.h>

#include <algorithm>

void Fuzz::ShaderSource(std::string_view input)
{
	using namespace Engine;
	std::vector<std::string> files(1);
	for (const char byte : input)
		if (byte == 1)
			files.emplace_back();
		else
			files.back() += byte;
	const Glsl::FileReader read = [&](const std::filesystem::path& path) {
		const auto index = size_t(path.string().back() - '0');
		if (index >= files.size())
			throw Error("no such file");
		return files[index];
	};

	const auto check = [](const Glsl::StageSource& stage) {
		Require(size_t(std::ranges::count(stage.Text, '\n')) == stage.Lines.size(), "each line has an origin");
		Require(std::ranges::all_of(stage.Text, [](char byte) { return byte > 0 && byte != '\r'; }),
		        "the text is plain ASCII");
		for (const Glsl::StageSource::Origin& origin : stage.Lines)
			Require(origin.File < stage.Files.size() && origin.Line > 0, "each origin is a place in a file");
		Require(!stage.Locate(stage.Lines.size() + 1).empty(), "a line past the end has a place");
		Require(Glsl::DescribeCompilation(stage, Glsl::Stage::Vertex).ends_with(stage.Text),
		        "the cache's key holds the text");
	};
	for (const bool inSections : {true, false})
		try
		{
			if (!inSections)
			{
				check(Glsl::ParseStage("0", files[0], read));
				continue;
			}
			const Glsl::ShaderSource source = Glsl::ParseSections("0", files[0], read);
			for (const auto& [stage, text] : source.Stages)
				check(text);
		}
		catch (const Error& error)
		{
			Require(std::string_view(error.what()).find(": ") != std::string_view::npos, "a refusal names its file");
		}
}
