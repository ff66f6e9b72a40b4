#pragma once

#include "Engine/Renderer/Texture.h"

namespace Engine {

struct SpritePage;

/// A small texture's copy in a layer of an array that it shares with others of its size and sampling, so that sprites
/// with different textures are still one draw. Unlike an atlas, that keeps their wrapping and mipmaps as they were.
/// The texture owns its SpriteCopy, and a page goes with the last of its copies.
class SpriteCopy : Pinned
{
public:
	~SpriteCopy() { Release(); }

	/// Brings the texture's copy up to date.
	static const SpriteCopy& Of(Texture2D& texture)
	{
		const SpriteCopy* copy = texture.m_SpriteCopy.get();
		return copy && copy->m_Version == texture.GetVersion() ? *copy : Refresh(texture);
	}

	/// Null for a texture that has to be drawn by itself.
	Ref<const Texture> Layers;
	uint32_t Layer = 0;

private:
	static const SpriteCopy& Refresh(Texture2D& texture);
	void Release();

	Ref<SpritePage> m_Page;
	uint64_t m_Version = 0;
	int m_TimesCopied = 0;
};

}
