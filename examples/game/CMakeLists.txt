cmake_minimum_required(VERSION 3.21)
project(Gems CXX)

find_package(mirrorc CONFIG REQUIRED)
include(Libraries.cmake)

add_library(Gems STATIC engine/Components.cpp engine/Game.cpp engine/Scripts.cpp editor/Editor.cpp
                        editor/View.cpp)
target_compile_features(Gems PUBLIC cxx_std_20)
target_compile_definitions(Gems PUBLIC GEMS_ASSETS="${PROJECT_SOURCE_DIR}/assets")
target_include_directories(Gems PUBLIC engine editor)
target_link_libraries(Gems PUBLIC EnTT::EnTT Luau PkgConfig::imgui PRIVATE mirrorc::inspector)
mirrorc_reflect(Gems CSHARP LUAU)
mirrorc_csharp_scripts(Gems assets/scripts)

add_executable(gems_window editor/Window.cpp)
target_link_libraries(gems_window PRIVATE Gems glfw)
if(GEMS_FONT)
    target_compile_definitions(gems_window PRIVATE GEMS_FONT="${GEMS_FONT}")
endif()

add_executable(gems_replay editor/Replay.cpp)
target_link_libraries(gems_replay PRIVATE Gems)
