# The build steps behind the target mirrorc_generate:
#
#   facts of each target -> mirrorc.toml -> mirrorc.stamp -> shards
#
# A target's flags are known only once generator expressions are evaluated, which is after this
# code has run. So they are written out as they are, and WriteProject.cmake reads them in the build.

function(_mirrorc_add_generate_target)
    get_property(targets GLOBAL PROPERTY MIRRORC_TARGETS)
    get_property(out GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    get_property(work GLOBAL PROPERTY MIRRORC_WORK_DIR)
    get_property(mirrorc GLOBAL PROPERTY MIRRORC_COMMAND)
    get_property(args GLOBAL PROPERTY MIRRORC_ARGS)
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    if(CMAKE_GENERATOR MATCHES "^Visual Studio" AND NOT args MATCHES "--message-format")
        list(PREPEND args --message-format msbuild)
    endif()

    set(facts "")
    set(shards "")
    foreach(target IN LISTS targets)
        _mirrorc_write_facts(${target} "${work}/${target}.cmake")
        list(APPEND facts "${work}/${target}.cmake")
        _mirrorc_add_shards(${target} "${out}" added)
        list(APPEND shards ${added})
    endforeach()

    add_custom_command(
        OUTPUT "${work}/mirrorc.toml"
        COMMAND "${CMAKE_COMMAND}" "-DTARGETS=${targets}" "-DWORK=${work}" "-DOUT=${out}"
                "-DROOT=${CMAKE_SOURCE_DIR}" -P "${here}/WriteProject.cmake"
        DEPENDS ${facts} "${here}/WriteProject.cmake" "${here}/ParseFlags.cmake"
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
        BYPRODUCTS ${shards}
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

function(_mirrorc_add_shards target out result)
    get_target_property(module ${target} MIRRORC_MODULE)
    get_target_property(count ${target} MIRRORC_SHARDS)
    get_property(luau_modules GLOBAL PROPERTY MIRRORC_LUAU_MODULES)
    math(EXPR last "${count} - 1")
    set(shards "")
    foreach(index RANGE 0 ${last} 1)
        list(APPEND shards "${out}/Reflection/${module}/ReflectionUnity_${index}.gen.cpp")
        if(module IN_LIST luau_modules)
            list(APPEND shards "${out}/Luau/${module}/LuauUnity_${index}.gen.cpp")
        endif()
    endforeach()
    target_sources(${target} PRIVATE ${shards})
    # Properties of sources take no generator expression.
    set(configs "${CMAKE_CONFIGURATION_TYPES};${CMAKE_BUILD_TYPE}")
    foreach(config IN LISTS configs)
        string(REPLACE "$<CONFIG>" "${config}" paths "${shards}")
        set_source_files_properties(
            ${paths} TARGET_DIRECTORY ${target}
            PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)
    endforeach()
    set(${result} "${shards}" PARENT_SCOPE)
endfunction()

# Adds a line to the caller's `facts`.
function(_mirrorc_fact name value)
    set(facts "${facts}set(${name} [====[${value}]====])\n" PARENT_SCOPE)
endfunction()

function(_mirrorc_write_facts target file)
    set(facts "")
    # As the compiler gets them, with what the linked targets contribute.
    foreach(name INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES
                 PRECOMPILE_HEADERS)
        _mirrorc_fact(${name} "$<TARGET_PROPERTY:${target},${name}>")
    endforeach()
    get_target_property(donor ${target} PRECOMPILE_HEADERS_REUSE_FROM)
    if(donor)
        _mirrorc_fact(PRECOMPILE_HEADERS "$<TARGET_PROPERTY:${donor},PRECOMPILE_HEADERS>")
    endif()

    foreach(name MIRRORC_MODULE MIRRORC_SHARDS MIRRORC_EXPORT_MACRO MIRRORC_CONFIG SOURCE_DIR
                 MIRRORC_EXCLUDE COMPILE_FLAGS CXX_STANDARD CXX_EXTENSIONS)
        get_property(value TARGET ${target} PROPERTY ${name})
        _mirrorc_fact(${name} "${value}")
    endforeach()
    foreach(name SOURCES INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
        get_property(value TARGET ${target} PROPERTY ${name})
        _mirrorc_fact(OWN_${name} "${value}")
    endforeach()

    get_property(sets TARGET ${target} PROPERTY HEADER_SETS)
    get_property(interface_sets TARGET ${target} PROPERTY INTERFACE_HEADER_SETS)
    set(headers "")
    foreach(name IN LISTS sets interface_sets)
        get_property(value TARGET ${target} PROPERTY HEADER_SET_${name})
        list(APPEND headers "${value}")
    endforeach()
    _mirrorc_fact(FILE_SET_HEADERS "${headers}")

    get_target_property(folder ${target} SOURCE_DIR)
    string(TOUPPER "${CMAKE_CONFIGURATION_TYPES};${CMAKE_BUILD_TYPE}" config_flags)
    list(TRANSFORM config_flags PREPEND CXX_FLAGS_)
    foreach(name CXX_FLAGS ${config_flags} CXX_STANDARD_DEFAULT CXX_EXTENSIONS_DEFAULT
                 CXX_IMPLICIT_INCLUDE_DIRECTORIES CXX_COMPILER_TARGET SYSROOT OSX_SYSROOT)
        get_directory_property(value DIRECTORY "${folder}" DEFINITION CMAKE_${name})
        _mirrorc_fact(${name} "${value}")
    endforeach()
    _mirrorc_fact(CONFIG "$<UPPER_CASE:$<CONFIG>>")
    get_property(backends GLOBAL PROPERTY MIRRORC_BACKENDS)
    _mirrorc_fact(BACKENDS "${backends}")
    get_property(luau_modules GLOBAL PROPERTY MIRRORC_LUAU_MODULES)
    _mirrorc_fact(LUAU_MODULES "${luau_modules}")

    _mirrorc_foreign_dirs("${folder}" foreign)
    _mirrorc_fact(FOREIGN_DIRS "${foreign}")
    file(GENERATE OUTPUT "${file}" CONTENT "${facts}" CONDITION "$<COMPILE_LANGUAGE:CXX>"
         TARGET ${target})
endfunction()

# The folders near `folder` whose headers are not its own: builds, the SDK, other targets' folders.
function(_mirrorc_foreign_dirs folder result)
    file(GLOB builds "${folder}/*/CMakeCache.txt")
    list(TRANSFORM builds REPLACE "/CMakeCache.txt$" "")
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    set(foreign "${CMAKE_BINARY_DIR}" "${sdk}" ${builds})
    get_directory_property(pending DIRECTORY "${folder}" SUBDIRECTORIES)
    while(pending)
        list(POP_FRONT pending child)
        get_directory_property(targets DIRECTORY "${child}" BUILDSYSTEM_TARGETS)
        get_directory_property(below DIRECTORY "${child}" SUBDIRECTORIES)
        if(targets)
            list(APPEND foreign "${child}")
        else()
            list(APPEND pending ${below})
        endif()
    endwhile()
    list(REMOVE_DUPLICATES foreign)
    set(${result} "${foreign}" PARENT_SCOPE)
endfunction()
