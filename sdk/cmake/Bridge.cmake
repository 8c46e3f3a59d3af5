# Game libraries, the target mirrorc::loader, and Godot's extension around that.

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
    # The expression keeps a multi-config generator from adding a folder. The names are those in
    # the .gdextension file.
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
