# Sets up reloadable game libraries, the target mirrorc::loader, and the Godot extension that wraps
# the loader.

function(_mirrorc_add_loader sdk)
    add_library(mirrorc_loader STATIC EXCLUDE_FROM_ALL "${sdk}/loader/loader.cpp")
    add_library(mirrorc::loader ALIAS mirrorc_loader)
    target_include_directories(mirrorc_loader PUBLIC "$<BUILD_INTERFACE:${sdk}/include>")
    target_compile_features(mirrorc_loader PUBLIC cxx_std_17)
    target_link_libraries(mirrorc_loader PRIVATE ${CMAKE_DL_LIBS} $<$<BOOL:${UNIX}>:-pthread>)
    set_target_properties(
        mirrorc_loader
        PROPERTIES POSITION_INDEPENDENT_CODE ON
                   CXX_VISIBILITY_PRESET hidden
                   VISIBILITY_INLINES_HIDDEN ON
                   FOLDER mirrorc)
endfunction()

function(_mirrorc_add_game target bridge godot godot_dir)
    if(bridge AND godot)
        message(FATAL_ERROR "mirrorc_reflect(${target}): give BRIDGE or GODOT, not both.")
    elseif(NOT godot AND NOT godot_dir STREQUAL "")
        message(FATAL_ERROR "mirrorc_reflect(${target}): GODOT_DIR goes with GODOT.")
    endif()
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(SHARED|MODULE)_LIBRARY$")
        message(FATAL_ERROR "mirrorc_reflect(${target}): a game library is loaded at run time, so "
                            "write add_library(${target} MODULE ...).")
    endif()
    set(folder Bridge)
    if(godot)
        set(folder Godot)
        _mirrorc_add_extension(${target} "${godot_dir}")
    endif()
    string(TOLOWER ${folder} backend)
    _mirrorc_add_backend(${backend} src/archive.cpp)
    set_property(TARGET ${target} PROPERTY MIRRORC_BRIDGE_FOLDER ${folder})

    _mirrorc_add_sdk_source(${target} bridge/game.cpp)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    if(APPLE)
        target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_mirrorc_game_table")
    elseif(NOT WIN32)
        # Not LINKER:, which would split a path at its commas.
        target_link_options(${target} PRIVATE
                            "SHELL:-Xlinker \"--version-script=${sdk}/bridge/exports.map\"")
    endif()
endfunction()

# Puts the game, its extension and the .gdextension file side by side in `destination`.
function(_mirrorc_add_extension target destination)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    get_target_property(module ${target} MIRRORC_MODULE)
    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    set(extension ${target}_godot)
    # The generated source does not exist yet, and its path may depend on the configuration.
    set(entry "${CMAKE_CURRENT_BINARY_DIR}/${extension}.cpp")
    # cmake-lint: disable=E1126
    file(CONFIGURE OUTPUT "${entry}" CONTENT "#include \"${module}.extension.cpp\"\n")
    add_library(${extension} MODULE "${entry}" "${sdk}/godot/extension.cpp")
    target_include_directories(${extension} PRIVATE "${sdk}/godot" "${out}/Godot/${module}")
    target_link_libraries(${extension} PRIVATE mirrorc::loader)
    set_target_properties(${extension} PROPERTIES OUTPUT_NAME ${module}_godot FOLDER mirrorc
                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${module})
    add_dependencies(${extension} mirrorc_generate)
    add_dependencies(${target} ${extension})

    if(destination STREQUAL "")
        set(destination "${CMAKE_CURRENT_BINARY_DIR}/godot")
    endif()
    cmake_path(ABSOLUTE_PATH destination NORMALIZE)
    # The generator expression stops a multi-config generator from adding a subfolder. The file
    # names must match those in the .gdextension file.
    set_target_properties(
        ${target} ${extension}
        PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${destination}>"
                   RUNTIME_OUTPUT_DIRECTORY "$<1:${destination}>"
                   SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}")
    if(WIN32)
        set_target_properties(${target} ${extension} PROPERTIES PREFIX "")
    endif()
    add_custom_command(
        TARGET ${extension} POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different
                "${out}/Godot/${module}/${module}.gdextension" "${destination}"
        COMMENT ""
        VERBATIM)
endfunction()

# Adds a build step that writes godot_classes.h for the classes in the remaining arguments. It runs
# before mirrorc parses the headers that include that file. If `api` is empty, the Godot editor is
# run to dump its API.
function(_mirrorc_add_godot_classes target api)
    if(NOT ARGN)
        message(FATAL_ERROR "mirrorc_reflect(${target}): GODOT_API goes with GODOT_CLASSES.")
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_godot_classes")
    file(MAKE_DIRECTORY "${folder}")
    if(api STREQUAL "")
        find_program(MIRRORC_GODOT NAMES godot godot4 Godot DOC "The Godot editor")
        if(NOT MIRRORC_GODOT)
            message(FATAL_ERROR "mirrorc_reflect(${target}): GODOT_CLASSES needs Godot's "
                                "description of itself. Set MIRRORC_GODOT to the path of the "
                                "editor, or give GODOT_API its extension_api.json.")
        endif()
        set(api "${folder}/extension_api.json")
        add_custom_command(
            OUTPUT "${api}"
            COMMAND "${MIRRORC_GODOT}" --headless --quiet --dump-extension-api
            DEPENDS "${MIRRORC_GODOT}"
            WORKING_DIRECTORY "${folder}"
            COMMENT "Asking Godot for its classes"
            VERBATIM)
    endif()
    cmake_path(ABSOLUTE_PATH api NORMALIZE)
    # The Makefile generators do not notice a changed command, so the step depends on this file.
    # cmake-lint: disable=E1126
    file(CONFIGURE OUTPUT "${folder}/classes.txt" CONTENT "${api};${ARGN}\n" @ONLY)
    _mirrorc_command(mirrorc ignored)
    add_custom_command(
        OUTPUT "${folder}/classes.stamp"
        BYPRODUCTS "${folder}/godot_classes.h"
        COMMAND "${mirrorc}" godot-api "${api}" ${ARGN} --out "${folder}/godot_classes.h"
        COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/classes.stamp"
        DEPENDS "${mirrorc}" "${api}" "${folder}/classes.txt"
        COMMENT "Generating typed calls into Godot"
        VERBATIM)
    _mirrorc_add_step_target(${target}_godot_classes "${folder}/classes.stamp")
    set_property(GLOBAL APPEND PROPERTY MIRRORC_PREREQUISITES ${target}_godot_classes)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()
