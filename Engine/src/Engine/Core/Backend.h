#pragma once

#include <cstdint>
#include <string_view>

namespace Engine {

/// A graphics API that the engine draws with.
enum class Backend : uint8_t
{
	OpenGL,
	Vulkan
};

/// "OpenGL" or "Vulkan".
constexpr std::string_view GetName(Backend backend)
{
	return backend == Backend::OpenGL ? "OpenGL" : "Vulkan";
}

/// The spelling of `--backend` and `--stats`.
constexpr std::string_view GetFlagName(Backend backend)
{
	return backend == Backend::OpenGL ? "opengl" : "vulkan";
}

constexpr Backend GetOther(Backend backend)
{
	return backend == Backend::OpenGL ? Backend::Vulkan : Backend::OpenGL;
}

}
