#pragma once

#include "Engine/Renderer/Texture.h"

#include <array>

// What saving and loading agree on. docs/scenes.md describes the format.
namespace Engine::SceneFormat {

constexpr const char* Name = "engine-scene";
constexpr int Version = 2;
constexpr size_t MaxNesting = 64;
/// In one entity, and outside them all. The parser's memory grows faster than the text.
constexpr size_t MaxValues = size_t(1) << 20;
/// Stands for a prefab's root among the keys of "overrides".
constexpr const char* RootKey = "root";

/// The text of each object that lies as deep as an entity does. Throws Error for text that is past a limit, far sooner
/// than parsing it would.
std::vector<std::string_view> FindEntities(std::string_view text);

inline constexpr std::array FilterNames = {"linear", "nearest"};
inline constexpr std::array WrapNames = {"repeat", "mirrored repeat", "clamp to edge", "clamp to border"};
inline constexpr std::array FormatNames = {"automatic", "R8",    "RG8",   "RGB8",        "RGBA8", "SRGBA8",
                                           "RGBA16F",   "RG16F", "R16F",  "R32F",        "RG32F", "RGBA32F",
                                           "R32I",      "R32UI", "depth", "depthStencil"};

}
