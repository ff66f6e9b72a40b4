#include "fuzz/Targets.h"
#include "support/Process.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/Files.h>
#include <Engine/Models/Internal/Source.h>

#include <nlohmann/json.hpp>

void Fuzz::ModelFile(std::string_view input)
{
	using namespace Engine;
	static const TempFolder folder;
	const std::filesystem::path path = folder / (input.starts_with("glTF") ? "a.glb"
	                                             : input.starts_with('{')  ? "a.gltf"
	                                                                       : "a.obj");
	Files::Write(path, input, false);
	try
	{
		Import::Source source = Import::OpenSource(path);
		if (source.IsGltf)
			Require(nlohmann::json::accept(source.Contents.at(source.GetMainName()).Text), "assimp is given JSON");
		else
			Import::ReadMaterialFiles(source, "a.obj");
		for (const auto& [name, content] : source.Contents)
			Require(content.File != path || content.Start + content.Size <= input.size(),
			        "what it is given lies inside the file", name);
	}
	catch (const Error& error)
	{
		Require(*error.what() != '\0', "a refusal says why");
	}
}
