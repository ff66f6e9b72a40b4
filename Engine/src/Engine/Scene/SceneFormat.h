#pragma once

#include "Engine/Renderer/Texture.h"

#include <array>

// What saving and loading agree on. docs/scenes.md describes the format.
namespace Engine::SceneFormat {

constexpr const char* Name = "engine-scene";
constexpr int Version = 1;
constexpr size_t MaxFileBytes = size_t(512) << 20, MaxEntities = 1'000'000;
constexpr size_t MaxNesting = 64;
/// In one entity, and outside them all. The parser's time and memory grow faster than the text.
constexpr size_t MaxObjects = 1000, MaxValues = size_t(1) << 20;

/// Throws Error for text that is past one of these limits, far sooner than parsing it would.
void CheckLimits(std::string_view text);

inline constexpr std::array FilterNames = {"linear", "nearest"};
inline constexpr std::array WrapNames = {"repeat", "mirrored repeat", "clamp to edge", "clamp to border"};
inline constexpr std::array FormatNames = {"automatic", "R8",   "RG8",     "RGB8", "RGBA8", "SRGBA8",
                                           "RGBA16F",   "R32F", "RGBA32F", "R32I", "R32UI", "depth"};

}
