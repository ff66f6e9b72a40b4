#include "Engine/Renderer/Internal/SpritePages.h"

#include <algorithm>

namespace Engine {

static constexpr uint32_t LargestPagedSide = 256, FirstPageTexels = 1 << 15, MostPageLayers = 64;

static bool SampleAlike(const TextureSpecification& a, const TextureSpecification& b) {
	const auto tie = [](const TextureSpecification& s) { return std::tie(s.Width, s.Height, s.Format, s.GenerateMips, s.MinFilter, s.MagFilter, s.Wrap); };
	return tie(a) == tie(b);
}

const SpritePages::Place& SpritePages::Find(const Ref<Texture2D>& texture) {
	if (m_Entries.size() >= m_NextSweep) [[unlikely]] DropTheDead();
	Entry& entry = m_Entries[texture->GetRendererID()];
	if (entry.Version == texture->GetVersion()) [[likely]] return entry.Where;

	entry.Version = texture->GetVersion();
	for (Page& page : m_Pages)
		if (page.Layers == entry.Where.Page) page.Tenants[entry.Where.Layer].reset();
	// A copy may have to wait for the GPU, which is not worth it for a texture that keeps changing.
	constexpr int mostCopies = 3;
	const bool suits = entry.Copies < mostCopies && !texture->IsRenderTarget() && std::max(texture->GetWidth(), texture->GetHeight()) <= LargestPagedSide && texture->GetSpecification().Format < ImageFormat::R32I;
	entry.Copies += suits;
	return entry.Where = suits ? Copy(texture) : Place();
}

SpritePages::Place SpritePages::Copy(const Ref<Texture2D>& texture) {
	const TextureSpecification& specification = texture->GetSpecification();
	const auto findFree = [](Page& page) { return std::find_if(page.Tenants.begin(), page.Tenants.end(), [](const auto& tenant) { return tenant.expired(); }); };
	uint32_t layersSoFar = 0;
	auto page = std::find_if(m_Pages.begin(), m_Pages.end(), [&](Page& candidate) {
		if (!SampleAlike(candidate.Layers->GetSpecification(), specification)) return false;
		layersSoFar += uint32_t(candidate.Tenants.size());
		return findFree(candidate) != candidate.Tenants.end();
	});
	if (page == m_Pages.end()) {
		// Pages start small, since many a size has only one texture.
		const uint32_t layers = std::clamp(std::max(FirstPageTexels / (specification.Width * specification.Height), layersSoFar * 4), 2u, MostPageLayers);
		page = m_Pages.insert(page, {TextureArray::Create(specification, layers), std::vector<std::weak_ptr<Texture2D>>(layers)});
	}
	const auto layer = uint32_t(findFree(*page) - page->Tenants.begin());
	page->Tenants[layer] = texture;
	const std::vector<std::byte> pixels = texture->GetData();
	page->Layers->SetData(layer, pixels.data(), pixels.size());
	return {page->Layers, layer};
}

void SpritePages::DropTheDead() {
	std::erase_if(m_Entries, [](const auto& entry) { return !Texture::FromRendererID(entry.first); });
	std::erase_if(m_Pages, [](const Page& page) { return page.Layers.use_count() == 1; });
	m_NextSweep = m_Entries.size() * 2 + 16;
}

}
