# mirrorc_reflect(<target> [SHARDS <count>] [EXPORT_MACRO <name>] [CONFIG <file>]
#                 [EXCLUDE <path>...] [PACKS <pack>...] [DEPENDS <target>...]
#                 [CSHARP] [LUAU] [NO_RUNTIME] [BRIDGE | GODOT [GODOT_DIR <folder>]
#                 [GODOT_CLASSES <class>...] [GODOT_API <extension_api.json>]])
#
# Makes an executable or library into a module. The target compiles the generated code and links
# mirrorc::runtime. The module has the target's name, with `_` for characters that C forbids in
# identifiers. It can use the types of the reflected targets that it links.
#
# LUAU           Compiles the Luau bindings into the target, which must have Luau's headers.
# CSHARP         Generates C# bindings for all reflected targets, because they name one another's
#                types. A C# project imports the file in the target property MIRRORC_CSHARP_PROPS.
# CONFIG         Reads settings for all modules from a TOML file, as `extends` does in mirrorc.toml.
# EXCLUDE        Leaves headers or folders out of the search.
# EXPORT_MACRO   Names the macro that exports the target's symbols from a DLL.
# DEPENDS        Builds these targets before mirrorc runs.
# SHARDS         Spreads the generated code over this many source files. More shards speed up edits
#                and slow down clean builds. The default is one per 16 marked headers, rounded up to
#                a power of two and at most 256, as counted when CMake configures.
# PACKS          Renders these template packs for all modules.
# NO_RUNTIME     Links no runtime, for an engine that has its own.
# BRIDGE         Makes a MODULE library into a reloadable game library.
# GODOT          Does the same for Godot, and adds the extension <target>_godot.
# GODOT_DIR      Where the library and the extension go. The default is `godot` in the current build
#                folder.
# GODOT_CLASSES  Writes typed calls into these Godot classes, in godot_classes.h.
# GODOT_API      The extension_api.json that describes them. By default, the editor is asked for it.
#
# Headers
#   A target has the headers in its sources and file sets. mirrorc also searches the target's source
#   and include folders, if they are below its CMakeLists.txt, so you can add a header without
#   configuring again. Visual Studio notices a new header only after you edit a source of a
#   reflected target.
#
#   The search skips build folders, the SDK, SYSTEM PUBLIC include folders and subdirectories that
#   define other targets. If two targets claim a header, the one that lists it in its sources gets
#   it. Failing that, the one with the nearer folder gets it, and then the one that the other links.
#
# Flags
#   mirrorc parses with the target's include folders, definitions, language standard, precompiled
#   headers, flags and toolchain. Settings that you make after this call count too, because the run
#   is set up when the whole project has been read. mirrorc ignores <target>_EXPORTS and the
#   properties of single source files, so it sees a header as the target's users do.
#
# Kinds of target
#   An interface library gets a companion library, <target>_reflection, for the generated code. That
#   library is shared if BUILD_SHARED_LIBS is on. An object library's generated code goes only to
#   the targets that link it directly.

include("${CMAKE_CURRENT_LIST_DIR}/Bridge.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Generate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Install.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Settings.cmake")

function(mirrorc_reflect target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CSHARP;LUAU;NO_RUNTIME;BRIDGE;GODOT"
                          "SHARDS;EXPORT_MACRO;CONFIG;GODOT_DIR;GODOT_API"
                          "EXCLUDE;PACKS;DEPENDS;GODOT_CLASSES")
    set(call "mirrorc_reflect(${target})")
    _mirrorc_check_arguments("${call}")
    set(excluded "")
    foreach(path IN LISTS arg_EXCLUDE)
        cmake_path(ABSOLUTE_PATH path NORMALIZE)
        if(NOT EXISTS "${path}")
            message(WARNING "${call}: EXCLUDE names ${path}, which does not exist.")
        endif()
        list(APPEND excluded "${path}")
    endforeach()
    _mirrorc_check_target(${target} "${call}")

    get_property(reflected GLOBAL PROPERTY MIRRORC_TARGETS)
    if("${reflected}" STREQUAL "")
        _mirrorc_schedule()
    endif()
    _mirrorc_add_packs("${call}" ${arg_PACKS})
    set_property(GLOBAL APPEND PROPERTY MIRRORC_PREREQUISITES ${arg_DEPENDS})
    # The arguments of a deferred call are evaluated only when it runs.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _mirrorc_add_header_target ${target})")
    set(owner ${target})
    string(MAKE_C_IDENTIFIER ${owner} module)
    _mirrorc_compiling_target(${owner} target)
    set_property(GLOBAL APPEND PROPERTY MIRRORC_TARGETS ${target})
    set_target_properties(
        ${target}
        PROPERTIES MIRRORC_MODULE ${module}
                   MIRRORC_OWNER ${owner}
                   MIRRORC_SHARDS "${arg_SHARDS}"
                   MIRRORC_EXPORT_MACRO "${arg_EXPORT_MACRO}"
                   MIRRORC_CONFIG "${arg_CONFIG}"
                   MIRRORC_EXCLUDE "${excluded}")

    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}/Reflection/${module}>")
    get_target_property(type ${target} TYPE)
    set(runtime mirrorc::runtime)
    if(arg_BRIDGE OR arg_GODOT OR DEFINED arg_GODOT_DIR)
        # Two versions of a game library are in memory during a reload, so each needs its own
        # registry.
        set(runtime mirrorc_runtime_static)
        _mirrorc_add_game(${target} ${arg_BRIDGE} ${arg_GODOT} "${arg_GODOT_DIR}")
    elseif(arg_NO_RUNTIME)
        set(runtime mirrorc::headers)
        target_compile_definitions(${target} PRIVATE MIRRORC_NO_RUNTIME)
    elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
        _mirrorc_select_runtime(shared)
    endif()
    if(DEFINED arg_GODOT_CLASSES OR DEFINED arg_GODOT_API)
        _mirrorc_add_godot_classes(${target} "${arg_GODOT_API}" ${arg_GODOT_CLASSES})
    endif()
    # target_link_libraries() would force the project to use either its plain or its keyword form.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
    if(arg_CSHARP)
        _mirrorc_add_backend(csharp src/capi.cpp)
        set_property(TARGET ${owner}
                     PROPERTY MIRRORC_CSHARP_PROPS "${out}/CSharpBindings/Mirrorc.props")
    endif()
    if(arg_LUAU)
        _mirrorc_add_luau(${target} ${module} "${out}")
    endif()
endfunction()

# Checks the caller's `arg_*` variables, and makes `arg_CONFIG` absolute.
function(_mirrorc_check_arguments call)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "${call}: ${arg_KEYWORDS_MISSING_VALUES} needs a value.")
    elseif(DEFINED arg_SHARDS AND NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
        message(FATAL_ERROR "${call}: SHARDS must be a positive number, not \"${arg_SHARDS}\".")
    endif()
    if(DEFINED arg_CONFIG)
        cmake_path(ABSOLUTE_PATH arg_CONFIG NORMALIZE)
        set(arg_CONFIG "${arg_CONFIG}" PARENT_SCOPE)
        if(NOT EXISTS "${arg_CONFIG}")
            message(FATAL_ERROR "${call}: the CONFIG file ${arg_CONFIG} does not exist.")
        endif()
    endif()
endfunction()

function(_mirrorc_add_sdk_source target source)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    target_sources(${target} PRIVATE "${sdk}/${source}")
    set_source_files_properties("${sdk}/${source}" TARGET_DIRECTORY ${target}
                                PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(_mirrorc_add_luau target module out)
    # Only the target knows where Luau is, so the binder cannot be part of the runtime.
    _mirrorc_add_sdk_source(${target} luau/binder.cpp)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}/Luau/${module}>")
    set_property(GLOBAL APPEND PROPERTY MIRRORC_LUAU_MODULES ${module})
endfunction()

# Returns the target that compiles the generated code of `owner`. An interface library compiles
# nothing, so it gets a companion library, which its users link too.
function(_mirrorc_compiling_target owner result)
    set(target ${owner})
    get_target_property(type ${owner} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(target ${owner}_reflection)
        add_library(${target})
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON FOLDER mirrorc)
        target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${owner}>")
        set_property(TARGET ${owner} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${target})
    endif()
    set_property(TARGET ${owner} PROPERTY MIRRORC_COMPILED_BY ${target})
    set(${result} ${target} PARENT_SCOPE)
endfunction()

# Records the packs to render. Each is a folder, or the name of a built-in pack.
function(_mirrorc_add_packs call)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    set(pattern "${sdk}")
    _mirrorc_escape_for_glob(pattern)
    file(GLOB shipped RELATIVE "${sdk}/packs" "${pattern}/packs/*")
    foreach(pack IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH pack NORMALIZE OUTPUT_VARIABLE folder)
        if(EXISTS "${folder}/pack.toml")
            set(pack "${folder}")
        elseif(NOT pack IN_LIST shipped)
            list(JOIN shipped ", " shipped)
            message(FATAL_ERROR "${call}: there is no ${folder}/pack.toml, and \"${pack}\" is not "
                                "a pack that comes with mirrorc. Those are: ${shipped}")
        endif()
        set_property(GLOBAL APPEND PROPERTY MIRRORC_PACKS "${pack}")
    endforeach()
endfunction()

# Bindings name the types of other modules, so a back end is on for all of them or for none.
function(_mirrorc_add_backend name runtime_source)
    get_property(backends GLOBAL PROPERTY MIRRORC_BACKENDS)
    if(NOT name IN_LIST backends)
        set_property(GLOBAL APPEND PROPERTY MIRRORC_BACKENDS ${name})
        _mirrorc_add_runtime_source(${runtime_source})
    endif()
endfunction()

function(_mirrorc_check_target target call)
    if(NOT TARGET ${target})
        message(FATAL_ERROR "${call}: there is no such target. Call it after add_library().")
    endif()
    foreach(property TYPE IMPORTED ALIASED_TARGET MIRRORC_COMPILED_BY)
        get_target_property(target_${property} ${target} ${property})
    endforeach()
    if(target_ALIASED_TARGET)
        message(FATAL_ERROR "${call}: this is an alias. Reflect ${target_ALIASED_TARGET}.")
    elseif(target_IMPORTED)
        message(FATAL_ERROR "${call}: the target is imported. The project that builds it "
                            "reflects it, and calls mirrorc_install().")
    elseif(target_TYPE STREQUAL "UTILITY")
        message(FATAL_ERROR "${call}: the target compiles nothing. List its headers in a library.")
    elseif(target_MIRRORC_COMPILED_BY)
        message(FATAL_ERROR "${call}: the target is reflected already.")
    endif()
endfunction()
