cmake_minimum_required(VERSION 3.25)
project(Engine VERSION 0.1.0 DESCRIPTION "Small layered game engine on OpenGL and Vulkan" LANGUAGES C CXX)

option(ENGINE_BUILD_SANDBOX "Build the Sandbox" ${PROJECT_IS_TOP_LEVEL})
option(ENGINE_INSTALL "Add the engine to what cmake --install installs" ${PROJECT_IS_TOP_LEVEL})
option(ENGINE_BUILD_TESTS "Build the tests and the benchmarks" OFF)
option(ENGINE_BUILD_BENCH "Build the benchmarks" OFF)
option(ENGINE_BENCH_PEERS "Add OpenSceneGraph and SFML to the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL)
	set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/EngineAssets.cmake)
add_subdirectory(vendor)

if(MSVC)
	# It warns of each [[gnu::always_inline]], which it ignores.
	add_compile_options(/W4 /wd5030 /bigobj)
else()
	# Descriptors are built with designated initialisers that leave most fields at their defaults.
	add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()

add_subdirectory(Engine)
if(ENGINE_BUILD_SANDBOX OR ENGINE_BUILD_TESTS)
	add_subdirectory(Sandbox)
endif()
if(ENGINE_INSTALL)
	include(cmake/Install.cmake)
endif()
if(ENGINE_BUILD_TESTS OR ENGINE_BUILD_BENCH)
	enable_testing()
	add_subdirectory(tests)
endif()
