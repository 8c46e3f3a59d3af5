# find_package(mirrorc 0.1 CONFIG REQUIRED)
#
# Defines mirrorc_reflect(), mirrorc_install() and mirrorc_csharp_scripts(), and the targets
# mirrorc::runtime, mirrorc::inspector and mirrorc::loader.
#
# `mirrorc sdk DIR` writes this package. Point mirrorc_DIR at that folder. CMAKE_PREFIX_PATH works
# too, unless a toolchain file sets CMAKE_FIND_ROOT_PATH_MODE_PACKAGE to ONLY.
#
# Set these variables in the top-level CMakeLists.txt:
#
# MIRRORC_EXECUTABLE      The tool to run. The default is the SDK's.
# MIRRORC_OUTPUT_DIR      Where generated code goes. The default is <build>/intermediates. Set it
#                         before the first mirrorc_reflect().
# MIRRORC_PROFILE         `editor` (the default), `shipping` or a generator expression.
# MIRRORC_ARGS            Options for `mirrorc generate`.
# MIRRORC_CLANG_ARGS      Extra arguments for libclang.
#
# These two are read in the folder that calls find_package():
#
# MIRRORC_JSON            OFF omits saving and loading, which take most of the runtime's build time.
#                         The default is ON.
# MIRRORC_SHARED_RUNTIME  ON forces a shared runtime. You need that when reflected static libraries
#                         go into several DLLs. The default is OFF.
#
# Before CMake 3.30, a build folder with `#` in its path is used through a link in `mirrorc-links`
# in your cache folder. Configure again if you delete that link.

if(CMAKE_VERSION VERSION_LESS 3.21)
    set(mirrorc_FOUND FALSE)
    set(mirrorc_NOT_FOUND_MESSAGE "mirrorc needs CMake 3.21 or later, not ${CMAKE_VERSION}.")
    return()
endif()

# Functions keep the policies under which they were defined, whatever the project asks for.
cmake_policy(VERSION 3.21...3.31)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/Runtime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cmake/Reflect.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cmake/CSharp.cmake")

if(NOT TARGET mirrorc::runtime)
    _mirrorc_add_runtime("${CMAKE_CURRENT_LIST_DIR}")
    _mirrorc_add_loader("${CMAKE_CURRENT_LIST_DIR}")
    _mirrorc_add_inspector("${CMAKE_CURRENT_LIST_DIR}")
    set_property(GLOBAL PROPERTY MIRRORC_SERIES ${mirrorc_VERSION_MAJOR}.${mirrorc_VERSION_MINOR})
endif()
cmake_language(DEFER CALL _mirrorc_find_installed_modules)
