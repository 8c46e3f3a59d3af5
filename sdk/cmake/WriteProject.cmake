# The build runs this script. It turns the facts in the folder WORK (see Facts.cmake) into
# WORK/mirrorc.toml.

cmake_minimum_required(VERSION 3.21...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/Headers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ParseFlags.cmake")
include("${WORK}/project.cmake")

# Each of the next two functions adds `key = value` to the caller's `toml`, unless the value is
# empty.
function(_mirrorc_string key value)
    if(NOT value STREQUAL "")
        set(toml "${toml}${key} = '''${value}'''\n" PARENT_SCOPE)
    endif()
endfunction()

function(_mirrorc_array key values)
    if(NOT values STREQUAL "")
        list(JOIN values "''',\n    '''" items)
        set(toml "${toml}${key} = [\n    '''${items}''',\n]\n" PARENT_SCOPE)
    endif()
endfunction()

function(_mirrorc_headers)
    _mirrorc_find_headers(headers folders excluded)
    _mirrorc_array(headers "${headers}")
    _mirrorc_array(header_dirs "${folders}")
    _mirrorc_array(exclude "${excluded}")
    set(toml "${toml}" PARENT_SCOPE)
endfunction()

function(_mirrorc_module)
    # A reflected target publishes the folder of its generated headers. The folders on this target's
    # include path therefore identify its dependencies, however the links were written.
    set(folders "${INCLUDE_DIRECTORIES}")
    _mirrorc_normalize_paths(folders)
    set(depends "${folders}")
    _mirrorc_filter_below(depends INCLUDE "${OUTPUT_DIR}/Reflection")
    list(REMOVE_ITEM folders ${depends} ${CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    list(TRANSFORM depends REPLACE ".*/" "")
    list(REMOVE_ITEM depends ${MIRRORC_MODULE})
    _mirrorc_parse_flags(flags)
    _mirrorc_installed_modules()
    _mirrorc_describe_for_importers()

    string(APPEND toml "\n[[module]]\n")
    _mirrorc_string(name ${MIRRORC_MODULE})
    string(APPEND toml "shards = ${MIRRORC_SHARDS}\n")
    _mirrorc_string(export_macro "${MIRRORC_EXPORT_MACRO}")
    _mirrorc_array(depends "${depends}")
    _mirrorc_compile_keys()
    _mirrorc_headers()
    set(toml "${toml}" PARENT_SCOPE)
endfunction()

function(_mirrorc_compile_keys)
    _mirrorc_array(private_include_dirs "${folders}")
    _mirrorc_array(defines "${COMPILE_DEFINITIONS}")
    _mirrorc_array(flags "${flags}")
    set(toml "${toml}" PARENT_SCOPE)
endfunction()

# Adds the installed modules on the include path to the caller's `depends`. Each is parsed with the
# flags of its first user. Its generated code is not compiled, because its library already has it.
function(_mirrorc_installed_modules)
    set(seen "")
    foreach(generated IN LISTS INSTALLED)
        get_filename_component(module "${generated}" NAME)
        if(generated IN_LIST folders AND HEADERS_OF_${module})
            list(APPEND seen ${module})
            set(generated_${module} "${generated}")
        endif()
    endforeach()
    foreach(module IN LISTS seen)
        get_property(is_written GLOBAL PROPERTY written_${module})
        if(is_written)
            continue()
        endif()
        set_property(GLOBAL PROPERTY written_${module} ON)
        include("${generated_${module}}/mirrorc-module.cmake")
        if(EXISTS "${generated_${module}}/mirrorc-config.toml")
            _mirrorc_extend("${generated_${module}}/mirrorc-config.toml")
        endif()
        list(JOIN seen "|" pattern)
        list(FILTER INSTALLED_DEPENDS INCLUDE REGEX "^(${pattern})$")
        string(APPEND toml "\n[[module]]\n")
        _mirrorc_string(name ${module})
        string(APPEND toml "shards = 1\n")
        _mirrorc_string(export_macro "${INSTALLED_EXPORT_MACRO}")
        _mirrorc_array(depends "${INSTALLED_DEPENDS}")
        _mirrorc_compile_keys()
        _mirrorc_array(headers "${HEADERS_OF_${module}}")
    endforeach()
    list(APPEND depends ${seen})
    set(depends "${depends}" PARENT_SCOPE)
    set(toml "${toml}" PARENT_SCOPE)
endfunction()

# Writes the description that mirrorc_install() puts beside the generated headers.
function(_mirrorc_describe_for_importers)
    file(
        WRITE "${WORK}/modules/${MIRRORC_MODULE}/mirrorc-module.cmake"
        "# Tells mirrorc_reflect(), in a project that imports this module, about it.\n"
        "set(INSTALLED_MODULE ${MIRRORC_MODULE})\n"
        "set(INSTALLED_SERIES ${SERIES})\n"
        "set(INSTALLED_DEPENDS \"${depends}\")\n"
        "set(INSTALLED_EXPORT_MACRO \"${MIRRORC_EXPORT_MACRO}\")\n"
        "set(INSTALLED_BACKENDS \"${BACKENDS}\")\n"
        "set(INSTALLED_SHARED_RUNTIME ${SHARED_RUNTIME})\n")
endfunction()

# Adds `file` to `extends`. Installed modules each have a copy of a CONFIG file that they shared, so
# files with the same contents count once.
function(_mirrorc_extend file)
    file(MD5 "${file}" content)
    get_property(is_known GLOBAL PROPERTY extended_${content})
    if(NOT is_known)
        set_property(GLOBAL PROPERTY extended_${content} ON)
        set_property(GLOBAL APPEND PROPERTY extends "${file}")
    endif()
endfunction()

function(_mirrorc_project)
    # A folder that one target marks as SYSTEM has third-party headers, so all targets skip it.
    set(system_dirs "")
    foreach(target IN LISTS TARGETS)
        include("${WORK}/targets/${target}.cmake")
        list(APPEND system_dirs ${OWN_INTERFACE_SYSTEM_INCLUDE_DIRECTORIES})
        _mirrorc_normalize_paths(system_dirs)
    endforeach()

    foreach(target IN LISTS TARGETS)
        include("${WORK}/targets/${target}.cmake")
        _mirrorc_module()
        if(MIRRORC_CONFIG)
            _mirrorc_extend("${MIRRORC_CONFIG}")
        endif()
    endforeach()
    get_property(extends GLOBAL PROPERTY extends)

    set(modules "${toml}")
    set(toml "# Written by mirrorc_reflect() from the CMake targets. Do not edit.\n")
    _mirrorc_string(root "${ROOT}")
    _mirrorc_string(out "${OUTPUT_DIR}")
    _mirrorc_string(profile "${PROFILE}")
    list(PREPEND BACKENDS cpp)
    if(NOT LUAU_MODULES STREQUAL "")
        list(APPEND BACKENDS luau)
    endif()
    _mirrorc_array(emit "${BACKENDS}")
    list(REMOVE_DUPLICATES PACKS)
    _mirrorc_array(packs "${PACKS}")
    _mirrorc_array(extends "${extends}")
    _mirrorc_array(luau.modules "${LUAU_MODULES}")
    file(WRITE "${WORK}/mirrorc.toml" "${toml}${modules}")
endfunction()

_mirrorc_project()
