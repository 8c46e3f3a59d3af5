# Adds the generated sources (the shards) to a target, and chooses how many there are.

include("${CMAKE_CURRENT_LIST_DIR}/Facts.cmake")

# Gives a target that has no SHARDS one shard for every 16 marked headers or so. More would make a
# clean build slower, since each compiles the standard headers again. Fewer would make an edit
# slower. The count is a power of two, so that it seldom changes as the target grows.
function(_mirrorc_choose_shard_count target)
    get_target_property(count ${target} MIRRORC_SHARDS)
    if(count)
        return()
    endif()
    _mirrorc_count_marked_headers(${target} marked)
    set(count 1)
    set(capacity 16)
    while(capacity LESS marked AND count LESS 256)
        math(EXPR count "2 * ${count}")
        math(EXPR capacity "2 * ${capacity}")
    endwhile()
    set_property(TARGET ${target} PROPERTY MIRRORC_SHARDS ${count})
endfunction()

# This is an estimate, since generator expressions have no values yet. Only speed depends on it.
function(_mirrorc_count_marked_headers target result)
    _mirrorc_list_headers(${target} headers)
    set(count 0)
    foreach(header IN LISTS headers)
        if(header MATCHES "\\.bro$")
            # Each class of a Broma file counts as a header.
            file(STRINGS "${header}" includes REGEX "^class ")
        else()
            file(STRINGS "${header}" includes REGEX "include.*\\.generated\\.h" LIMIT_COUNT 1
                 LIMIT_INPUT 16384)
        endif()
        list(LENGTH includes more)
        math(EXPR count "${count} + ${more}")
    endforeach()
    set(${result} ${count} PARENT_SCOPE)
endfunction()

function(_mirrorc_add_shards target out result)
    get_target_property(module ${target} MIRRORC_MODULE)
    get_target_property(count ${target} MIRRORC_SHARDS)
    get_property(luau_modules GLOBAL PROPERTY MIRRORC_LUAU_MODULES)
    math(EXPR last "${count} - 1")
    get_property(bridge TARGET ${target} PROPERTY MIRRORC_BRIDGE_FOLDER)
    set(shards "")
    foreach(index RANGE 0 ${last} 1)
        list(APPEND shards "${out}/Reflection/${module}/ReflectionUnity_${index}.gen.cpp")
        if(module IN_LIST luau_modules)
            list(APPEND shards "${out}/Luau/${module}/LuauUnity_${index}.gen.cpp")
        endif()
        if(bridge)
            list(APPEND shards "${out}/${bridge}/${module}/BridgeUnity_${index}.gen.cpp")
        endif()
    endforeach()
    target_sources(${target} PRIVATE ${shards})
    # An unoptimised shard can have more sections than a plain Windows object file allows.
    set(options "")
    if(MSVC)
        set(options /bigobj)
    elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        set(options -Wa,-mbig-obj)
    endif()
    # The name of a source cannot contain a generator expression when its properties are set.
    set(configs "${CMAKE_CONFIGURATION_TYPES};${CMAKE_BUILD_TYPE}")
    foreach(config IN LISTS configs)
        string(REPLACE "$<CONFIG>" "${config}" paths "${shards}")
        set_source_files_properties(
            ${paths} TARGET_DIRECTORY ${target}
            PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)
        set_property(SOURCE ${paths} TARGET_DIRECTORY ${target} APPEND
                     PROPERTY COMPILE_OPTIONS ${options})
    endforeach()
    set(${result} "${shards}" PARENT_SCOPE)
endfunction()
