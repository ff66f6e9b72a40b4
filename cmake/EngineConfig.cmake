# What find_package(Engine) reads, in an installed package or in the build folder.
if(CMAKE_VERSION VERSION_LESS 3.25)
	set(Engine_FOUND FALSE)
	set(Engine_NOT_FOUND_MESSAGE "Engine needs CMake 3.25 or later.")
	return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake")
if(DEFINED Engine_FOUND AND NOT Engine_FOUND)
	return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/EngineTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/EngineAssets.cmake")
