#pragma once

#include <algorithm>
#include <cstdint>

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
	Points
};

/// How a fragment combines with what is there. Integer attachments never blend.
enum class BlendMode : uint8_t
{
	None,
	Alpha,
	Premultiplied,
	Additive,
	Multiply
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
	R32F,
	RGBA32F,
	R32I,
	R32UI,
	/// 32-bit floats from 0 to 1. There is no stencil.
	Depth,
	// Hazel's spellings.
	RED_INTEGER = R32I,
	DEPTH24STENCIL8 = Depth
};

/// How a texture is read between its pixels. Nearest suits pixel art.
enum class TextureFilter : uint8_t
{
	Linear,
	Nearest
};

/// What lies outside 0..1. The border is opaque white, which suits shadow maps.
enum class TextureWrap : uint8_t
{
	Repeat,
	MirroredRepeat,
	ClampToEdge,
	ClampToBorder
};

/// What a shader reads or writes a value as.
enum class NumberKind : uint8_t
{
	Float,
	Int,
	UInt
};

}
