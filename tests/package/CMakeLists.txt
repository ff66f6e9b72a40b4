# These build other projects against this build, which must be one that could be shipped.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR NOT CMAKE_GENERATOR STREQUAL Ninja OR NOT ENGINE_INSTALL OR CMAKE_UNITY_BUILD)
	return()
endif()

file(STRINGS PackageTests.sh cases REGEX "^Test[A-Za-z]+\\(\\)")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS PackageTests.sh)
list(TRANSFORM cases REPLACE "^Test([A-Za-z]+).*" "\\1")
foreach(case ${cases})
	add_test(NAME Package.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/PackageTests.sh ${case} ${PROJECT_BINARY_DIR})
	set_tests_properties(Package.${case} PROPERTIES
		ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CC=${CMAKE_C_COMPILER}" LABELS package TIMEOUT 900)
endforeach()
# It is the longest, so it starts first.
set_tests_properties(Package.AGameBuildsTheEngineFromAGitUrl PROPERTIES COST 1000)
