# What the tests and the benchmarks share.
add_library(TestProcess STATIC support/Process.cpp support/ModelFiles.cpp)
target_include_directories(TestProcess PUBLIC .)
target_link_libraries(TestProcess PUBLIC Engine::Engine nlohmann_json::nlohmann_json)

if(ENGINE_BUILD_TESTS OR ENGINE_BUILD_BENCH)
	add_subdirectory(bench)
endif()
if(NOT ENGINE_BUILD_TESTS)
	return()
endif()

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(fuzz)
add_subdirectory(stress)

file(GLOB sources CONFIGURE_DEPENDS support/Support.cpp unit/*.cpp render/*.cpp window/*.cpp)
add_executable(Tests ${sources})
target_link_libraries(Tests PRIVATE SandboxScenes FuzzTargets EngineVendor nlohmann_json::nlohmann_json GTest::gmock)
target_compile_definitions(Tests PRIVATE ENGINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(unit/PublicHeaderTests.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_precompile_headers(Tests PRIVATE <Engine.h> <gmock/gmock.h>)
if(NOT MSVC)
	# Optimising the tests' own code would take longer than running it.
	target_compile_options(Tests PRIVATE -O0)
endif()

add_executable(StaticResourceApp support/StaticResourceApp.cpp)
target_link_libraries(StaticResourceApp PRIVATE Engine::Engine)
add_dependencies(Tests Sandbox StaticResourceApp)

if(CMAKE_CXX_FLAGS MATCHES sanitize)
	add_library(KeepLibraries OBJECT support/KeepLibraries.cpp)
	foreach(program Tests Sandbox StaticResourceApp)
		target_link_libraries(${program} PRIVATE KeepLibraries)
	endforeach()
endif()

gtest_discover_tests(Tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER -*RealWindow*)
# They share one keyboard and one mouse.
gtest_discover_tests(Tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER *RealWindow* PROPERTIES RESOURCE_LOCK display)

add_subdirectory(docs)
add_subdirectory(package)
