# The CMake package of mirrorc: mirrorc_reflect(), mirrorc_install(), mirrorc_csharp_scripts(),
# mirrorc::runtime and mirrorc::inspector.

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
cmake_language(DEFER CALL _mirrorc_notice_installed)
