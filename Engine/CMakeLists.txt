file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(Engine STATIC ${sources})
add_library(Engine::Engine ALIAS Engine)

target_compile_features(Engine PUBLIC cxx_std_20)
target_compile_options(Engine PUBLIC "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/Zc:preprocessor>")
# fmt optimises itself by a pragma. A precompiled header leaks that, and GCC then rejects SIMD intrinsics.
target_compile_options(Engine PUBLIC "$<$<AND:$<CXX_COMPILER_ID:GNU>,$<NOT:$<CONFIG:Release>>>:-DFMT_GCC_PRAGMA(x)=>")
target_include_directories(Engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src>)
target_link_libraries(Engine
	PUBLIC glm::glm spdlog::spdlog $<IF:$<BOOL:${VCPKG_TOOLCHAIN}>,imgui::imgui,PkgConfig::EngineImGui>
	PRIVATE EngineVendor glfw PkgConfig::EngineText CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
		glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-static spirv-cross-glsl)
# assimp is not linked. It is loaded with the first model, so that other apps start without it.
if(WIN32)
	set(assimp_library $<TARGET_FILE_NAME:assimp::assimp>)
else()
	set(assimp_library $<TARGET_SONAME_FILE_NAME:assimp::assimp>)
endif()
target_compile_definitions(Engine PRIVATE ENGINE_ASSIMP_LIBRARY="${assimp_library}")
target_precompile_headers(Engine PRIVATE
	<algorithm> <chrono> <filesystem> <functional> <map> <unordered_map> <glm/glm.hpp> <spdlog/fmt/fmt.h>)

# Inside a game the engine is built once and not edited, and joined sources build sooner. On Windows, the macros of
# <windows.h> would reach the files that follow.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT WIN32 AND NOT DEFINED CMAKE_UNITY_BUILD)
	set_target_properties(Engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
endif()
