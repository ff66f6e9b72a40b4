#pragma once

#include "Engine/Renderer/Texture.h"

#include <array>

// What saving and loading agree on. docs/scenes.md describes the format.
namespace Engine::SceneFormat {

constexpr const char* Name = "engine-scene";
constexpr int Version = 1;
constexpr size_t MaxFileBytes = size_t(512) << 20, MaxEntities = 1'000'000;
constexpr int MaxNesting = 64;

constexpr std::array FilterNames = {"linear", "nearest"};
constexpr std::array WrapNames = {"repeat", "mirrored repeat", "clamp to edge", "clamp to border"};
constexpr std::array FormatNames = {"automatic", "R8", "RG8", "RGB8", "RGBA8", "SRGBA8", "RGBA16F", "R32F", "RGBA32F"};

}
