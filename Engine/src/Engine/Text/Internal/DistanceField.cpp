#include "Engine/Text/Internal/DistanceField.h"

#include "Engine/Math/Simd.h"
#include "Engine/Text/Font.h"

#include <cstring>
#include <numbers>

namespace Engine {

namespace {

using Float4 = Simd<float>;
constexpr int Spread = Font::Spread, FloatLanes = int(Float4::size);
constexpr uint8_t Half = 128;

/// How far a pixel's centre lies inside a straight edge that leaves this much of the pixel covered.
float MeasureDepth(float covered, glm::vec2 normal)
{
	const float longer = std::max(std::abs(normal.x), std::abs(normal.y)),
	            shorter = std::min(std::abs(normal.x), std::abs(normal.y));
	const float lesser = std::min(covered, 1.0f - covered);
	// The lesser part is a trapezium, until it is so small that it is a triangle in a corner.
	const float depth = 2.0f * longer * lesser >= shorter
	                        ? (0.5f - lesser) * longer
	                        : (longer + shorter) / 2.0f - std::sqrt(2.0f * longer * shorter * lesser);
	return covered > 0.5f ? depth : -depth;
}

/// The way from a pixel's centre to the edge, if that runs through the pixel.
std::optional<glm::vec2> FindEdge(const uint8_t* pixel, int stride)
{
	const int below = pixel[stride], above = pixel[-stride], left = pixel[-1], right = pixel[1];
	// Where two contours abut, coverage dips a little. That is no edge.
	if (*pixel == 255 && std::min({below, above, left, right}) > 0)
		return std::nullopt;
	const int aboveLeft = pixel[-stride - 1], aboveRight = pixel[1 - stride], belowLeft = pixel[stride - 1],
	          belowRight = pixel[stride + 1];
	const auto [least, most] =
	    std::minmax({int(*pixel), below, above, left, right, aboveLeft, aboveRight, belowLeft, belowRight});
	if (least >= Half || most < Half)
		return std::nullopt;
	const glm::vec2 inward =
	    glm::vec2(right - left, below - above) * std::numbers::sqrt2_v<float> +
	    glm::vec2(aboveRight + belowRight - aboveLeft - belowLeft, belowLeft + belowRight - aboveLeft - aboveRight);
	const glm::vec2 normal = inward == glm::vec2(0.0f) ? glm::vec2(1.0f, 0.0f) : glm::normalize(inward);
	return normal * -MeasureDepth(float(*pixel) / 255.0f, normal);
}

/// Lowers the squared distances around a pixel to those from a point near it.
void SpreadFrom(float* squares, int stride, glm::vec2 point)
{
	constexpr std::array<float, FloatLanes> laneNumbers = {0.0f, 1.0f, 2.0f, 3.0f};
	constexpr int blocks = 2 * Spread / FloatLanes;
	// The pixels within reach are those from `first` on, in each direction.
	const glm::ivec2 first = glm::ivec2(glm::greaterThan(point, glm::vec2(0.0f))) - Spread;
	std::array<Float4, blocks> across;
	for (int i = 0; i < blocks; i++)
	{
		const Float4 x = Float4::load_unaligned(laneNumbers.data()) + (float(first.x + i * FloatLanes) - point.x);
		across[size_t(i)] = x * x;
	}
	for (int y = first.y; y < first.y + 2 * Spread; y++)
	{
		const Float4 down((float(y) - point.y) * (float(y) - point.y));
		float* cells = squares + ptrdiff_t(y) * stride + first.x;
		for (const Float4& block : across)
		{
			xsimd::min(Float4::load_unaligned(cells), block + down).store_unaligned(cells);
			cells += FloatLanes;
		}
	}
}

}

GreyImage MakeDistanceField(const uint8_t* coverage, uint32_t width, uint32_t height)
{
	GreyImage field{width + 2 * Spread, height + 2 * Spread};
	const size_t count = size_t(field.Width) * field.Height;
	const auto stride = int(field.Width);
	const auto getRowStart = [&](size_t y) { return (y + Spread) * field.Width + Spread; };
	field.Pixels.resize(count);
	for (size_t y = 0; y < height; y++)
		std::memcpy(&field.Pixels[getRowStart(y)], coverage + y * width, width);

	std::vector<float> distances(AlignUp<size_t>(count, FloatLanes), float(Spread * Spread));
	for (size_t y = 0; y < height; y++)
		for (size_t i = getRowStart(y); i < getRowStart(y) + width; i++)
			if (const auto edge = field.Pixels[i] > 0 ? FindEdge(&field.Pixels[i], stride) : std::nullopt)
				SpreadFrom(&distances[i], stride, *edge);

	for (size_t i = 0; i < distances.size(); i += FloatLanes)
		(xsimd::sqrt(Float4::load_unaligned(&distances[i])) * (float(Half) / Spread) + 0.5f)
		    .store_unaligned(&distances[i]);
	uint8_t* const pixels = field.Pixels.data();
	const float* const steps = distances.data();
	for (size_t i = 0; i < count; i++)
		pixels[i] = uint8_t(std::min(pixels[i] >= Half ? Half + int(steps[i]) : Half - int(steps[i]), 255));
	return field;
}

}
