# Handles paths that contain characters which are special to CMake or Ninja.

# Makes each path in the list `name` match only itself in a pattern of file(GLOB).
function(_mirrorc_escape_for_glob name)
    string(REGEX REPLACE "[][*?]" "[\\0]" escaped "${${name}}")
    set(${name} "${escaped}" PARENT_SCOPE)
endfunction()

# Makes each path in the list `name` relative to the top build folder, if it is inside it.
function(_mirrorc_relative_to_build name)
    string(REPLACE ";${CMAKE_BINARY_DIR}/" ";" paths ";${${name}}")
    string(SUBSTRING "${paths}" 1 -1 paths)
    set(${name} "${paths}" PARENT_SCOPE)
endfunction()

# Before 3.30, CMake refuses a build step whose output has a `#` in its full path.
function(_mirrorc_refuses_outputs result)
    set(${result} FALSE PARENT_SCOPE)
    if(CMAKE_CURRENT_BINARY_DIR MATCHES "#" AND CMAKE_VERSION VERSION_LESS 3.30)
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()

# Adds a target that builds the files named by the remaining arguments.
function(_mirrorc_add_step_target name)
    _mirrorc_refuses_outputs(is_refused)
    if(is_refused)
        # CMake gives a custom target an output of its own, which it would refuse. A library has
        # none.
        set(empty "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
        # cmake-lint: disable=E1126
        file(CONFIGURE OUTPUT "${empty}" CONTENT "")
        add_library(${name} OBJECT EXCLUDE_FROM_ALL "${empty}" ${ARGN})
    else()
        add_custom_target(
            ${name}
            DEPENDS ${ARGN}
            COMMENT "")
    endif()
    set_target_properties(${name} PROPERTIES FOLDER mirrorc)
endfunction()

# Returns a path to the top build folder that CMake accepts for outputs. If necessary, that is a
# link in the user's cache folder.
function(_mirrorc_build_folder result)
    set(${result} "${CMAKE_BINARY_DIR}" PARENT_SCOPE)
    _mirrorc_refuses_outputs(is_refused)
    if(NOT is_refused)
        return()
    endif()
    set(links "$ENV{XDG_CACHE_HOME}" "$ENV{LOCALAPPDATA}" "$ENV{HOME}/.cache")
    list(REMOVE_ITEM links "")
    list(GET links 0 links)
    file(TO_CMAKE_PATH "${links}/mirrorc-links" links)
    string(MD5 name "${CMAKE_BINARY_DIR}")
    file(MAKE_DIRECTORY "${links}")
    file(CREATE_LINK "${CMAKE_BINARY_DIR}" "${links}/${name}" RESULT failure SYMBOLIC)
    if(failure OR links MATCHES "#")
        message(FATAL_ERROR "This CMake cannot generate files in ${CMAKE_BINARY_DIR}, because of "
                            "the `#`. Use CMake 3.30 or later, or another build folder.")
    endif()
    set(${result} "${links}/${name}" PARENT_SCOPE)
endfunction()

# Reports whether Ninja would fail to read the depfile after CMake has rewritten it with full paths.
function(_mirrorc_needs_relative_depfile result)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    set(${result} FALSE PARENT_SCOPE)
    if(CMAKE_GENERATOR MATCHES "^Ninja"
       AND "${CMAKE_SOURCE_DIR}${CMAKE_BINARY_DIR}${sdk}" MATCHES "[][#$&'*?^`|]")
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()
