#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <volk.h>

// The engine's enumerations in Vulkan's terms. Each table follows the order of its enumeration.
namespace Engine::Vulkan {

/// Nearly every window has blue first, and every GPU can draw in that order.
constexpr VkFormat WindowFormat = VK_FORMAT_B8G8R8A8_UNORM;

constexpr VkFormat ToVk(ImageFormat format, bool forWindow = false)
{
	if (forWindow && format == ImageFormat::RGBA8)
		return WindowFormat;
	return std::array{VK_FORMAT_UNDEFINED,
	                  VK_FORMAT_R8_UNORM,
	                  VK_FORMAT_R8G8_UNORM,
	                  VK_FORMAT_UNDEFINED,
	                  VK_FORMAT_R8G8B8A8_UNORM,
	                  VK_FORMAT_R8G8B8A8_SRGB,
	                  VK_FORMAT_R16G16B16A16_SFLOAT,
	                  VK_FORMAT_R32_SFLOAT,
	                  VK_FORMAT_R32G32B32A32_SFLOAT,
	                  VK_FORMAT_R32_SINT,
	                  VK_FORMAT_R32_UINT,
	                  VK_FORMAT_D32_SFLOAT}
	    .at(size_t(format));
}

constexpr VkPrimitiveTopology ToVk(Topology shape)
{
	return std::array{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
	                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,  VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
	                  VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,    VK_PRIMITIVE_TOPOLOGY_POINT_LIST}
	    .at(size_t(shape));
}

constexpr VkCompareOp ToVk(DepthTest test)
{
	return test == DepthTest::Off ? VK_COMPARE_OP_ALWAYS : VkCompareOp(test);
}

constexpr VkCullModeFlags ToVk(CullMode mode)
{
	return std::array{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT}.at(size_t(mode));
}

constexpr VkFilter ToVk(TextureFilter filter)
{
	return filter == TextureFilter::Linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
}

constexpr VkSamplerAddressMode ToVk(TextureWrap wrap)
{
	return VkSamplerAddressMode(wrap);
}

constexpr VkBlendFactor ToVk(Gpu::BlendFactor factor)
{
	return std::array{VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC_ALPHA,
	                  VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_FACTOR_DST_COLOR}
	    .at(size_t(factor));
}

constexpr VkFormat ToVk(const Gpu::VertexAttribute& attribute)
{
#define ENGINE_FORMATS(bits, suffix)                                                                                   \
	std::array                                                                                                         \
	{                                                                                                                  \
		VK_FORMAT_R##bits##_##suffix, VK_FORMAT_R##bits##G##bits##_##suffix,                                           \
		    VK_FORMAT_R##bits##G##bits##B##bits##_##suffix, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##suffix    \
	}
	constexpr std::array plain = {ENGINE_FORMATS(32, SFLOAT), ENGINE_FORMATS(16, SFLOAT), ENGINE_FORMATS(32, SINT),
	                              ENGINE_FORMATS(32, UINT),   ENGINE_FORMATS(16, SINT),   ENGINE_FORMATS(16, UINT),
	                              ENGINE_FORMATS(8, SINT),    ENGINE_FORMATS(8, UINT)};
	constexpr std::array normalized = {ENGINE_FORMATS(16, SNORM), ENGINE_FORMATS(16, UNORM), ENGINE_FORMATS(8, SNORM),
	                                   ENGINE_FORMATS(8, UNORM)};
#undef ENGINE_FORMATS
	const auto type = size_t(attribute.Type);
	return (attribute.Normalized ? normalized.at(type - size_t(Gpu::ComponentType::Int16)) : plain.at(type))
	    .at(attribute.Components - 1);
}

constexpr VkRect2D ToVk(const Rect& area)
{
	return {{area.X, area.Y}, {area.Width, area.Height}};
}

constexpr VkImageAspectFlags GetAspect(ImageFormat format)
{
	return format == ImageFormat::Depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

constexpr VkImageLayout GetAttachmentLayout(ImageFormat format)
{
	return format == ImageFormat::Depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
	                                    : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

/// Every command leaves an image in this layout, so none needs tracking.
constexpr VkImageLayout GetRestingLayout(ImageFormat format, uint32_t samples)
{
	return samples > 1 ? GetAttachmentLayout(format) : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

}
