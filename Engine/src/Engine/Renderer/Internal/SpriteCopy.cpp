#include "Engine/Renderer/Internal/SpriteCopy.h"

#include <algorithm>
#include <numeric>

namespace Engine {

struct SpritePage
{
	Ref<TextureArray> Layers;
	uint32_t LayerCount;
	std::vector<uint32_t> Free;
};

static constexpr uint32_t LargestPagedSide = 256, FirstPageTexels = 1 << 15, MostPageLayers = 64;

static bool SampleAlike(const TextureSpecification& a, const TextureSpecification& b)
{
	const auto tie = [](const TextureSpecification& s) {
		return std::tie(s.Width, s.Height, s.Format, s.GenerateMips, s.MinFilter, s.MagFilter, s.Wrap);
	};
	return tie(a) == tie(b);
}

static Ref<SpritePage> FindPageWithRoom(const TextureSpecification& specification)
{
	static std::vector<std::weak_ptr<SpritePage>> pages;
	std::erase_if(pages, [](const auto& page) { return page.expired(); });
	uint32_t layersSoFar = 0;
	for (const auto& weak : pages)
	{
		Ref<SpritePage> page = weak.lock();
		if (!SampleAlike(page->Layers->GetSpecification(), specification))
			continue;
		if (!page->Free.empty())
			return page;
		layersSoFar += page->LayerCount;
	}
	// Pages start small, since many a size has only one texture.
	const uint32_t count = std::clamp(
	    std::max(FirstPageTexels / (specification.Width * specification.Height), layersSoFar * 4), 2u, MostPageLayers);
	auto page = CreateRef<SpritePage>(
	    SpritePage{TextureArray::Create(specification, count), count, std::vector<uint32_t>(count)});
	std::iota(page->Free.rbegin(), page->Free.rend(), 0u);
	pages.push_back(page);
	return page;
}

void SpriteCopy::Release()
{
	if (m_Page)
		m_Page->Free.push_back(Layer);
	m_Page.reset();
	Layers.reset();
}

const SpriteCopy& SpriteCopy::Refresh(Texture2D& texture)
{
	if (!texture.m_SpriteCopy)
		texture.m_SpriteCopy = CreateRef<SpriteCopy>();
	SpriteCopy& copy = *texture.m_SpriteCopy;
	copy.Release();
	copy.m_Version = texture.GetVersion();
	// A copy may have to wait for the GPU, which is not worth it for a texture that keeps changing.
	constexpr int mostCopies = 3;
	if (copy.m_TimesCopied == mostCopies || texture.IsRenderTarget() ||
	    std::max(texture.GetWidth(), texture.GetHeight()) > LargestPagedSide ||
	    texture.GetSpecification().Format >= ImageFormat::R32I)
		return copy;

	copy.m_TimesCopied++;
	const std::vector<std::byte> pixels = texture.GetData();
	copy.m_Page = FindPageWithRoom(texture.GetSpecification());
	copy.Layers = copy.m_Page->Layers;
	copy.Layer = copy.m_Page->Free.back();
	copy.m_Page->Free.pop_back();
	copy.m_Page->Layers->SetData(copy.Layer, pixels.data(), pixels.size());
	return copy;
}

}
