# Builds each source of the runtime by itself, for an IDE and for the linters. A user's build
# compiles the unity sources instead: see README.md.

cmake_minimum_required(VERSION 3.21)
project(mirrorc_runtime LANGUAGES CXX)

set(LUAU_INCLUDE_DIRS "" CACHE STRING "The folders of Luau's headers, which luau/ needs")
set(GODOT_INCLUDE_DIR "" CACHE PATH "The folder of gdextension_interface.h, which godot/ needs")
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui
          DOC "The folder of imgui.h, which inspector/ needs")
set(CLANG_TIDY "" CACHE STRING "A clang-tidy to run on the unity sources")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra)
endif()

# Adds the folder `part` as a library. It sees no public headers but its own and those of the parts
# that it USES. UNITY names the sources that include the others, and WITH more folders that belong
# to the same library.
function(add_part part)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "UNITY;USES;EXCLUDE;WITH")
    set(folders ${part} ${arg_WITH})
    list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE sources)
    list(TRANSFORM folders APPEND /*.h OUTPUT_VARIABLE headers)
    list(TRANSFORM folders APPEND /include OUTPUT_VARIABLE include_folders)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
         ${sources} ${headers})
    list(REMOVE_ITEM files ${arg_UNITY} ${arg_EXCLUDE})
    add_library(${part} STATIC ${files})
    target_include_directories(${part} PUBLIC ${include_folders})
    target_link_libraries(${part} PUBLIC ${arg_USES})

    # clang-tidy reads the standard headers only once for all the sources in one of these.
    add_library(${part}_unity OBJECT ${arg_UNITY})
    target_include_directories(${part}_unity PRIVATE .)
    target_link_libraries(${part}_unity PRIVATE ${part})
    set_target_properties(${part}_unity PROPERTIES CXX_CLANG_TIDY "${CLANG_TIDY}")
endfunction()

add_part(reflect WITH script UNITY unity/runtime.cpp)
add_part(archive UNITY unity/archive.cpp unity/json.cpp USES reflect)
add_part(capi UNITY unity/capi.cpp USES reflect)
add_part(bridge UNITY bridge/game.cpp USES archive)

set(OTHER_SYSTEM loader/windows.cpp)
if(WIN32)
    set(OTHER_SYSTEM loader/posix.cpp)
endif()
add_part(loader UNITY loader/loader.cpp USES bridge EXCLUDE ${OTHER_SYSTEM})

add_part(dotnet UNITY dotnet/dotnet.cpp USES capi loader)

if(LUAU_INCLUDE_DIRS)
    add_part(luau UNITY luau/binder.cpp USES reflect)
    target_include_directories(luau SYSTEM PUBLIC ${LUAU_INCLUDE_DIRS})
else()
    message(STATUS "luau/ is left out, since LUAU_INCLUDE_DIRS is not set")
endif()

if(IMGUI_INCLUDE_DIR)
    add_part(inspector UNITY inspector/inspector.cpp USES archive)
    target_include_directories(inspector SYSTEM PUBLIC "${IMGUI_INCLUDE_DIR}")
else()
    message(STATUS "inspector/ is left out, since IMGUI_INCLUDE_DIR is not set")
endif()

if(GODOT_INCLUDE_DIR)
    add_part(godot UNITY godot/extension.cpp USES loader)
    target_include_directories(godot SYSTEM PUBLIC "${GODOT_INCLUDE_DIR}")
else()
    message(STATUS "godot/ is left out, since GODOT_INCLUDE_DIR is not set")
endif()
