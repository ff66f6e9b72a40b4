#pragma once

#include "Engine/Models/Internal/Source.h"

#include <nlohmann/json.hpp>

namespace Engine::Import {

using Json = nlohmann::json;

enum ComponentType : uint16_t
{
	Byte = 5120,
	UnsignedByte,
	Short,
	UnsignedShort,
	Float = 5126
};

/// Null if there is none, which iterates as an empty list.
const Json& GetMember(const Json& object, const char* name);
uintmax_t GetCount(const Json& object, const char* name);

/// Its version, its extensions and the limits.
void CheckGltf(const Json& gltf);
/// Rewrites the valid forms that assimp misreads or crashes on, and drops what the engine has no use for.
void SimplifyGltf(Json& gltf, Source& source);
/// Adds a buffer to the Source's contents, and returns the name to give as its URI.
std::string AddBuffer(Source& source, Content content);

}
