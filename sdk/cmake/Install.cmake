# mirrorc_install(<target>... [EXPORT <name>] [DESTINATION <folder>] [COMPONENT <name>])
#
# Installs what another project needs to reflect types that use these modules: each module's
# generated headers, its CONFIG file and a description of it. It also installs the shared runtime,
# and sets a relocatable INSTALL_RPATH on targets that have none. Install the targets themselves and
# their own headers as usual.
#
# EXPORT       The targets' export set. Only an interface library needs it.
# DESTINATION  Each module's files go in <folder>/<Module>. The default is include/reflection.
# COMPONENT    The install component of those files.
#
# The other project needs an SDK of the same minor version. It finds the description on the imported
# target's include path, and the marked headers below that target's include folders.

function(mirrorc_install)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "EXPORT;DESTINATION;COMPONENT" "")
    if(DEFINED arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "mirrorc_install: ${arg_KEYWORDS_MISSING_VALUES} needs a value.")
    elseif(NOT DEFINED arg_DESTINATION)
        set(arg_DESTINATION include/reflection)
    endif()
    set(component "")
    if(DEFINED arg_COMPONENT)
        set(component COMPONENT ${arg_COMPONENT})
    endif()
    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    get_property(work GLOBAL PROPERTY MIRRORC_WORK_DIR)
    get_property(luau_modules GLOBAL PROPERTY MIRRORC_LUAU_MODULES)

    foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
        set(target "")
        if(TARGET ${name})
            get_target_property(target ${name} MIRRORC_COMPILED_BY)
        endif()
        if(NOT target)
            message(FATAL_ERROR "mirrorc_install: ${name} is not a reflected target. "
                                "Call it after mirrorc_reflect().")
        elseif(NOT target STREQUAL name AND NOT DEFINED arg_EXPORT)
            message(FATAL_ERROR "mirrorc_install: ${name} is an interface library, so its "
                                "generated code is a library of its own. Name its EXPORT set.")
        elseif(NOT target STREQUAL name)
            install(TARGETS ${target} EXPORT ${arg_EXPORT} ${component})
        endif()

        _mirrorc_find_runtime_when_installed(${target})
        get_target_property(module ${target} MIRRORC_MODULE)
        get_target_property(config ${target} MIRRORC_CONFIG)
        set(folder "${arg_DESTINATION}/${module}")
        target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:${folder}>")
        set(generated "${out}/Reflection/${module}/")
        if(module IN_LIST luau_modules)
            list(APPEND generated "${out}/Luau/${module}/")
        endif()
        install(DIRECTORY ${generated} DESTINATION "${folder}" ${component}
                FILES_MATCHING PATTERN "*.h")
        install(FILES "${work}/modules/${module}/mirrorc-module.cmake" DESTINATION "${folder}"
                ${component})
        if(config)
            install(FILES "${config}" DESTINATION "${folder}" RENAME mirrorc-config.toml
                    ${component})
        endif()
    endforeach()
    set_property(GLOBAL PROPERTY MIRRORC_INSTALLS_RUNTIME ON)
endfunction()

# Sets a run path, unless the project has chosen one. An installed library looks for the runtime and
# other modules beside itself. An installed program looks in the library folder.
function(_mirrorc_find_runtime_when_installed target)
    get_target_property(chosen ${target} INSTALL_RPATH)
    if(chosen)
        return()
    endif()
    set(path "$ORIGIN")
    if(APPLE)
        set(path "@loader_path")
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
        # These are where install(TARGETS) puts each kind by default.
        set(programs bin)
        set(libraries lib)
        if(CMAKE_INSTALL_BINDIR AND CMAKE_INSTALL_LIBDIR)
            set(programs "${CMAKE_INSTALL_BINDIR}")
            set(libraries "${CMAKE_INSTALL_LIBDIR}")
        endif()
        cmake_path(ABSOLUTE_PATH programs BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
        cmake_path(ABSOLUTE_PATH libraries BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
        cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY "${programs}")
        string(APPEND path "/${libraries}")
    endif()
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH "${path}")
endfunction()

# Looks among this folder's imported targets for modules that mirrorc_install() described.
function(_mirrorc_find_installed_modules)
    get_directory_property(targets IMPORTED_TARGETS)
    foreach(target IN LISTS targets)
        get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
        get_property(sets TARGET ${target} PROPERTY INTERFACE_HEADER_SETS)
        foreach(name IN LISTS sets)
            get_property(bases TARGET ${target} PROPERTY HEADER_DIRS_${name})
            list(APPEND folders ${bases})
        endforeach()
        foreach(folder IN LISTS folders)
            get_property(known GLOBAL PROPERTY MIRRORC_INSTALLED)
            if(EXISTS "${folder}/mirrorc-module.cmake" AND NOT folder IN_LIST known)
                _mirrorc_add_installed("${folder}" "${folders}")
            endif()
        endforeach()
    endforeach()
endfunction()

function(_mirrorc_add_installed generated include_dirs)
    include("${generated}/mirrorc-module.cmake")
    get_property(series GLOBAL PROPERTY MIRRORC_SERIES)
    if(NOT INSTALLED_SERIES STREQUAL series)
        message(FATAL_ERROR "The installed module ${INSTALLED_MODULE} in ${generated} comes from "
                            "mirrorc ${INSTALLED_SERIES}, but this is ${series}.")
    elseif(INSTALLED_SHARED_RUNTIME)
        _mirrorc_select_runtime(shared)
    endif()
    if(csharp IN_LIST INSTALLED_BACKENDS)
        _mirrorc_add_runtime_source(src/capi.cpp)
    endif()
    # A later installation that adds a header changes the folder's time, so CMake configures again.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${generated}")
    list(FILTER include_dirs EXCLUDE REGEX "\\$<")
    _mirrorc_installed_headers("${generated}" "${include_dirs}" headers)
    set_property(GLOBAL APPEND PROPERTY MIRRORC_INSTALLED "${generated}")
    set_property(GLOBAL PROPERTY MIRRORC_HEADERS_OF_${INSTALLED_MODULE} "${headers}")
endfunction()

# Lists an installed module's marked headers. Modules may share an include folder, so a header
# counts only if the module has a generated header of the same name.
function(_mirrorc_installed_headers generated include_dirs result)
    _mirrorc_escape_for_glob(include_dirs)
    list(TRANSFORM include_dirs APPEND "/*" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files ${patterns})
    list(REMOVE_DUPLICATES files)
    set(stems "")
    foreach(file IN LISTS files)
        get_filename_component(stem "${file}" NAME_WLE)
        if(EXISTS "${generated}/${stem}.generated.h")
            file(STRINGS "${file}" includes REGEX "#[ \t]*include.*\\.generated\\.h")
            if(includes)
                string(MD5 key "${stem}")
                list(APPEND stems "${stem}")
                list(APPEND named_${key} "${file}")
            endif()
        endif()
    endforeach()

    list(REMOVE_DUPLICATES stems)
    set(headers "")
    foreach(stem IN LISTS stems)
        # Several headers may have this name. The generated header's first line names those that
        # belong to the module.
        file(STRINGS "${generated}/${stem}.generated.h" origin LIMIT_COUNT 1 ENCODING UTF-8)
        string(MD5 key "${stem}")
        set(own "")
        foreach(file IN LISTS named_${key})
            string(REGEX MATCH "[^/]+/[^/]+$" tail "${file}")
            string(FIND "${origin}" "${tail}" position)
            if(position GREATER -1)
                list(APPEND own "${file}")
            endif()
        endforeach()
        if(NOT own)
            set(own "${named_${key}}")
        endif()
        list(APPEND headers ${own})
    endforeach()
    set(${result} "${headers}" PARENT_SCOPE)
endfunction()
