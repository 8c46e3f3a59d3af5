# The build steps behind the target mirrorc_generate:
#
#   facts of each target -> mirrorc.toml -> mirrorc.stamp -> shards

include("${CMAKE_CURRENT_LIST_DIR}/Facts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Shards.cmake")

function(_mirrorc_add_generate_target)
    get_property(targets GLOBAL PROPERTY MIRRORC_TARGETS)
    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    get_property(work GLOBAL PROPERTY MIRRORC_WORK_DIR)
    _mirrorc_command(mirrorc args)
    _mirrorc_choose_profile()
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    if(CMAKE_GENERATOR MATCHES "^Visual Studio" AND NOT args MATCHES "--message-format")
        list(PREPEND args --message-format msbuild)
    endif()

    _mirrorc_notice_installed()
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
        # Ninja looks at a file that no step claims only once, before mirrorc has run. These change
        # with any header of the module, so a source that includes one would be a build behind.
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
    # The Makefile generators add each new depfile to this record of the earlier ones, where a
    # deleted header would stay and make every later build run mirrorc again.
    set(record "${CMAKE_BINARY_DIR}/CMakeFiles/mirrorc_generate.dir/compiler_depend.internal")
    add_custom_command(
        OUTPUT "${out}/mirrorc.stamp"
        COMMAND "${CMAKE_COMMAND}" -E rm -f "${record}"
        COMMAND "${mirrorc}" generate "${work}/mirrorc.toml" --out "${out}"
                --stamp "${out}/mirrorc.stamp" ${args}
        DEPENDS "${mirrorc}" "${work}/mirrorc.toml"
        DEPFILE "${out}/mirrorc.d"
        COMMENT "Generating reflection"
        VERBATIM)
    # The shards are not byproducts of the step above. Where a step leaves an output alone, Ninja
    # 1.12 and later date it by its start, and the folders that it wrote to would then look newer.
    add_custom_command(
        OUTPUT "${work}/shards.stamp"
        BYPRODUCTS ${shards} ${module_headers}
        COMMAND "${CMAKE_COMMAND}" -E touch "${work}/shards.stamp"
        DEPENDS "${out}/mirrorc.stamp"
        COMMENT "Looking for changed reflection shards"
        VERBATIM)
    add_custom_target(
        mirrorc_generate
        DEPENDS "${work}/shards.stamp"
        COMMENT "")
    set_target_properties(mirrorc_generate PROPERTIES FOLDER mirrorc)
    foreach(target IN LISTS targets)
        add_dependencies(${target} mirrorc_generate)
    endforeach()
endfunction()

# C# finds a module by one symbol. This keeps and exports that one, wherever the module is linked,
# and leaves all else to be stripped.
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
