# Compiles every block of C++ in the README and the manual, and runs those that are whole files.
include(Extract.cmake)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/snippets)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page ${pages})
	extract_snippets(${page} ${folder} snippets)
endforeach()

# What scripts/new-layer.sh makes is run with them, from a copy that it can write into.
set(copy ${CMAKE_CURRENT_BINARY_DIR}/new-layer)
file(REMOVE_RECURSE ${copy})
file(MAKE_DIRECTORY ${copy}/Sandbox/src/Scenes)
file(COPY ${PROJECT_SOURCE_DIR}/scripts ${PROJECT_SOURCE_DIR}/templates DESTINATION ${copy})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
	${PROJECT_SOURCE_DIR}/scripts/new-layer.sh ${PROJECT_SOURCE_DIR}/templates/Scene.cpp)
execute_process(COMMAND ${copy}/scripts/new-layer.sh NewLayer OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${copy}/Sandbox/src/Scenes/NewLayer.cpp ${folder}/NewLayer.cpp ONLY_IF_DIFFERENT)
list(APPEND snippets ${folder}/NewLayer.cpp)

file(GLOB_RECURSE stale ${folder}/*)
list(REMOVE_ITEM stale ${snippets})
file(REMOVE ${stale} ${folder}/none)
list(FILTER snippets INCLUDE REGEX "\\.cpp$")

# They are not linted, and may leave a variable unused.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_compile_options(-O0 -Wno-unused -Wno-unused-parameter -Wno-shadow)
add_library(DocFragments OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Fragments.cpp)
target_include_directories(DocFragments PRIVATE .)
target_link_libraries(DocFragments PRIVATE Engine::Engine GTest::gtest)

set(fragments "#include \"Context.h\"\n")
foreach(snippet ${snippets})
	file(READ ${snippet} code)
	cmake_path(GET snippet STEM name)
	if(NOT code MATCHES "#include")
		# Members of a layer if it overrides a hook, and otherwise statements.
		set(body "#include \"${snippet}\"")
		if(NOT code MATCHES "\nvoid On[^\n]* override")
			set(body "void Run() {\n${body}\n}")
		endif()
		string(APPEND fragments "struct Snippet_${name} : Context {\n${body}\n};\n")
		continue()
	endif()

	add_executable(Doc_${name} ${snippet})
	target_link_libraries(Doc_${name} PRIVATE Engine::Engine)
	add_dependencies(Doc_${name} Sandbox)
	set(flags "")
	if(code MATCHES "AddScene<[^>]+>\\(\"([^\"]+)\"")
		target_link_libraries(Doc_${name} PRIVATE SandboxScenes $<TARGET_OBJECTS:Sandbox>)
		set(flags --scene ${CMAKE_MATCH_1})
	endif()
	# The working directory has the manual's own assets, and the Sandbox's lie beside the program.
	foreach(backend opengl vulkan)
		add_test(NAME Docs.${name}/${backend} WORKING_DIRECTORY ${folder}
			COMMAND Doc_${name} ${flags} --backend ${backend} --headless --validate --frames 5 --size 640x360)
		set_tests_properties(Docs.${name}/${backend} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
	endforeach()
endforeach()
file(CONFIGURE OUTPUT Fragments.cpp CONTENT "@fragments@" @ONLY)
