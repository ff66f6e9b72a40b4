#pragma once

#include "Engine/Gpu/Types.h"

#include <array>
#include <bitset>
#include <span>
#include <string>
#include <vector>

namespace Engine::Gpu {

/// Names an object of one device. The generation tells a stale handle from the slot's next tenant.
template<typename Tag>
struct Handle
{
	uint32_t Index = 0, Generation = 0;

	explicit operator bool() const { return Generation != 0; }

	auto operator<=>(const Handle&) const = default;
};

using BufferHandle = Handle<struct BufferTag>;
using TextureHandle = Handle<struct TextureTag>;
using ProgramHandle = Handle<struct ProgramTag>;
using PipelineHandle = Handle<struct PipelineTag>;

// What desktop GPUs all give. Where a specification promises less, DeviceInfo has the GPU's own limit.
constexpr uint32_t MaxColorAttachments = 8;
constexpr uint32_t MaxVertexAttributes = 16;
constexpr uint32_t MaxVertexStride = 2048;
constexpr uint32_t MaxUniformBlocks = 12;
constexpr uint32_t MaxUniformBlockBytes = 65536;
constexpr uint32_t MaxTextureSlots = 32;
constexpr size_t MaxStorageBufferBytes = size_t(128) << 20;
/// No driver asks for more.
constexpr size_t UniformAlignment = 256;

struct FormatInfo
{
	const char* Name;
	uint32_t PixelBytes;
	NumberKind Kind;
};

inline constexpr auto FormatInfos = [] {
	using enum NumberKind;
	return std::to_array<FormatInfo>({{"Automatic", 0, Float},
	                                  {"R8", 1, Float},
	                                  {"RG8", 2, Float},
	                                  {"RGB8", 3, Float},
	                                  {"RGBA8", 4, Float},
	                                  {"SRGBA8", 4, Float},
	                                  {"RGBA16F", 8, Float},
	                                  {"R32F", 4, Float},
	                                  {"RGBA32F", 16, Float},
	                                  {"R32I", 4, Int},
	                                  {"R32UI", 4, UInt},
	                                  {"Depth", 4, Float}});
}();

constexpr const FormatInfo& GetInfo(ImageFormat format)
{
	return FormatInfos.at(size_t(format));
}

enum class BlendFactor : uint8_t
{
	Zero,
	One,
	SourceAlpha,
	OneMinusSourceAlpha,
	DestinationColor
};

struct BlendFactors
{
	BlendFactor SourceColor, DestinationColor, SourceAlpha, DestinationAlpha;
};

constexpr BlendFactors GetFactors(BlendMode mode)
{
	using enum BlendFactor;
	switch (mode)
	{
	case BlendMode::Alpha: return {SourceAlpha, OneMinusSourceAlpha, One, OneMinusSourceAlpha};
	case BlendMode::Premultiplied: return {One, OneMinusSourceAlpha, One, OneMinusSourceAlpha};
	case BlendMode::Additive: return {SourceAlpha, One, Zero, One};
	case BlendMode::Multiply: return {DestinationColor, Zero, Zero, One};
	default: return {One, Zero, One, Zero};
	}
}

enum class BufferMemory : uint8_t
{
	/// Filled by uploads.
	Device,
	/// Written by the CPU through Buffer::Mapped, and never read by it.
	Mapped
};

struct Buffer
{
	BufferHandle Handle;
	std::byte* Mapped = nullptr;
};

enum class TextureShape : uint8_t
{
	Flat,
	Cube,
	Array,
	Count
};

struct TextureDesc
{
	uint32_t Width = 1, Height = 1;
	/// Never Automatic or RGB8.
	ImageFormat Format = ImageFormat::RGBA8;
	uint32_t MipLevels = 1;
	uint32_t Samples = 1;
	TextureShape Shape = TextureShape::Flat;
	/// 6 for a cube.
	uint32_t Layers = 1;
	bool RenderTarget = false;
	/// Of the target that is shown, which is never uploaded or sampled. Its colour may be stored as the window stores
	/// it.
	bool ForWindow = false;
};

struct SamplerDesc
{
	TextureFilter MinFilter = TextureFilter::Linear, MagFilter = TextureFilter::Linear;
	TextureWrap Wrap = TextureWrap::Repeat;
	/// Compares with less-or-equal, for sampler2DShadow.
	bool Compare = false;
	/// Saying that a texture has none spares a software driver the search for a level.
	bool Mipmaps = false;

	auto operator<=>(const SamplerDesc&) const = default;
};

// Where a program finds its resources. OpenGL has no sets, and uses the same binding numbers.
constexpr uint32_t UniformSet = 0, TextureSet = 1, RecordSet = 2;

/// What a shader may use and a GPU may lack.
enum class ShaderFeature : uint8_t
{
	Doubles,
	LongIntegers,
	ClipDistances,
	CullDistances,
	SampleShading,
	GatherOffsets,
	PrimitiveID
};
constexpr std::array ShaderFeatureNames = {"doubles",         "64-bit integers",   "gl_ClipDistance",
                                           "gl_CullDistance", "shading by sample", "gathering with offsets",
                                           "gl_PrimitiveID"};
using ShaderFeatures = std::bitset<ShaderFeatureNames.size()>;

struct StageCode
{
	std::vector<uint32_t> Spirv;
	/// Filled in only for a device that asks for it.
	std::string Glsl;
};

struct ProgramDesc
{
	StageCode Vertex, Fragment;
	/// Each kind is bound from 0 up.
	uint32_t UniformBlockCount = 0, TextureCount = 0;
	/// How many elements of gl_ClipDistance it writes.
	uint32_t ClipDistances = 0;
};

enum class ComponentType : uint8_t
{
	Float32,
	Float16,
	Int32,
	UInt32,
	Int16,
	UInt16,
	Int8,
	UInt8
};

struct VertexAttribute
{
	uint32_t Location = 0, Stream = 0, Offset = 0;
	ComponentType Type = ComponentType::Float32;
	uint8_t Components = 4;
	/// 8- and 16-bit integers read as 0..1 or -1..1.
	bool Normalized = false;

	auto operator<=>(const VertexAttribute&) const = default;
};

struct VertexStream
{
	/// With 0, all vertices read the same bytes.
	uint32_t Stride = 0;
	bool PerInstance = false;

	auto operator<=>(const VertexStream&) const = default;
};

struct VertexLayout
{
	std::vector<VertexStream> Streams;
	std::vector<VertexAttribute> Attributes;

	auto operator<=>(const VertexLayout&) const = default;
};

struct TargetFormats
{
	std::array<ImageFormat, MaxColorAttachments> Colors{};
	uint8_t ColorCount = 0;
	bool HasDepth = false;
	uint8_t Samples = 1;
	/// See TextureDesc::ForWindow. Nothing reads the window's depth, so that is not resolved.
	bool ForWindow = false;

	void Add(ImageFormat format)
	{
		if (format == ImageFormat::Depth)
			HasDepth = true;
		else
			Colors.at(ColorCount++) = format;
	}

	/// How many attachments, from the first on, are resolved when a pass ends.
	uint32_t CountResolves() const { return Samples > 1 ? ColorCount + uint32_t(HasDepth && !ForWindow) : 0; }

	auto operator<=>(const TargetFormats&) const = default;
};

struct PipelineDesc
{
	ProgramHandle Program;
	VertexLayout Vertices;
	Topology Shape = Topology::Triangles;
	RenderState State;
	TargetFormats Formats;
	/// A bit for each colour attachment that the program writes. The others keep their contents.
	uint32_t WrittenColors = 1;
};

}
