#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <bit>
#include <cstring>
#include <optional>
#include <variant>

namespace Engine::Gpu {

struct BufferSlice
{
	BufferHandle Buffer;
	uint32_t Offset = 0, Size = 0;

	bool operator==(const BufferSlice&) const = default;
};

/// Some of a texture's layers and levels.
struct TextureView
{
	TextureHandle Texture;
	/// What it is taken as. A flat texture can pass for an array of one, and a layer for a flat texture.
	TextureShape Shape = TextureShape::Flat;
	/// Whether a shader reads the stencil, rather than the depth.
	bool Stencil = false;
	/// A count of 0 means all of them.
	uint8_t Level = 0, Levels = 0;
	uint16_t Layer = 0, Layers = 0;

	/// Tells it from the texture's other views.
	uint64_t GetKey() const
	{
		return uint64_t(Shape) << 56 | uint64_t(Stencil) << 48 | uint64_t(Level) << 40 | uint64_t(Levels) << 32 |
		       uint64_t(Layer) << 16 | Layers;
	}
	bool IsAllOf(const TextureDesc& desc) const
	{
		return Shape == desc.Shape && !Stencil && (Levels == 0 || Levels == desc.MipLevels) &&
		       (Layers == 0 || Layers == desc.Layers);
	}

	bool operator==(const TextureView&) const = default;
};

/// An image has no sampler, and its view has one level.
struct TextureBinding
{
	TextureView View;
	SamplerDesc Sampler;

	/// Backends compare these for each draw, and one comparison of bytes is far quicker than one for each member.
	bool operator==(const TextureBinding& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};
static_assert(std::has_unique_object_representations_v<TextureBinding>);

/// A stretch of one of the CommandList's arrays.
struct Range
{
	uint32_t First = 0, Count = 0;

	template<typename T>
	std::span<const T> In(const std::vector<T>& items) const
	{
		return {items.data() + First, Count};
	}

	bool operator==(const Range&) const = default;
};

/// Laid out as both APIs read it from a buffer.
struct DrawCommand
{
	/// First and Count are of indices or, without any, of vertices.
	uint32_t Count = 0, Instances = 1, First = 0;
	/// Added to each index.
	uint32_t BaseVertex = 0;
	/// Added to gl_InstanceIndex. It is 0 unless the draw has records.
	uint32_t FirstInstance = 0;
};

/// A program and what it reads and writes. The ranges are of the list's buffers and textures.
struct Bindings
{
	PipelineHandle Pipeline;
	Range UniformBuffers, Textures, StorageBuffers, Images;
};

/// Needs nothing from the draws before it.
struct Draw : Bindings
{
	/// The scissor lies inside the target; the viewport need not.
	Rect Viewport, Scissor;
	/// One more than its place among the list's Outputs, or 0 for the default.
	uint32_t Output = 0;
	Range VertexBuffers;
	/// One whole buffer, or none to draw the vertices in order.
	Range Indices;
	uint32_t IndexBytes = 4;
	/// Per-object data, bound whole as a storage buffer.
	BufferHandle Records;
	DrawCommand Command;
	/// With a buffer, an indexed draw runs these in order, in place of Command.
	BufferSlice Commands;
};

struct Dispatch : Bindings
{
	std::array<uint32_t, 3> Groups{};
};

struct UploadBuffer
{
	BufferSlice Source;
	BufferHandle Target;
	uint32_t TargetOffset = 0;
	/// Promises that it may run at the same time as the uploads just before it, back to the last that lacks this.
	bool IsIndependent = false;
};

/// Tightly packed rows, the bottom one first, into one level of one layer.
struct UploadTexture
{
	BufferSlice Source;
	TextureHandle Target;
	Rect Area;
	uint32_t Layer = 0, Level = 0;
};

/// Fills the other levels from level 0.
struct GenerateMips
{
	TextureHandle Target;
	/// Without one, all of them. A volume's slices cannot be named.
	std::optional<uint32_t> Layer;
};

/// Whole layers with their mip levels, between two textures of one size and format.
struct CopyLayers
{
	TextureHandle Source, Target;
	uint32_t SourceLayer = 0, TargetLayer = 0, Count = 1;
};

/// Floats or integers, as the format has it. Depth uses the first.
using ClearValue = std::array<uint32_t, 4>;

/// Zeros, or the farthest depth.
constexpr ClearValue GetBlankValue(ImageFormat format)
{
	return {IsDepth(format) ? std::bit_cast<uint32_t>(1.0f) : 0};
}

struct Attachment
{
	/// One level: of one layer if its shape is Flat, and of several if it is Array.
	TextureView View;
	/// Receives a multisampled texture's pixels when the pass ends.
	TextureHandle Resolve;
	std::optional<ClearValue> Clear;
};

struct Pass
{
	TargetFormats Formats;
	/// The colour attachments, then depth.
	std::array<Attachment, MaxColorAttachments + 1> Attachments;
	/// Nothing outside it is cleared or drawn.
	Rect Area;
	std::optional<uint8_t> ClearStencil;
	/// Promises that depth and stencil will be cleared before they are next used.
	bool DiscardsDepth = false;
	/// Promises that, and that this pass does not use them either.
	bool IgnoresDepth = false;
	/// Whether a draw writes a storage buffer or an image. It is then the only one.
	bool WritesStorage = false;
	Range Draws;

	std::span<const Attachment> GetAttachments() const
	{
		return {Attachments.data(), Formats.ColorCount + size_t(Formats.HasDepth)};
	}
};

/// Work for a device, as plain data. Each command sees the results of those before it.
struct CommandList
{
	std::vector<std::variant<UploadBuffer, UploadTexture, GenerateMips, CopyLayers, Pass, Dispatch>> Commands;
	std::vector<Draw> Draws;
	std::vector<BufferSlice> Buffers;
	std::vector<TextureBinding> Textures;
	std::vector<OutputState> Outputs;
	/// Asks for DeviceInfo::GpuMilliseconds.
	bool MeasureTime = false;

	void Clear()
	{
		Commands.clear();
		Draws.clear();
		Buffers.clear();
		Textures.clear();
		Outputs.clear();
	}
};

}
