# The scenes are a library of their own so that the tests can run them too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/src/SandboxApp.cpp)
add_library(SandboxScenes OBJECT ${sources})
target_include_directories(SandboxScenes PUBLIC src)
target_link_libraries(SandboxScenes PUBLIC Engine::Engine)
target_precompile_headers(SandboxScenes PRIVATE <Engine.h>)

add_executable(Sandbox src/SandboxApp.cpp)
target_link_libraries(Sandbox PRIVATE SandboxScenes CLI11::CLI11)

if(ENGINE_INSTALL)
	install(TARGETS Sandbox)
	engine_add_assets(Sandbox assets INSTALL)
else()
	engine_add_assets(Sandbox assets)
endif()
