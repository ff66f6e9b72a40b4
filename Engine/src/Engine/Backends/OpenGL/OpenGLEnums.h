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
	                                   {GL_R32F, GL_RED, GL_FLOAT},
	                                   {GL_RGBA32F, GL_RGBA, GL_FLOAT},
	                                   {GL_R32I, GL_RED_INTEGER, GL_INT},
	                                   {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
	                                   {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}})
	    .at(size_t(format));
}

constexpr GLenum ToGL(Topology shape)
{
	return std::to_array<GLenum>({GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES, GL_LINE_STRIP, GL_POINTS})
	    .at(size_t(shape));
}

constexpr GLenum ToGL(DepthTest test)
{
	return GL_NEVER + GLenum(test);
}

constexpr GLenum ToGL(Gpu::BlendFactor factor)
{
	return std::to_array<GLenum>({GL_ZERO, GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR})
	    .at(size_t(factor));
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
