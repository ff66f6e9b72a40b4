-- Builds the same Engine and Sandbox as CMake, which is the build that has the tests.
--   premake5 gmake && make -C build/premake config=release -j"$(nproc)"
workspace "Engine"
	location "build/premake"
	configurations { "Release", "Debug" }
	startproject "Sandbox"
	language "C++"
	cppdialect "C++20"
	targetdir "build/premake/%{cfg.buildcfg}"
	objdir "build/premake/obj"

	filter "configurations:Release"
		optimize "Speed"
		defines "NDEBUG"
	filter "configurations:Debug"
		symbols "On"
	filter {}

include "vendor"

project "Engine"
	kind "StaticLib"
	files { "Engine/src/**.h", "Engine/src/**.cpp" }
	includedirs "Engine/src"
	defines 'ENGINE_ASSIMP_LIBRARY="libassimp.so.5"'
	vendor.compile()

project "Sandbox"
	kind "ConsoleApp"
	files { "Sandbox/src/**.h", "Sandbox/src/**.cpp" }
	includedirs { "Engine/src", "Sandbox/src" }
	links "Engine"
	vendor.compile()
	vendor.link()
	postbuildcommands { 'ln -sfn "' .. path.getabsolute("Sandbox/assets") .. '" "%{cfg.targetdir}/assets"' }
