# Adds the build steps of the target mirrorc_generate:
#
#   facts of each target -> mirrorc.toml -> mirrorc.stamp -> shards

include("${CMAKE_CURRENT_LIST_DIR}/Facts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Prerequisites.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Shards.cmake")

function(_mirrorc_add_generate_target)
    get_property(targets GLOBAL PROPERTY MIRRORC_TARGETS)
    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    get_property(work GLOBAL PROPERTY MIRRORC_WORK_DIR)
    _mirrorc_choose_profile()
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")

    _mirrorc_find_installed_modules()
    get_property(installs GLOBAL PROPERTY MIRRORC_INSTALLS_RUNTIME)
    get_property(shared GLOBAL PROPERTY MIRRORC_SHARED_RUNTIME)
    if(installs AND shared)
        install(TARGETS mirrorc_runtime_shared)
    endif()

    get_property(backends GLOBAL PROPERTY MIRRORC_BACKENDS)
    set(facts "${work}/project.cmake")
    _mirrorc_write_project_facts("${facts}")
    set(shards "")
    set(module_headers "")
    foreach(target IN LISTS targets)
        _mirrorc_choose_shard_count(${target})
        _mirrorc_write_facts(${target} "${work}/targets/${target}.cmake")
        list(APPEND facts "${work}/targets/${target}.cmake")
        _mirrorc_add_shards(${target} "${out}" added)
        list(APPEND shards ${added})
        # Ninja checks a file that no step declares only once, before mirrorc has run. These headers
        # change with any header of the module, so a source that includes one would be recompiled
        # one build too late.
        get_target_property(module ${target} MIRRORC_MODULE)
        list(APPEND module_headers "${out}/Reflection/${module}/${module}.types.h")
        if(csharp IN_LIST backends)
            list(APPEND module_headers "${out}/Reflection/${module}/${module}.capi.h")
            _mirrorc_expose_bindings(${target})
        endif()
    endforeach()

    add_custom_command(
        OUTPUT "${work}/mirrorc.toml"
        COMMAND "${CMAKE_COMMAND}" "-DWORK=${work}" -P "${here}/WriteProject.cmake"
        DEPENDS ${facts} "${here}/WriteProject.cmake" "${here}/Headers.cmake"
                "${here}/ParseFlags.cmake"
        COMMENT "Describing the project to mirrorc"
        VERBATIM)
    _mirrorc_add_run("${work}/mirrorc.toml" "${out}")
    # The shards are not byproducts of the step above. If a step leaves an output unchanged, Ninja
    # 1.12 and later record the step's start time for it. The folders that the step wrote to would
    # then look newer.
    add_custom_command(
        OUTPUT "${work}/shards.stamp"
        BYPRODUCTS ${shards} ${module_headers}
        COMMAND "${CMAKE_COMMAND}" -E touch "${work}/shards.stamp"
        DEPENDS "${out}/mirrorc.stamp"
        COMMENT "Looking for changed reflection shards"
        VERBATIM)
    _mirrorc_add_step_target(mirrorc_generate "${work}/shards.stamp")
    foreach(target IN LISTS targets)
        add_dependencies(${target} mirrorc_generate)
    endforeach()
    _mirrorc_add_prerequisites()
endfunction()

# Adds the step that runs mirrorc, which touches mirrorc.stamp in the output folder `out`.
function(_mirrorc_add_run project_file out)
    _mirrorc_command(mirrorc args)
    set(inputs "${mirrorc}" "${project_file}")
    set(stamp "${out}/mirrorc.stamp")
    set(depfile "${out}/mirrorc.d")

    if(CMAKE_GENERATOR MATCHES "^Visual Studio")
        if(NOT args MATCHES "--message-format")
            list(PREPEND args --message-format msbuild)
        endif()
        # Visual Studio cannot depend on a folder. It learns of a new header from the edit to a
        # source that includes it.
        list(PREPEND args --depfile-without-folders)
        _mirrorc_handwritten_sources(sources)
        list(APPEND inputs ${sources})
    endif()

    cmake_policy(PUSH)
    _mirrorc_needs_relative_depfile(is_relative)
    if(is_relative)
        # Under the old policies, CMake passes the depfile to Ninja unchanged.
        cmake_policy(VERSION 3.19)
        list(PREPEND args --relative-depfile)
        _mirrorc_relative_to_build(stamp)
        _mirrorc_relative_to_build(depfile)
    endif()
    # The Makefile generators add each new depfile to this record of the earlier ones. A deleted
    # header would remain in it, and make every later build run mirrorc again.
    set(record "${CMAKE_BINARY_DIR}/CMakeFiles/mirrorc_generate.dir/compiler_depend.internal")
    add_custom_command(
        OUTPUT "${out}/mirrorc.stamp"
        COMMAND "${CMAKE_COMMAND}" -E rm -f "${record}"
        COMMAND "${mirrorc}" generate "${project_file}" --out "${out}" --stamp "${stamp}" ${args}
        DEPENDS ${inputs}
        DEPFILE "${depfile}"
        COMMENT "Generating reflection"
        VERBATIM)
    cmake_policy(POP)
endfunction()

# Lists the sources of all reflected targets, except those that the build generates.
function(_mirrorc_handwritten_sources result)
    get_property(targets GLOBAL PROPERTY MIRRORC_TARGETS)
    set(sources "")
    foreach(target IN LISTS targets)
        _mirrorc_read_header_facts(${target})
        _mirrorc_normalize_paths(OWN_SOURCES)
        foreach(source IN LISTS OWN_SOURCES)
            get_source_file_property(is_generated "${source}" TARGET_DIRECTORY ${target} GENERATED)
            if(EXISTS "${source}" AND NOT is_generated)
                list(APPEND sources "${source}")
            endif()
        endforeach()
    endforeach()
    set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# C# finds a module through one symbol. This makes the linker keep and export that symbol in any
# program that links the module. Everything else can still be stripped.
function(_mirrorc_expose_bindings target)
    get_target_property(type ${target} TYPE)
    get_target_property(module ${target} MIRRORC_MODULE)
    set(symbol mirrorc_bindings_${module})
    if(APPLE OR (WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4))
        string(PREPEND symbol _)
    endif()
    if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
        set(option "LINKER:/INCLUDE:${symbol}")
    elseif(APPLE OR WIN32)
        set(option "LINKER:-u,${symbol}")
    else()
        set(option "LINKER:-u,${symbol},--export-dynamic-symbol=${symbol}")
    endif()
    if(type STREQUAL "EXECUTABLE")
        target_link_options(${target} PRIVATE "${option}")
    elseif(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
        target_link_options(${target} INTERFACE "${option}")
    endif()
endfunction()
