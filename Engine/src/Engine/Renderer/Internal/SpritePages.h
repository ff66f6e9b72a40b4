#pragma once

#include "Engine/Renderer/Texture.h"

#include <unordered_map>

namespace Engine {

/// Copies small textures of one size and sampling into the layers of an array, so that sprites which use different
/// ones are still one draw. Unlike an atlas, that keeps their wrapping and mipmaps as they were.
class SpritePages {
public:
	struct Place {
		/// Null for a texture that has to be drawn by itself.
		Ref<const Texture> Page;
		uint32_t Layer = 0;
	};

	const Place& Find(const Ref<Texture2D>& texture);

private:
	struct Entry {
		Place Where;
		uint64_t Version = 0;
		int Copies = 0;
	};

	struct Page {
		Ref<TextureArray> Layers;
		std::vector<std::weak_ptr<Texture2D>> Tenants;
	};

	Place Copy(const Ref<Texture2D>& texture);
	void DropTheDead();

	/// By renderer ID, which is never used twice.
	std::unordered_map<uint32_t, Entry> m_Entries;
	std::vector<Page> m_Pages;
	size_t m_NextSweep = 0;
};

}
