include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

# engine_add_assets(<program> <folder> [INSTALL])
#
# Lets the program open "<folder's name>/..." from any working directory. The folder is linked beside the program, so
# that saving a file in it reloads that file. With INSTALL, `cmake --install` copies it to share/<program>.
function(engine_add_assets program folder)
	cmake_parse_arguments(PARSE_ARGV 2 given INSTALL "" "")
	get_filename_component(folder "${folder}" ABSOLUTE)
	get_filename_component(name "${folder}" NAME)
	if(given_UNPARSED_ARGUMENTS)
		message(FATAL_ERROR "engine_add_assets takes a program, one folder and perhaps INSTALL.")
	elseif(NOT IS_DIRECTORY "${folder}")
		message(FATAL_ERROR "engine_add_assets: there is no folder ${folder}.")
	endif()
	if(given_INSTALL)
		install(DIRECTORY "${folder}/" DESTINATION "share/$<TARGET_FILE_BASE_NAME:${program}>/${name}")
	endif()

	get_target_property(output ${program} RUNTIME_OUTPUT_DIRECTORY)
	if(NOT output)
		get_target_property(output ${program} BINARY_DIR)
	endif()
	if("${output}/${name}" PATH_EQUAL "${folder}")
		return()
	endif()

	if(CMAKE_HOST_WIN32)
		set(action copy_directory) # A link needs a privilege there.
	else()
		set(action create_symlink)
	endif()
	string(MAKE_C_IDENTIFIER "${program}_${name}" step)
	add_custom_target(${step}
		COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:${program}>"
		COMMAND "${CMAKE_COMMAND}" -E ${action} "${folder}" "$<TARGET_FILE_DIR:${program}>/${name}"
		COMMENT "Placing the assets of ${program}"
		VERBATIM)
	set_target_properties(${step} PROPERTIES ENGINE_FOLDER "${folder}")
	add_dependencies(${program} ${step})

	# Programs in one folder share the link, so they must agree on it and take turns to make it.
	get_property(earlier GLOBAL PROPERTY "engine assets ${output}/${name}")
	set_property(GLOBAL PROPERTY "engine assets ${output}/${name}" ${step})
	if(earlier)
		add_dependencies(${step} ${earlier})
		get_target_property(other ${earlier} ENGINE_FOLDER)
		if(NOT other PATH_EQUAL folder)
			message(FATAL_ERROR "engine_add_assets: both ${other} and ${folder} would be ${output}/${name}. "
				"Rename one, or give ${program} a RUNTIME_OUTPUT_DIRECTORY of its own first.")
		endif()
	endif()
endfunction()
