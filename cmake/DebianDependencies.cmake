# CPack reads this as it makes the .deb. dpkg-shlibdeps sees what the Sandbox links. It cannot see what the engine
# loads at run time, nor what a game needs to build.
if(NOT CPACK_GENERATOR STREQUAL DEB)
	return()
endif()

execute_process(
	COMMAND bash -c [[source "$1" && printf '%s, ' "${link_packages[@]}" "${loader_packages[@]}"]]
		bash "${CMAKE_CURRENT_LIST_DIR}/../scripts/setup.sh"
	OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
# Its package's name changes with its version.
execute_process(COMMAND dpkg-query --search "${CPACK_ENGINE_ASSIMP}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^:]+" assimp "${owner}")

set(CPACK_DEBIAN_PACKAGE_DEPENDS "${listed}${assimp}, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | clang, cmake (>= 3.25), make | ninja-build, vulkan-validationlayers")
