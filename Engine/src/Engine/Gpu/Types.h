#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

// The plain values that users and backends both speak.
namespace Engine {

/// How vertices join into shapes.
enum class Topology : uint8_t
{
	Triangles,
	TriangleStrip,
	TriangleFan,
	Lines,
	LineStrip,
	Points,
	// For a geometry stage that also takes each shape's neighbours.
	LinesAdjacency,
	LineStripAdjacency,
	TrianglesAdjacency,
	TriangleStripAdjacency,
	/// For tessellation. See VertexArray::SetPatchSize.
	Patches
};

/// How a fragment combines with what is there. Integer attachments never blend.
enum class BlendMode : uint8_t
{
	None,
	Alpha,
	Premultiplied,
	Additive,
	Multiply,
	/// By the functions that RenderCommand::SetBlendFunction was given.
	Custom
};

/// What a BlendFunction multiplies by. The source is the fragment, and the destination what is there.
enum class BlendFactor : uint8_t
{
	Zero,
	One,
	SourceColor,
	OneMinusSourceColor,
	DestinationColor,
	OneMinusDestinationColor,
	SourceAlpha,
	OneMinusSourceAlpha,
	DestinationAlpha,
	OneMinusDestinationAlpha,
	// The constant is RenderCommand::SetBlendColor's.
	ConstantColor,
	OneMinusConstantColor,
	ConstantAlpha,
	OneMinusConstantAlpha,
	SourceAlphaSaturate,
	// The second source is the output with `layout(location = 0, index = 1)`.
	SecondSourceColor,
	OneMinusSecondSourceColor,
	SecondSourceAlpha,
	OneMinusSecondSourceAlpha
};

/// How a BlendFunction joins its two products. Subtract takes the destination's from the source's.
enum class BlendEquation : uint8_t
{
	Add,
	Subtract,
	ReverseSubtract,
	// These two ignore the factors.
	Min,
	Max
};

/// The fragment times Source, joined with what is there times Destination.
struct BlendFunction
{
	BlendFactor Source = BlendFactor::One, Destination = BlendFactor::Zero;
	BlendEquation Equation = BlendEquation::Add;

	bool operator==(const BlendFunction&) const = default;
};

/// When a fragment passes, against the depth that is there. Off neither tests nor writes.
enum class DepthTest : uint8_t
{
	Never,
	Less,
	Equal,
	LessOrEqual,
	Greater,
	NotEqual,
	GreaterOrEqual,
	Always,
	Off
};

/// When a fragment passes. Less means that the reference is less than the stencil that is there.
enum class StencilTest : uint8_t
{
	Never,
	Less,
	Equal,
	LessOrEqual,
	Greater,
	NotEqual,
	GreaterOrEqual,
	Always
};

/// What becomes of a pixel's stencil. Increment and Decrement stop at 255 and 0.
enum class StencilAction : uint8_t
{
	Keep,
	Zero,
	Replace,
	Increment,
	Decrement,
	Invert,
	IncrementAndWrap,
	DecrementAndWrap
};

/// How draws test and change the stencil. By default they do neither.
struct StencilState
{
	StencilTest Test = StencilTest::Always;
	uint8_t Reference = 0;
	/// For a fragment that passes both tests, that fails the stencil test, and that fails only the depth test.
	StencilAction OnPass = StencilAction::Keep, OnFail = StencilAction::Keep, OnDepthFail = StencilAction::Keep;
	/// The bits that are compared, and those that may change.
	uint8_t ReadMask = 0xFF, WriteMask = 0xFF;

	bool operator==(const StencilState&) const = default;
};

/// Which triangles are dropped. The front is where the corners run counter-clockwise.
enum class CullMode : uint8_t
{
	None,
	Back,
	Front
};

/// How fragments reach the target. RenderCommand sets it.
struct RenderState
{
	BlendMode Blend = BlendMode::Alpha;
	DepthTest Depth = DepthTest::LessOrEqual;
	bool DepthWrite = true;
	CullMode Cull = CullMode::None;
	bool Wireframe = false;

	bool operator==(const RenderState&) const = default;
};

/// Pixels from the lower left.
struct Rect
{
	int32_t X = 0, Y = 0;
	uint32_t Width = 0, Height = 0;

	bool operator==(const Rect&) const = default;
};

constexpr Rect Intersect(const Rect& a, const Rect& b)
{
	const auto overlap = [](int64_t startA, int64_t sizeA, int64_t startB, int64_t sizeB) {
		return uint32_t(std::max<int64_t>(std::min(startA + sizeA, startB + sizeB) - std::max(startA, startB), 0));
	};
	return {std::max(a.X, b.X), std::max(a.Y, b.Y), overlap(a.X, a.Width, b.X, b.Width),
	        overlap(a.Y, a.Height, b.Y, b.Height)};
}

/// The channels of a texture's pixel, and how they are stored.
enum class ImageFormat : uint8_t
{
	/// For a file: RGBA32F if it is HDR, otherwise RGBA8.
	Automatic,
	R8,
	RG8,
	/// Given as three bytes a pixel, and stored as RGBA8.
	RGB8,
	RGBA8,
	/// Read as linear values, and encoded again when drawn to.
	SRGBA8,
	/// Given as 32-bit floats.
	RGBA16F,
	RG16F,
	R16F,
	R32F,
	RG32F,
	RGBA32F,
	R32I,
	R32UI,
	/// 32-bit floats from 0 to 1.
	Depth,
	/// The same, with 8 bits of stencil. A usampler2D reads those.
	DepthStencil,
	// Hazel's spellings.
	RED_INTEGER = R32I,
	DEPTH24STENCIL8 = DepthStencil
};

constexpr bool IsDepth(ImageFormat format)
{
	return format == ImageFormat::Depth || format == ImageFormat::DepthStencil;
}

/// How a texture is read between its pixels. Nearest suits pixel art.
enum class TextureFilter : uint8_t
{
	Linear,
	Nearest
};

/// What lies outside 0..1.
enum class TextureWrap : uint8_t
{
	Repeat,
	MirroredRepeat,
	ClampToEdge,
	ClampToBorder
};

/// Narrows a texture down. What is left out means all of them, but level 0 where something is written.
struct TexturePart
{
	/// An array's layer, a cube's face or a 3D texture's slice. In an array of cubes it is 6 * cube + face.
	std::optional<uint32_t> Layer;
	/// A mip level. 0 is the largest.
	std::optional<uint32_t> Level;

	bool operator==(const TexturePart&) const = default;
};

/// What a GPU may lack. Renderer::Supports tells.
enum class GpuFeature : uint8_t
{
	Compute,
	GeometryShaders,
	Tessellation,
	Stencil,
	CubeArrays,
	Anisotropy,
	/// Any other than opaque white, opaque black and transparent black.
	BorderColors,
	DualSourceBlending,
	/// Writing a storage buffer or an image from the stages before the fragment stage.
	VertexStageWrites,
	FragmentStageWrites,
	/// Images of one or two channels, but for r32f, r32i and r32ui, and images that name no format.
	MoreImageFormats,
	/// Points out of a geometry or tessellation stage.
	GeneratedPoints,
	Doubles,
	LongIntegers,
	ClipDistances,
	CullDistances,
	SampleShading,
	GatherOffsets,
	Count
};

/// What a shader reads or writes a value as.
enum class NumberKind : uint8_t
{
	Float,
	Int,
	UInt
};

}
