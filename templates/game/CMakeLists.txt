cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
project(Game LANGUAGES CXX)

set(ENGINE_GIT_URL "" CACHE STRING "Builds the engine from this git repository instead of finding it")
set(ENGINE_GIT_TAG HEAD CACHE STRING "Its commit, tag or branch")
if(ENGINE_GIT_URL)
	include(FetchContent)
	FetchContent_Declare(Engine GIT_REPOSITORY "${ENGINE_GIT_URL}" GIT_TAG "${ENGINE_GIT_TAG}")
	FetchContent_MakeAvailable(Engine)
else()
	# An installed package comes first, and then the build in the checkout that made this project.
	find_package(Engine 0.1 REQUIRED PATHS [==[@CHECKOUT@/build/release]==])
endif()

# The layers are a library, so that the test can run them too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cpp)
list(REMOVE_ITEM sources src/Main.cpp)
add_library(GameLayers OBJECT ${sources})
target_include_directories(GameLayers PUBLIC src)
target_link_libraries(GameLayers PUBLIC Engine::Engine)
target_precompile_headers(GameLayers PRIVATE <Engine.h>)

add_executable(Game src/Main.cpp)
add_executable(GameTest tests/GameTest.cpp)
foreach(program Game GameTest)
	target_link_libraries(${program} PRIVATE GameLayers)
	target_precompile_headers(${program} REUSE_FROM GameLayers)
endforeach()

engine_add_assets(Game assets INSTALL)
install(TARGETS Game)

engine_add_assets(GameTest assets)
enable_testing()
add_test(NAME GameTest COMMAND GameTest)
