-- Builds the same Engine and Sandbox as CMake, which is the build that has the tests. docs/building.md has the commands.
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
	filter "action:vs*"
		system "windows"
		architecture "x86_64"
		buildoptions { "/utf-8", "/Zc:preprocessor", "/bigobj", "/MP" }
		disablewarnings "5030"
	filter {}

include "vendor"

project "Engine"
	kind "StaticLib"
	files { "Engine/src/**.h", "Engine/src/**.cpp" }
	includedirs "Engine/src"
	vendor.compile()

project "Sandbox"
	kind "ConsoleApp"
	files { "Sandbox/src/**.h", "Sandbox/src/**.cpp" }
	includedirs { "Engine/src", "Sandbox/src" }
	links "Engine"
	vendor.compile()
	vendor.link()

	-- A link or a working directory rather than a copy, so that saving an asset reloads it in the running app.
	filter "action:gmake*"
		postbuildcommands { 'ln -sfn ../../../Sandbox/assets "%{cfg.targetdir}/assets"' }
	filter "action:vs*"
		debugdir "Sandbox"
		postbuildcommands { '{COPYDIR} "../../Sandbox/assets" "%{cfg.targetdir}/assets"' }
