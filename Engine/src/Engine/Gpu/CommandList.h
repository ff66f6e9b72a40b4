#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <bit>
#include <optional>
#include <variant>

namespace Engine::Gpu {

struct BufferSlice
{
	BufferHandle Buffer;
	uint32_t Offset = 0, Size = 0;

	bool operator==(const BufferSlice&) const = default;
};

struct TextureBinding
{
	TextureHandle Texture;
	SamplerDesc Sampler;
	/// What the program reads it as. A flat texture can pass for an array of one, and an array's Layer for a flat one.
	TextureShape Shape = TextureShape::Flat;
	uint16_t Layer = 0;

	bool operator==(const TextureBinding&) const = default;
};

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

/// Needs nothing from the draws before it.
struct Draw
{
	PipelineHandle Pipeline;
	/// The scissor lies inside the target; the viewport need not.
	Rect Viewport, Scissor;
	Range VertexBuffers, UniformBuffers, Textures;
	/// One whole buffer, or none to draw the vertices in order.
	Range Indices;
	uint32_t IndexBytes = 4;
	/// Per-object data, bound whole as a storage buffer.
	BufferHandle Records;
	DrawCommand Command;
	/// With a buffer, an indexed draw runs these in order, in place of Command.
	BufferSlice Commands;
};

struct UploadBuffer
{
	BufferSlice Source;
	BufferHandle Target;
	uint32_t TargetOffset = 0;
	/// Promises that it may run at the same time as the uploads just before it, back to the last that lacks this.
	bool IsIndependent = false;
};

/// Tightly packed rows, the bottom one first, into the top mip level of one face or layer.
struct UploadTexture
{
	BufferSlice Source;
	TextureHandle Target;
	Rect Area;
	uint32_t Face = 0;
	/// For that face or layer alone.
	bool GenerateMips = false;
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
	return {format == ImageFormat::Depth ? std::bit_cast<uint32_t>(1.0f) : 0};
}

struct Attachment
{
	TextureHandle Texture;
	/// Receives a multisampled Texture's pixels when the pass ends.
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
	Range Draws;

	std::span<const Attachment> GetAttachments() const
	{
		return {Attachments.data(), Formats.ColorCount + size_t(Formats.HasDepth)};
	}
};

/// Work for a device, as plain data. Each command sees the results of those before it.
struct CommandList
{
	std::vector<std::variant<UploadBuffer, UploadTexture, CopyLayers, Pass>> Commands;
	std::vector<Draw> Draws;
	std::vector<BufferSlice> Buffers;
	std::vector<TextureBinding> Textures;
	/// Asks for DeviceInfo::GpuMilliseconds.
	bool MeasureTime = false;

	void Clear()
	{
		Commands.clear();
		Draws.clear();
		Buffers.clear();
		Textures.clear();
	}
};

}
