#pragma once

#include "Engine/Renderer/Internal/CommandRecorder.h"
#include "Engine/Renderer/Texture.h"

#include <list>

namespace Engine {

/// An array on the device whose layers are textures of one family. With a single layer it is a flat texture.
struct TexturePage
{
	Gpu::TextureHandle Handle;
	uint64_t SerialNumber = NextSerialNumber();
	/// By layer. Null where there is none.
	std::vector<Detail::TextureSeat*> Seats;
	uint32_t Taken = 0;
	/// Layers that were left in the open pass stay as they are until it ends, since its draws may read them.
	std::vector<uint32_t> Free, LeftInPass;
	uint64_t Pass = 0, MadeInFrame = 0;
};

/// The 2D textures that have one size and format. On the device they are layers of one array, or of a few if they are
/// very many. That is their only copy there: whatever wants one as a flat texture gets a view of its layer.
class TextureFamily : Pinned
{
public:
	/// Null for a texture so large that a draw of its own costs nothing beside it.
	static TextureFamily* Join(const Gpu::TextureDesc& desc);
	/// For a member that has no seat. A family goes with its last member.
	void Leave();

	/// Finds a layer. Its contents are undefined.
	void Seat(Detail::TextureSeat& seat, CommandRecorder& recorder);
	void Unseat(Detail::TextureSeat& seat, CommandRecorder& recorder);

	/// Shrinks the arrays that have lost many of their textures, and joins those that were made in a hurry.
	/// No pass may be open.
	static void TrimAll(CommandRecorder& recorder);

	explicit TextureFamily(const Gpu::TextureDesc& desc);

private:
	uint32_t GetMostLayers(const CommandRecorder& recorder) const;
	TexturePage& MakeRoom(CommandRecorder& recorder);
	/// Moves a page, which may have none yet, to a larger array.
	void Grow(TexturePage& page, uint32_t layers, CommandRecorder& recorder) const;
	TexturePage& AddPage(uint32_t layers, CommandRecorder& recorder);
	void Take(TexturePage& page, Detail::TextureSeat& seat);
	void Trim(CommandRecorder& recorder);

	Gpu::TextureDesc m_Desc;
	std::list<TexturePage> m_Pages;
	uint32_t m_Members = 0, m_Seated = 0;
};

}
