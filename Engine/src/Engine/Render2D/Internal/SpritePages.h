#pragma once

#include "Engine/Renderer/Texture.h"

#include <glm/vec4.hpp>

// Large textures that small ones are copied into, so that sprites of different sizes are still one draw.
namespace Engine {

struct SpritePlace
{
	Ref<const Texture2D> Page;
	/// The UVs of its corners on the page.
	glm::vec4 Region{0.0f, 0.0f, 1.0f, 1.0f};
	/// Gives the room back when it is dropped. A page goes with its last lease.
	Ref<void> Lease;
};

/// An atlas cannot wrap, and mipmaps would mix its neighbours.
SpritePlace CopyToAtlas(const TextureSpecification& specification, std::span<const std::byte> pixels);

}
