#pragma once

#include "Engine/Core/Hash.h"

#include <glm/glm.hpp>

#include <filesystem>
#include <vector>

// A model's files on their way to assimp: checked, and rewritten where it would misread them. Failures throw Error.
namespace Engine::Import {

/// Which of a mesh's UV sets a map reads, and how it moves them.
struct Mapping
{
	uint32_t Set = 0;
	glm::mat3 Matrix{1.0f};

	bool operator==(const Mapping&) const = default;
};

/// Part of a file or, without one, the text.
struct Content
{
	std::filesystem::path File;
	uintmax_t Start = 0, Size = 0;
	std::string Text;
};

struct Source
{
	/// What assimp opens first.
	const char* GetMainName() const { return IsGltf ? "model.gltf" : "model.obj"; }

	std::filesystem::path Path;
	bool IsGltf = false;
	/// With its buffers.
	uintmax_t Bytes = 0;
	/// All that assimp may open, by the names that it is told.
	StringMap<Content> Contents;

	// assimp knows these by name, and names repeat. It is given their places in these lists instead.
	struct GltfMaterial
	{
		std::string Name;
		float EmissiveStrength;
	};
	struct ObjMap
	{
		std::string File;
		Mapping Placement;
		float BumpScale = 1.0f;
	};
	std::vector<std::string> NodeNames;
	std::vector<GltfMaterial> GltfMaterials;
	std::vector<ObjMap> ObjMaps;

	/// The material files that it names.
	std::vector<std::filesystem::path> MaterialFiles;
	/// Those of them that cannot be read.
	std::vector<std::filesystem::path> MissingFiles;
};

/// Refuses a file that is cut short or over a limit, before assimp allocates or recurses for it.
Source OpenSource(const std::filesystem::path& path);
void PrepareGltf(Source& source);
void PrepareObj(Source& source);
/// The text of the files on an `mtllib` line. Empty if there are none.
std::string ReadMaterialFiles(Source& source, const std::string& names);

/// The item of one of a Source's lists that assimp names by its place. Null for any other name.
template<typename T>
const T* FindNumbered(const std::vector<T>& items, const std::string& number)
{
	const size_t index =
	    !number.empty() && number[0] >= '0' && number[0] <= '9' ? std::strtoull(number.c_str(), nullptr, 10) : SIZE_MAX;
	return index < items.size() ? &items[index] : nullptr;
}

/// The extension in lower case.
std::string GetFormat(const std::filesystem::path& path);
/// Where a name in a model leads.
std::filesystem::path ResolveName(const std::filesystem::path& model, std::string name, bool isUri);
std::string ReadPart(const std::filesystem::path& path, uintmax_t offset, size_t bytes);
void CheckLength(std::string_view what, uintmax_t actual, uintmax_t promised);
void CheckLimit(const char* what, uintmax_t count, uintmax_t limit);

}
