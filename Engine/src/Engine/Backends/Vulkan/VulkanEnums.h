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
	return std::array{
	    VK_FORMAT_UNDEFINED,      VK_FORMAT_R8_UNORM,      VK_FORMAT_R8G8_UNORM,          VK_FORMAT_UNDEFINED,
	    VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16_SFLOAT,
	    VK_FORMAT_R16_SFLOAT,     VK_FORMAT_R32_SFLOAT,    VK_FORMAT_R32G32_SFLOAT,       VK_FORMAT_R32G32B32A32_SFLOAT,
	    VK_FORMAT_R32_SINT,       VK_FORMAT_R32_UINT,      VK_FORMAT_D32_SFLOAT,          VK_FORMAT_D32_SFLOAT_S8_UINT}
	    .at(size_t(format));
}

constexpr VkPrimitiveTopology ToVk(Topology shape)
{
	return std::array{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
	                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
	                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
	                  VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
	                  VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
	                  VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
	                  VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
	                  VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY,
	                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
	                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY,
	                  VK_PRIMITIVE_TOPOLOGY_PATCH_LIST}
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

constexpr VkBlendFactor ToVk(BlendFactor factor)
{
	return VkBlendFactor(factor);
}

constexpr VkBlendOp ToVk(BlendEquation equation)
{
	return VkBlendOp(equation);
}

/// The reference and the masks are dynamic.
constexpr VkStencilOpState ToVk(const StencilState& stencil)
{
	return {VkStencilOp(stencil.OnFail), VkStencilOp(stencil.OnPass), VkStencilOp(stencil.OnDepthFail),
	        VkCompareOp(stencil.Test)};
}

constexpr VkShaderStageFlagBits ToVk(Gpu::Stage stage)
{
	return VkShaderStageFlagBits(1 << int(stage));
}

constexpr VkImageViewType ToVk(Gpu::TextureShape shape)
{
	return std::array{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
	                  VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_VIEW_TYPE_3D}
	    .at(size_t(shape));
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

constexpr VkImageAspectFlags GetAspects(ImageFormat format)
{
	if (format == ImageFormat::DepthStencil)
		return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
	return format == ImageFormat::Depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

constexpr VkImageLayout GetAttachmentLayout(ImageFormat format)
{
	return IsDepth(format) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
	                       : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

/// Every command leaves an image in this layout, so none needs tracking.
constexpr VkImageLayout GetRestingLayout(bool storage)
{
	return storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

constexpr VkImageLayout AsSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        AsTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

}
