#include "Engine/Renderer/Internal/TextureFamily.h"

#include <map>
#include <set>

namespace Engine {

namespace {

constexpr size_t LargestLayer = size_t(16) << 20, LargestPage = size_t(192) << 20;
constexpr uint32_t MostLayers = 2048;

struct Families
{
	std::map<std::tuple<uint32_t, uint32_t, ImageFormat, uint32_t>, TextureFamily> All;
	/// Those that have lost members since they were last trimmed.
	std::set<TextureFamily*> Thinned;
};

Families& GetFamilies()
{
	static auto* const families = new Families; // Never destroyed: users keep textures in statics.
	return *families;
}

auto GetFamilyKey(const Gpu::TextureDesc& desc)
{
	return std::tuple(desc.Width, desc.Height, desc.Format, desc.MipLevels);
}

size_t GetLayerBytes(const Gpu::TextureDesc& desc)
{
	return size_t(desc.Width) * desc.Height * Gpu::GetInfo(desc.Format).PixelBytes;
}

}

TextureFamily::TextureFamily(const Gpu::TextureDesc& desc) : m_Desc(desc) {}

TextureFamily* TextureFamily::Join(const Gpu::TextureDesc& desc)
{
	if (GetLayerBytes(desc) > LargestLayer)
		return nullptr;
	TextureFamily& family = GetFamilies().All.try_emplace(GetFamilyKey(desc), desc).first->second;
	family.m_Members++;
	return &family;
}

void TextureFamily::Leave()
{
	Families& families = GetFamilies();
	if (--m_Members == 0)
	{
		families.Thinned.erase(this);
		families.All.erase(GetFamilyKey(m_Desc));
	}
	else if (!m_Pages.empty())
		families.Thinned.insert(this);
}

void TextureFamily::Resize(TexturePage& page, uint32_t layers, bool pack, CommandRecorder& recorder) const
{
	Gpu::TextureDesc desc = m_Desc;
	desc.Layers = layers;
	desc.Shape = layers > 1 ? Gpu::TextureShape::Array : Gpu::TextureShape::Flat;
	const Gpu::TextureHandle handle = recorder.GetDevice().CreateTexture(desc);
	const auto oldLayers = uint32_t(page.Seats.size());
	if (pack)
	{
		std::erase(page.Seats, nullptr);
		page.Free.clear();
		page.LeftInPass.clear();
		for (uint32_t layer = 0; layer < page.Seats.size(); layer++)
			recorder.List.Commands.emplace_back(
			    Gpu::CopyLayers{page.Handle, handle, std::exchange(page.Seats[layer]->Layer, layer), layer});
	}
	else if (oldLayers > 0)
		recorder.List.Commands.emplace_back(Gpu::CopyLayers{page.Handle, handle, 0, 0, oldLayers});
	if (page.Handle)
		recorder.ReplaceTexture(page.Handle, handle);
	page.Handle = handle;
	for (Detail::TextureSeat* seat : page.Seats)
		if (seat)
			seat->Handle = handle;
	for (uint32_t layer = layers; layer > page.Seats.size(); layer--)
		page.Free.push_back(layer - 1);
	page.Seats.resize(layers);
}

static void CatchUpWithPass(TexturePage& page, const CommandRecorder& recorder)
{
	if (std::exchange(page.Pass, recorder.GetPassNumber()) == recorder.GetPassNumber())
		return;
	page.Free.insert(page.Free.end(), page.LeftInPass.begin(), page.LeftInPass.end());
	page.LeftInPass.clear();
}

void TextureFamily::Seat(Detail::TextureSeat& seat, CommandRecorder& recorder)
{
	const auto most = uint32_t(std::min<size_t>(std::min(recorder.GetDevice().GetInfo().MaxTextureLayers, MostLayers),
	                                            LargestPage / GetLayerBytes(m_Desc)));
	auto page = std::find_if(m_Pages.begin(), m_Pages.end(), [&](TexturePage& candidate) {
		CatchUpWithPass(candidate, recorder);
		return !candidate.Free.empty() || candidate.Seats.size() < most;
	});
	if (page == m_Pages.end() || page->Free.empty())
	{
		// Textures are mostly loaded before any is drawn. With room for all of those, the array never has to grow.
		TexturePage added;
		TexturePage& growing = page == m_Pages.end() ? added : *page;
		const auto layers = uint32_t(growing.Seats.size());
		Resize(growing, std::min(layers + std::max(m_Members - m_Seated, layers / 4), most), false, recorder);
		if (page == m_Pages.end())
			page = m_Pages.insert(page, std::move(added));
	}
	seat = {page->Handle, page->Free.back(), page->SerialNumber, &*page};
	page->Free.pop_back();
	page->Seats[seat.Layer] = &seat;
	page->Taken++;
	m_Seated++;
}

void TextureFamily::Unseat(Detail::TextureSeat& seat, CommandRecorder& recorder)
{
	TexturePage& page = *seat.Page;
	CatchUpWithPass(page, recorder);
	page.Seats[seat.Layer] = nullptr;
	page.LeftInPass.push_back(seat.Layer);
	seat = {};
	m_Seated--;
	if (--page.Taken > 0)
		return;
	recorder.Discard(page.Handle);
	m_Pages.remove_if([&](const TexturePage& candidate) { return &candidate == &page; });
}

void TextureFamily::Trim(CommandRecorder& recorder)
{
	constexpr size_t leastSaving = size_t(64) << 10;
	uint32_t unseated = m_Members - m_Seated;
	for (TexturePage& page : m_Pages)
	{
		const size_t layers = page.Seats.size(), wanted = std::min<size_t>(page.Taken + unseated, layers);
		unseated -= uint32_t(wanted - page.Taken);
		// Mipmaps add a third, so this keeps an array under twice the size of its textures' pixels.
		if (layers * 10 > wanted * 14 && (layers - wanted) * GetLayerBytes(m_Desc) >= leastSaving)
			Resize(page, uint32_t(wanted), true, recorder);
	}
}

void TextureFamily::TrimAll(CommandRecorder& recorder)
{
	while (!GetFamilies().Thinned.empty())
		GetFamilies().Thinned.extract(GetFamilies().Thinned.begin()).value()->Trim(recorder);
}

}
