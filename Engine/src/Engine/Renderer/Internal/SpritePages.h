#pragma once

#include "Engine/Renderer/Texture.h"

#include <glm/vec4.hpp>

// Large textures that small ones are copied into, so that sprites with different textures are still one draw.
namespace Engine {

struct SpritePlace
{
	/// Null for a texture that has to be drawn by itself.
	Ref<const Texture> Page;
	bool InAtlas = false;
	/// In an array.
	uint32_t Layer = 0;
	/// The UVs of its corners on the page.
	glm::vec4 Region{0.0f, 0.0f, 1.0f, 1.0f};
	/// Gives the room back when it is dropped. A page goes with its last lease.
	Ref<void> Lease;
};

/// An array holds one size, and keeps each texture's wrapping and mipmaps as they were.
SpritePlace CopyToArray(const TextureSpecification& specification, std::span<const std::byte> pixels);
/// An atlas holds any sizes and is quicker to sample, but it cannot wrap, and mipmaps would mix its neighbours.
SpritePlace CopyToAtlas(const TextureSpecification& specification, std::span<const std::byte> pixels);

}
