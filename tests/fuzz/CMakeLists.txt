# The tests replay these too, so they are built everywhere. Only clang can link them to libFuzzer.
add_library(FuzzTargets STATIC ModelFile.cpp SceneFile.cpp ShaderRewrite.cpp ShaderSource.cpp ShaderWriter.cpp)
target_link_libraries(FuzzTargets PUBLIC TestProcess PRIVATE SPIRV-Tools-static)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
	add_custom_target(Fuzzers)
	foreach(target ModelFile SceneFile ShaderRewrite ShaderSource)
		add_executable(Fuzz${target} Main.cpp)
		target_compile_definitions(Fuzz${target} PRIVATE FUZZ_TARGET=${target})
		target_link_libraries(Fuzz${target} PRIVATE FuzzTargets -fsanitize=fuzzer)
		add_dependencies(Fuzzers Fuzz${target})
	endforeach()
endif()
