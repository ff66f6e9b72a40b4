# The installed package and the .deb. Nothing in them holds a path of this machine, so they can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS Engine EngineVendor EXPORT Engine INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY Engine/src/ TYPE INCLUDE FILES_MATCHING PATTERN *.h REGEX "/(Backends|Internal|ShaderCompiler|Shaders)$" EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN Doxyfile EXCLUDE)
install(DIRECTORY tests/reference tests/samples DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests) # The manual links to them.
# The font's licence asks to go with every copy.
install(FILES /usr/share/doc/fonts-inter/copyright TYPE DOC RENAME Inter-copyright OPTIONAL)

# The build folder is a package too, so that a game can use the engine without installing it.
set(package_files cmake/EngineConfig.cmake cmake/EngineAssets.cmake vendor/Libraries.cmake)
foreach(file ${package_files})
	configure_file(${file} ${PROJECT_BINARY_DIR} COPYONLY)
endforeach()
write_basic_package_version_file(EngineConfigVersion.cmake COMPATIBILITY SameMinorVersion)
export(EXPORT Engine NAMESPACE Engine:: FILE EngineTargets.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Engine)
install(EXPORT Engine NAMESPACE Engine:: FILE EngineTargets.cmake DESTINATION ${package_folder})
install(FILES ${package_files} ${PROJECT_BINARY_DIR}/EngineConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
	set(CPACK_GENERATOR DEB)
	set(CPACK_PACKAGE_CONTACT "Engine <engine@example.org>")
	set(CPACK_PACKAGE_DESCRIPTION "The static library with its headers and CMake package, the Sandbox and the manual.")
	set(CPACK_STRIP_FILES ON)
	set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
	set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
	set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/DebianDependencies.cmake)
	get_target_property(CPACK_ENGINE_ASSIMP assimp::assimp LOCATION)
	set(CPACK_VERBATIM_VARIABLES ON)
	include(CPack)
endif()
