#include "Engine/Render3D/Internal/SunShadow.h"

#include "Engine/Math/Transform.h"
#include "Engine/Renderer/DrawState.h"

#include <glm/gtc/matrix_transform.hpp>

namespace Engine {

void SunShadow::Begin(const Camera& camera, const DirectionalLight& sun, const glm::vec3& toSun)
{
	const glm::dmat4 toWorld = glm::inverse(glm::dmat4(camera.GetViewProjectionMatrix()));
	const auto unproject = [&](double x, double y, double z) {
		const glm::dvec4 point = toWorld * glm::dvec4(x, y, z, 1.0);
		return glm::dvec3(point) / point.w;
	};
	const glm::dvec3 start = unproject(0, 0, -1), forward = glm::normalize(unproject(0, 0, 0) - start);
	glm::mat4 rows = glm::transpose(
	    glm::lookAt(glm::vec3(0.0f), -toSun, std::abs(toSun.y) < 0.999f ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -1)));
	rows[3] = glm::dvec4(forward, -glm::dot(forward, start));
	m_Measure = glm::transpose(rows);

	for (size_t i = 0; i < m_EdgeStarts.size(); i++)
	{
		const double x = i & 1 ? 1.0 : -1.0, y = i & 2 ? 1.0 : -1.0;
		const glm::dvec3 corner = unproject(x, y, -1), along = unproject(x, y, 0) - corner;
		m_EdgeStarts[i] = m_Measure * glm::vec4(corner, 1.0f);
		m_EdgeSteps[i] = m_Measure * glm::vec4(along / glm::dot(along, forward), 0.0f);
	}
	m_Sun = sun;
	m_Low = glm::vec4(std::numeric_limits<float>::max());
	m_High = -m_Low;
}

void SunShadow::AddCaster(const Bounds& bounds, const glm::mat4& transform)
{
	const glm::mat4 measure = m_Measure * transform;
	const glm::vec3 half = bounds.GetHalfSize();
	const glm::vec4 center = measure * glm::vec4(bounds.GetCenter(), 1.0f),
	                reach =
	                    glm::abs(measure[0]) * half.x + glm::abs(measure[1]) * half.y + glm::abs(measure[2]) * half.z;
	if (!std::isfinite(glm::dot(center + reach, glm::vec4(1.0f))))
		return;
	m_Low = glm::min(m_Low, center - reach);
	m_High = glm::max(m_High, center + reach);
}

Framebuffer& SunShadow::FindMap(uint32_t side)
{
	const uint64_t frame = DrawState::GetFrameNumber();
	auto found =
	    std::ranges::find_if(m_Maps, [&](const auto& map) { return map.first->GetSpecification().Width == side; });
	if (found == m_Maps.end())
		found = std::ranges::find_if(m_Maps, [&](const auto& map) { return map.second != frame; });
	if (found == m_Maps.end())
	{
		found = m_Maps.insert(found, {Framebuffer::Create({1, 1, {ImageFormat::Depth}}), frame});
		found->first->GetDepthAttachment()->SetWrap(TextureWrap::ClampToBorder);
	}
	found->second = frame;
	found->first->Resize(side, side);
	return *found->first;
}

std::optional<glm::mat4> SunShadow::Bind(ShadowLookup& lookup)
{
	if (m_Low.x > m_High.x)
		return std::nullopt;
	// Counted from the nearest caster, so that a large model seen from afar keeps its shadows.
	const float nearest = std::max(m_Low.w, 0.0f), end = nearest + std::max(m_Sun.ShadowDistance, 2.0f * nearest);
	Bounds seen;
	for (size_t i = 0; i < m_EdgeStarts.size(); i++)
		for (const float distance : {0.0f, end})
			seen.Include(m_EdgeStarts[i] + m_EdgeSteps[i] * distance);
	const glm::vec2 low = glm::max(glm::vec2(m_Low), glm::vec2(seen.Min)),
	                high = glm::min(glm::vec2(m_High), glm::vec2(seen.Max));
	if (!(low.x < high.x && low.y < high.y && end > 0.0f && std::isfinite(end)))
		return std::nullopt;

	// The size changes in steps and the place in whole texels, or every edge would shimmer as things move.
	constexpr float finestSide = 2048.0f, border = 4.0f, stepsPerDoubling = 4.0f;
	const float softness = m_Sun.Softness > 0.0f ? std::min(m_Sun.Softness, 1.0f) : 0.0f;
	const float side = std::round(finestSide / std::exp2(3.0f * softness) / 32.0f) * 32.0f;
	const float leastTexel = std::max(high.x - low.x, high.y - low.y) / (side - 2.0f * border);
	const float texel = std::exp2(std::ceil(std::log2(leastTexel) * stepsPerDoubling) / stepsPerDoubling);
	const glm::vec2 corner = (glm::floor((low + high) / 2.0f / texel) - side / 2.0f) * texel;
	const float top = m_High.z + border * texel, depth = top - m_Low.z + border * texel;

	glm::mat4 rows = glm::transpose(m_Measure);
	constexpr float fadingPart = 0.1f;
	lookup.Fade =
	    (glm::vec4(0.0f, 0.0f, 0.0f, end) - std::exchange(rows[3], {0.0f, 0.0f, 0.0f, 1.0f})) / (end * fadingPart);
	lookup.ToMap =
	    Scale({1.0f / texel, 1.0f / texel, -1.0f / depth}) * Translate(-glm::vec3(corner, top)) * glm::transpose(rows);
	lookup.TexelSizes = {texel, texel / depth, 1.0f / side};

	Framebuffer& map = FindMap(uint32_t(side));
	map.Bind();
	RenderCommand::Clear();
	lookup.Map = map.GetDepthAttachment();
	return Translate(glm::vec3(-1.0f)) * Scale({2.0f / side, 2.0f / side, 2.0f}) * lookup.ToMap;
}

}
