#include "Engine/Render2D/Internal/SpritePages.h"

#include "Engine/Renderer/RowPacker.h"

namespace Engine {

namespace {

/// It fits four of the largest sprites with their borders. The pages are layers of one array, and so still one draw.
constexpr uint32_t AtlasSide = 1040;

struct AtlasPage
{
	std::optional<Rect> Allot(uint32_t width, uint32_t height)
	{
		// The tightest of the cells that were given back, or else new room.
		const auto waste = [&](const Rect& cell) {
			return cell.Width >= width && cell.Height >= height ? cell.Width * cell.Height : UINT32_MAX;
		};
		const auto best =
		    std::min_element(Free.begin(), Free.end(), [&](auto& a, auto& b) { return waste(a) < waste(b); });
		if (best == Free.end() || waste(*best) == UINT32_MAX)
			return Packer.Allot(width, height);
		const Rect cell = *best;
		Free.erase(best);
		return cell;
	}

	Ref<Texture2D> Pixels;
	RowPacker Packer;
	std::vector<Rect> Free;
};

std::vector<std::weak_ptr<AtlasPage>>& GetLivePages()
{
	static std::vector<std::weak_ptr<AtlasPage>> pages;
	std::erase_if(pages, [](const auto& page) { return page.expired(); });
	return pages;
}

bool FilterAlike(const TextureSpecification& a, const TextureSpecification& b)
{
	return std::tie(a.Format, a.MinFilter, a.MagFilter) == std::tie(b.Format, b.MinFilter, b.MagFilter);
}

std::pair<Ref<AtlasPage>, Rect> FindAtlasWithRoom(TextureSpecification wanted)
{
	const uint32_t width = wanted.Width, height = wanted.Height;
	wanted.Width = wanted.Height = AtlasSide;
	for (const auto& weak : GetLivePages())
	{
		const Ref<AtlasPage> page = weak.lock();
		if (!FilterAlike(page->Pixels->GetSpecification(), wanted))
			continue;
		if (const std::optional<Rect> cell = page->Allot(width, height))
			return {page, *cell};
	}
	wanted.Wrap = TextureWrap::Repeat;
	wanted.WrapV = wanted.WrapW = std::nullopt;
	const auto page = CreateRef<AtlasPage>(AtlasPage{Texture2D::Create(wanted), RowPacker(wanted.Width), {}});
	GetLivePages().push_back(page);
	return {page, page->Allot(width, height).value()};
}

/// Repeats the outermost texels once on each side, so that filtering at an edge never reaches a neighbour.
std::vector<std::byte> AddBorder(std::span<const std::byte> pixels, const TextureSpecification& specification)
{
	const size_t rowBytes = pixels.size() / specification.Height, pixelBytes = rowBytes / specification.Width;
	std::vector<std::byte> bordered;
	for (uint32_t y = 0; y < specification.Height + 2; y++)
	{
		const auto row = pixels.subspan((std::clamp(y, 1u, specification.Height) - 1) * rowBytes, rowBytes);
		for (const auto part : {row.first(pixelBytes), row, row.last(pixelBytes)})
			bordered.insert(bordered.end(), part.begin(), part.end());
	}
	return bordered;
}

}

SpritePlace CopyToAtlas(const TextureSpecification& specification, std::span<const std::byte> pixels)
{
	TextureSpecification bordered = specification;
	bordered.Width += 2;
	bordered.Height += 2;
	const auto [page, cell] = FindAtlasWithRoom(bordered);
	const glm::vec4 corners(cell.X + 1, cell.Y + 1, uint32_t(cell.X + 1) + specification.Width,
	                        uint32_t(cell.Y + 1) + specification.Height);
	SpritePlace place{.Page = page->Pixels,
	                  .Region = corners / float(page->Pixels->GetWidth()),
	                  .Lease = {nullptr, [owner = page, room = cell](void*) { owner->Free.push_back(room); }}};
	const std::vector<std::byte> bytes = AddBorder(pixels, specification);
	page->Pixels->SetData(bytes.data(), bytes.size(), {cell.X, cell.Y, bordered.Width, bordered.Height});
	return place;
}

}
