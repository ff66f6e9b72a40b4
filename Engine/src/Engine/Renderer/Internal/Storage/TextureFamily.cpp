#include "Engine/Renderer/Internal/Storage/TextureFamily.h"

#include <map>
#include <set>

namespace Engine {

namespace {

constexpr size_t LargestLayer = size_t(16) << 20, LargestPage = size_t(192) << 20;
constexpr uint32_t MostLayers = 2048;

struct Families
{
	std::map<std::tuple<uint32_t, uint32_t, ImageFormat, uint32_t>, TextureFamily> All;
	/// Those that have lost members or gained pages since they were last trimmed.
	std::set<TextureFamily*> Untidy;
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
		families.Untidy.erase(this);
		families.All.erase(GetFamilyKey(m_Desc));
	}
	else if (!m_Pages.empty())
		families.Untidy.insert(this);
}

uint32_t TextureFamily::GetMostLayers(const CommandRecorder& recorder) const
{
	return std::min(
	    {recorder.GetDevice().GetInfo().MaxTextureLayers, MostLayers, uint32_t(LargestPage / GetLayerBytes(m_Desc))});
}

void TextureFamily::Grow(TexturePage& page, uint32_t layers, CommandRecorder& recorder) const
{
	Gpu::TextureDesc desc = m_Desc;
	desc.Layers = layers;
	desc.Shape = layers > 1 ? Gpu::TextureShape::Array : Gpu::TextureShape::Flat;
	const Gpu::TextureHandle handle = recorder.GetDevice().CreateTexture(desc);
	if (page.Handle)
	{
		recorder.List.Commands.emplace_back(Gpu::CopyLayers{page.Handle, handle, 0, 0, uint32_t(page.Seats.size())});
		recorder.ReplaceTexture(page.Handle, handle);
	}
	page.Handle = handle;
	page.MadeInFrame = recorder.GetFrameNumber();
	for (Detail::TextureSeat* seat : page.Seats)
		if (seat)
			seat->Handle = handle;
	for (uint32_t layer = layers; layer > page.Seats.size(); layer--)
		page.Free.push_back(layer - 1);
	page.Seats.resize(layers);
}

TexturePage& TextureFamily::AddPage(uint32_t layers, CommandRecorder& recorder)
{
	TexturePage page;
	Grow(page, layers, recorder);
	return m_Pages.emplace_back(std::move(page));
}

static void CatchUpWithPass(TexturePage& page, const CommandRecorder& recorder)
{
	if (std::exchange(page.Pass, recorder.GetPassNumber()) == recorder.GetPassNumber())
		return;
	page.Free.insert(page.Free.end(), page.LeftInPass.begin(), page.LeftInPass.end());
	page.LeftInPass.clear();
}

TexturePage& TextureFamily::MakeRoom(CommandRecorder& recorder)
{
	constexpr size_t mostReserved = size_t(32) << 20, cheapToMove = size_t(2) << 20;
	for (TexturePage& page : m_Pages)
		if (CatchUpWithPass(page, recorder); !page.Free.empty())
			return page;
	if (m_Pages.empty())
		return AddPage(1, recorder); // It may be the only one that is ever drawn.

	// Textures are mostly loaded before any is drawn, so the others are likely to follow.
	const uint32_t most = GetMostLayers(recorder);
	const uint32_t expected =
	    std::min(m_Members - m_Seated, std::max(uint32_t(mostReserved / GetLayerBytes(m_Desc)), m_Seated));
	TexturePage& last = m_Pages.back();
	const auto layers = uint32_t(last.Seats.size());
	// Each array that is outgrown lasts until the frame ends, so a large one moves at most once in a frame.
	const bool isSmall = m_Pages.size() == 1 && (layers == 1 || layers * GetLayerBytes(m_Desc) <= cheapToMove);
	if (layers < most && (isSmall || last.MadeInFrame != recorder.GetFrameNumber()))
	{
		Grow(last, std::min(layers + std::max(expected, layers / 4), most), recorder);
		return last;
	}
	GetFamilies().Untidy.insert(this);
	return AddPage(std::min(std::max(expected, m_Seated / 2), most), recorder);
}

void TextureFamily::Take(TexturePage& page, Detail::TextureSeat& seat)
{
	seat = {page.Handle, page.Free.back(), page.SerialNumber, &page};
	page.Free.pop_back();
	page.Seats[seat.Layer] = &seat;
	page.Taken++;
	m_Seated++;
}

void TextureFamily::Seat(Detail::TextureSeat& seat, CommandRecorder& recorder)
{
	Take(MakeRoom(recorder), seat);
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
	// Mipmaps add a third, so this keeps an array under twice the size of its textures' pixels.
	const auto isSparse = [&](size_t layers, size_t wanted) {
		return layers * 10 > wanted * 14 && (layers - wanted) * GetLayerBytes(m_Desc) >= leastSaving;
	};
	const uint32_t most = GetMostLayers(recorder);
	std::vector<Detail::TextureSeat*> moving;
	size_t pages = 0, layers = 0;
	for (const TexturePage& page : m_Pages)
	{
		if (page.Seats.size() == most && !isSparse(most, page.Taken))
			continue;
		pages++;
		layers += page.Seats.size();
		std::copy_if(page.Seats.begin(), page.Seats.end(), std::back_inserter(moving), std::identity());
	}
	size_t wanted = std::min(moving.size() + m_Members - m_Seated, layers);
	if (pages <= (wanted + most - 1) / most && !isSparse(layers, wanted))
		return;

	TexturePage* page = nullptr;
	for (Detail::TextureSeat* seat : moving)
	{
		if (!page || page->Free.empty())
		{
			page = &AddPage(uint32_t(std::min<size_t>(wanted, most)), recorder);
			wanted -= page->Seats.size();
		}
		recorder.List.Commands.emplace_back(
		    Gpu::CopyLayers{seat->Handle, page->Handle, seat->Layer, page->Free.back()});
		Unseat(*seat, recorder);
		Take(*page, *seat);
	}
}

void TextureFamily::TrimAll(CommandRecorder& recorder)
{
	while (!GetFamilies().Untidy.empty())
		GetFamilies().Untidy.extract(GetFamilies().Untidy.begin()).value()->Trim(recorder);
}

}
