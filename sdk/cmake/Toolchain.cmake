# Builds the start of libclang's command line, so that it parses for the same machine and with the
# same system headers as the project's compiler.

function(_mirrorc_toolchain result)
    if(MSVC)
        _mirrorc_msvc_toolchain(flags)
    else()
        _mirrorc_gnu_toolchain(flags)
    endif()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_mirrorc_msvc_toolchain result)
    string(TOLOWER "${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}" machine)
    string(REGEX REPLACE "^x86$" i686 machine "${machine}")
    string(REGEX REPLACE "^x64$" x86_64 machine "${machine}")
    set(target "${CMAKE_CXX_COMPILER_TARGET}")
    if(NOT target)
        set(target ${machine}-pc-windows-msvc)
    endif()
    set(version "${CMAKE_CXX_SIMULATE_VERSION}")
    if(NOT version)
        set(version "${CMAKE_CXX_COMPILER_VERSION}")
    endif()
    set(compiler cl)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        set(compiler clang-cl)
    endif()
    set(${result} ${compiler} --target=${target} -fms-compatibility-version=${version} PARENT_SCOPE)
endfunction()

function(_mirrorc_gnu_toolchain result)
    set(flags clang++)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        set(flags g++)
    endif()
    set(target "${CMAKE_CXX_COMPILER_TARGET}")
    if(NOT target)
        separate_arguments(leading NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
        execute_process(
            COMMAND "${CMAKE_CXX_COMPILER}" ${leading} -dumpmachine
            OUTPUT_VARIABLE target
            OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    endif()
    if(target)
        list(APPEND flags "--target=${target}")
    elseif(CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "mirrorc cannot tell which machine ${CMAKE_CXX_COMPILER} builds for. "
                            "Set CMAKE_CXX_COMPILER_TARGET to its triple.")
    endif()
    if(CMAKE_OSX_ARCHITECTURES)
        list(GET CMAKE_OSX_ARCHITECTURES 0 machine)
        list(APPEND flags -arch ${machine})
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
    elseif(IS_DIRECTORY "${CMAKE_OSX_SYSROOT}")
        list(APPEND flags -isysroot "${CMAKE_OSX_SYSROOT}")
    endif()

    # Two compilers are not asked for their folders. A native Clang may still be given another
    # standard library with -stdlib, and a Clang that targets MSVC finds its headers as libclang
    # does.
    if(NOT CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC"
       AND (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CROSSCOMPILING OR WIN32 OR APPLE))
        _mirrorc_system_headers(folders)
        list(APPEND flags ${folders})
    endif()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Returns flags for the compiler's system include folders. Its built-in headers are left out,
# because libclang needs its own.
function(_mirrorc_system_headers result)
    set(flags "")
    foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
        if(folder MATCHES "/c\\+\\+(/|$)")
            list(APPEND flags -stdlib++-isystem "${folder}")
        elseif(NOT folder MATCHES "/(gcc(-cross)?/[^/]+|clang)/[^/]+/include(-fixed)?$")
            list(APPEND flags -idirafter "${folder}")
        endif()
    endforeach()
    # On Apple systems, this flag would hide the frameworks too.
    if(flags AND NOT APPLE)
        list(PREPEND flags -nostdlibinc)
    endif()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()
