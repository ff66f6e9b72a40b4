#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <glad/gl.h>

// The engine's enumerations in OpenGL's terms. Each table follows the order of its enumeration.
namespace Engine::OpenGL {

struct PixelFormat
{
	GLenum Internal, Layout, Type;
};

constexpr PixelFormat ToGL(ImageFormat format)
{
	return std::to_array<PixelFormat>({{},
	                                   {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
	                                   {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
	                                   {},
	                                   {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
	                                   {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
	                                   {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
	                                   {GL_RG16F, GL_RG, GL_HALF_FLOAT},
	                                   {GL_R16F, GL_RED, GL_HALF_FLOAT},
	                                   {GL_R32F, GL_RED, GL_FLOAT},
	                                   {GL_RG32F, GL_RG, GL_FLOAT},
	                                   {GL_RGBA32F, GL_RGBA, GL_FLOAT},
	                                   {GL_R32I, GL_RED_INTEGER, GL_INT},
	                                   {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
	                                   {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
	                                   {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV}})
	    .at(size_t(format));
}

constexpr GLenum ToGL(Topology shape)
{
	return std::to_array<GLenum>({GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES, GL_LINE_STRIP, GL_POINTS,
	                              GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY, GL_TRIANGLES_ADJACENCY,
	                              GL_TRIANGLE_STRIP_ADJACENCY, GL_PATCHES})
	    .at(size_t(shape));
}

constexpr GLenum ToGL(DepthTest test)
{
	return GL_NEVER + GLenum(test);
}

constexpr GLenum ToGL(StencilTest test)
{
	return GL_NEVER + GLenum(test);
}

constexpr GLenum ToGL(StencilAction action)
{
	return std::to_array<GLenum>(
	           {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP})
	    .at(size_t(action));
}

constexpr GLenum ToGL(BlendFactor factor)
{
	return std::to_array<GLenum>({GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR,
	                              GL_ONE_MINUS_DST_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA,
	                              GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR,
	                              GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_SRC_ALPHA_SATURATE, GL_SRC1_COLOR,
	                              GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA})
	    .at(size_t(factor));
}

constexpr GLenum ToGL(BlendEquation equation)
{
	return std::to_array<GLenum>({GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX})
	    .at(size_t(equation));
}

constexpr GLenum ToGL(Gpu::TextureShape shape, uint32_t samples = 1)
{
	return samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE
	                   : std::to_array<GLenum>({GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY,
	                                            GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_3D})
	                         .at(size_t(shape));
}

constexpr GLenum ToGL(Gpu::Stage stage)
{
	return std::to_array<GLenum>({GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
	                              GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER})
	    .at(size_t(stage));
}

constexpr GLint ToGL(TextureWrap wrap)
{
	return std::to_array({GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER}).at(size_t(wrap));
}

constexpr GLenum ToGL(Gpu::ComponentType type)
{
	return std::to_array<GLenum>({GL_FLOAT, GL_HALF_FLOAT, GL_INT, GL_UNSIGNED_INT, GL_SHORT, GL_UNSIGNED_SHORT,
	                              GL_BYTE, GL_UNSIGNED_BYTE})
	    .at(size_t(type));
}

}
