# mirrorc::runtime is built from source, with the project's compiler and with the options of the
# folder that calls find_package().
#
# A process must contain only one copy of the runtime, which has the registry of types. So the
# runtime is a shared library if any reflected target is shared, and a static one otherwise. To ship
# the shared one, write install(TARGETS mirrorc_runtime_shared).
#
# The choice is not known yet when the package is found, and a library cannot change its kind. So
# mirrorc_runtime_static and mirrorc_runtime_shared both exist, and only the chosen one is built.

function(_mirrorc_add_runtime sdk)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT CXX IN_LIST languages)
        message(FATAL_ERROR "find_package(mirrorc) must come after a project() that enables CXX.")
    endif()

    add_library(mirrorc_runtime_static STATIC EXCLUDE_FROM_ALL "${sdk}/src/runtime.cpp")
    add_library(mirrorc_runtime_shared SHARED EXCLUDE_FROM_ALL "${sdk}/src/runtime.cpp")
    target_compile_definitions(
        mirrorc_runtime_shared
        PUBLIC MIRRORC_RUNTIME_SHARED
        PRIVATE MIRRORC_RUNTIME_BUILD)
    foreach(library mirrorc_runtime_static mirrorc_runtime_shared)
        target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${sdk}/include>")
        target_compile_features(${library} PUBLIC cxx_std_17)
        set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
                                                    FOLDER mirrorc)
    endforeach()

    add_library(mirrorc_runtime INTERFACE)
    set_target_properties(mirrorc_runtime PROPERTIES MIRRORC_SDK "${sdk}")
    # An export set can refer to an imported target without containing it.
    add_library(mirrorc::runtime INTERFACE IMPORTED GLOBAL)
    add_library(mirrorc::headers INTERFACE IMPORTED GLOBAL)
    target_link_libraries(mirrorc::runtime INTERFACE mirrorc_runtime)
    target_include_directories(mirrorc::headers INTERFACE "${sdk}/include")
    target_compile_features(mirrorc::headers INTERFACE cxx_std_17)
    set_target_properties(mirrorc::runtime mirrorc::headers PROPERTIES IMPORTED_NO_SYSTEM ON)
    _mirrorc_select_runtime(static)
    cmake_language(DEFER CALL _mirrorc_finish_runtime)
endfunction()

# The target that links mirrorc::inspector compiles its source, so the inspector uses that target's
# Dear ImGui and settings.
function(_mirrorc_add_inspector sdk)
    add_library(mirrorc::inspector INTERFACE IMPORTED GLOBAL)
    target_sources(mirrorc::inspector INTERFACE "${sdk}/inspector/inspector.cpp")
    target_link_libraries(mirrorc::inspector INTERFACE mirrorc::runtime)
endfunction()

function(_mirrorc_select_runtime kind)
    set_property(TARGET mirrorc_runtime PROPERTY INTERFACE_LINK_LIBRARIES mirrorc_runtime_${kind})
    string(COMPARE EQUAL ${kind} shared is_shared)
    set_property(GLOBAL PROPERTY MIRRORC_SHARED_RUNTIME ${is_shared})
endfunction()

function(_mirrorc_add_runtime_source source)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    target_sources(mirrorc_runtime_static PRIVATE "${sdk}/${source}")
    target_sources(mirrorc_runtime_shared PRIVATE "${sdk}/${source}")
endfunction()

# Runs at the end of the folder that found the package, when its options and libraries are known.
function(_mirrorc_finish_runtime)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    if(MIRRORC_SHARED_RUNTIME)
        _mirrorc_select_runtime(shared)
    endif()
    if(NOT DEFINED MIRRORC_JSON OR MIRRORC_JSON)
        _mirrorc_add_runtime_source(src/archive.cpp)
        _mirrorc_add_runtime_source(src/json.cpp)
    endif()

    foreach(library mirrorc_runtime_static mirrorc_runtime_shared)
        # Options such as -stdlib or -fsanitize must agree, even if added after find_package().
        foreach(property COMPILE_OPTIONS LINK_OPTIONS)
            get_directory_property(options ${property})
            set_property(TARGET ${library} APPEND PROPERTY ${property} "${options}")
        endforeach()
    endforeach()
endfunction()
