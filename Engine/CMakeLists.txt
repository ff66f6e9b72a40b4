file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(Engine STATIC ${sources})
add_library(Engine::Engine ALIAS Engine)

target_compile_features(Engine PUBLIC cxx_std_20)
target_include_directories(Engine PUBLIC src)
target_link_libraries(Engine
	PUBLIC glm::glm spdlog::spdlog PkgConfig::imgui
	PRIVATE EngineVendor glfw PkgConfig::text CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
		glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-static spirv-cross-glsl)
# assimp is not linked. It is loaded with the first model, so that other apps start without it.
set_source_files_properties(src/Engine/Model/Internal/Assimp.cpp PROPERTIES
	COMPILE_DEFINITIONS ENGINE_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_precompile_headers(Engine PRIVATE
	<algorithm> <chrono> <filesystem> <functional> <map> <unordered_map> <glm/glm.hpp> <spdlog/fmt/fmt.h>)
