#pragma once

#include "Engine/Gpu/Types.h"

#include <array>
#include <bit>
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
constexpr uint32_t MaxStorageBlocks = 15, MaxImageUnits = 8;
constexpr uint32_t MaxPatchSize = 32;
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
	                                  {"RG16F", 4, Float},
	                                  {"R16F", 2, Float},
	                                  {"R32F", 4, Float},
	                                  {"RG32F", 8, Float},
	                                  {"RGBA32F", 16, Float},
	                                  {"R32I", 4, Int},
	                                  {"R32UI", 4, UInt},
	                                  {"Depth", 4, Float},
	                                  {"DepthStencil", 8, Float}});
}();

constexpr const FormatInfo& GetInfo(ImageFormat format)
{
	return FormatInfos.at(size_t(format));
}

/// How a pixel of ImageFormat::DepthStencil is uploaded and read.
struct DepthStencilPixel
{
	float Depth = 0.0f;
	uint8_t Stencil = 0;
	std::array<uint8_t, 3> Unused{};
};

struct Blending
{
	BlendFunction Color, Alpha;

	bool operator==(const Blending&) const = default;
};

/// What few draws set, beside their RenderState.
struct OutputState
{
	/// For BlendMode::Custom, by attachment.
	std::array<Blending, MaxColorAttachments> Blendings{};
	/// By attachment, a bit for each channel that keeps its contents. Red is the lowest.
	std::array<uint8_t, MaxColorAttachments> KeptChannels{};
	/// For front faces, then for back faces.
	std::array<StencilState, 2> Stencil{};
	std::array<float, 4> BlendColor{};
	float DepthBias = 0.0f, DepthSlopeBias = 0.0f;

	bool UsesStencil() const { return Stencil[0] != StencilState() || Stencil[1] != StencilState(); }
	bool UsesDepthBias() const { return DepthBias != 0.0f || DepthSlopeBias != 0.0f; }

	constexpr Blending GetBlending(BlendMode mode, size_t attachment) const
	{
		using enum BlendFactor;
		switch (mode)
		{
		case BlendMode::Alpha: return {{SourceAlpha, OneMinusSourceAlpha}, {One, OneMinusSourceAlpha}};
		case BlendMode::Premultiplied: return {{One, OneMinusSourceAlpha}, {One, OneMinusSourceAlpha}};
		case BlendMode::Additive: return {{SourceAlpha, One}, {Zero, One}};
		case BlendMode::Multiply: return {{DestinationColor, Zero}, {Zero, One}};
		case BlendMode::Custom: return Blendings[attachment];
		default: return {};
		}
	}

	bool operator==(const OutputState&) const = default;
};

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
	CubeArray,
	Volume,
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
	/// 6 for each cube. A volume's are its slices, which halve with each level.
	uint32_t Layers = 1;
	bool RenderTarget = false;
	/// Of the target that is shown, which is never uploaded, and only read whole. Its colour may be stored as the
	/// window stores it.
	bool ForWindow = false;
	/// Whether shaders may use it as an image.
	bool Storage = false;

	Rect GetArea(uint32_t level) const { return {0, 0, std::max(Width >> level, 1u), std::max(Height >> level, 1u)}; }
	uint32_t CountLayers(uint32_t level) const
	{
		return Shape == TextureShape::Volume ? std::max(Layers >> level, 1u) : Layers;
	}
};

struct SamplerDesc
{
	TextureFilter MinFilter = TextureFilter::Linear, MagFilter = TextureFilter::Linear;
	std::array<TextureWrap, 3> Wrap{};
	/// Compares with less-or-equal, for sampler2DShadow.
	bool Compare = false;
	/// Saying that a texture has none spares a software driver the search for a level.
	bool Mipmaps = false;
	uint8_t Anisotropy = 1;
	/// The bits of four floats.
	std::array<uint32_t, 4> Border{};

	auto operator<=>(const SamplerDesc&) const = default;
};

/// The borders that every GPU has: transparent black, opaque black and opaque white.
inline constexpr auto PlainBorders = [] {
	constexpr auto one = std::bit_cast<uint32_t>(1.0f);
	return std::to_array<std::array<uint32_t, 4>>({{}, {0, 0, 0, one}, {one, one, one, one}});
}();
/// A backend that has made this many samplers drops them all, since a border may change in every frame.
constexpr size_t MostSamplersKept = 512;

// Where a program finds its resources. OpenGL has no sets, and uses the same binding numbers.
// The records are at binding 0 of the storage set, and the shader's own storage blocks follow.
constexpr uint32_t UniformSet = 0, TextureSet = 1, StorageSet = 2, ImageSet = 3;

using Features = std::bitset<size_t(GpuFeature::Count)>;

/// For messages.
constexpr const char* GetName(GpuFeature feature)
{
	constexpr std::array<const char*, size_t(GpuFeature::Count)> names = {
	    "compute shaders",
	    "geometry shaders or gl_PrimitiveID",
	    "tessellation",
	    "a stencil",
	    "arrays of cube maps",
	    "anisotropic filtering",
	    "a border colour other than black or white",
	    "dual-source blending",
	    "writes to storage before the fragment stage",
	    "writes to storage from the fragment stage",
	    "images of small formats or of none",
	    "points from a geometry or tessellation stage",
	    "doubles",
	    "64-bit integers",
	    "gl_ClipDistance",
	    "gl_CullDistance",
	    "shading by sample",
	    "gathering with offsets"};
	return names.at(size_t(feature));
}

/// In the order in which they run.
enum class Stage : uint8_t
{
	Vertex,
	TessControl,
	TessEvaluation,
	Geometry,
	Fragment,
	Compute
};

struct StageCode
{
	Stage Kind = Stage::Vertex;
	std::vector<uint32_t> Spirv;
	/// Filled in only for a device that asks for it.
	std::string Glsl;
};

struct ProgramDesc
{
	/// In the order in which they run.
	std::vector<StageCode> Stages;
	/// Each kind is bound from 0 up, but storage blocks from 1.
	uint32_t UniformBlockCount = 0, TextureCount = 0, StorageBlockCount = 0, ImageCount = 0;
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
	bool HasDepth = false, HasStencil = false;
	/// Whether a geometry stage chooses among its layers.
	bool Layered = false;
	uint8_t Samples = 1;
	/// See TextureDesc::ForWindow. Nothing reads the window's depth, so that is not resolved.
	bool ForWindow = false;

	void Add(ImageFormat format)
	{
		HasStencil |= format == ImageFormat::DepthStencil;
		if (IsDepth(format))
			HasDepth = true;
		else
			Colors.at(ColorCount++) = format;
	}

	/// The colour attachments come first.
	ImageFormat Get(size_t attachment) const
	{
		if (attachment < ColorCount)
			return Colors[attachment];
		return HasStencil ? ImageFormat::DepthStencil : ImageFormat::Depth;
	}

	/// How many attachments, from the first on, are resolved when a pass ends.
	uint32_t CountResolves() const { return Samples > 1 ? ColorCount + uint32_t(HasDepth && !ForWindow) : 0; }

	auto operator<=>(const TargetFormats&) const = default;
};

/// A compute program needs nothing else.
struct PipelineDesc
{
	ProgramHandle Program;
	VertexLayout Vertices;
	Topology Shape = Topology::Triangles;
	RenderState State;
	TargetFormats Formats;
	/// A bit for each colour attachment that the program writes. The others keep their contents.
	uint32_t WrittenColors = 1;
	uint32_t PatchSize = 0;
	/// Its numbers do not count: each draw brings its stencil's reference and masks, blend colour and bias.
	OutputState Output;
};

}
