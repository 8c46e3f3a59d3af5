cmake_minimum_required(VERSION 3.21)
project(SampleEngine CXX)

find_package(mirrorc CONFIG REQUIRED)

add_library(Core core/Describe.cpp core/World.cpp)
target_include_directories(Core PUBLIC core)
target_compile_features(Core PUBLIC cxx_std_17)
mirrorc_reflect(Core EXPORT_MACRO CORE_API)

add_library(Game game/Health.cpp game/Level.cpp)
target_include_directories(Game PUBLIC game)
target_link_libraries(Game PUBLIC Core)
mirrorc_reflect(Game EXPORT_MACRO GAME_API)

add_executable(sample main.cpp network/Connection.cpp)
target_link_libraries(sample PRIVATE Game)

option(SAMPLE_INSPECTOR "Build the Dear ImGui inspector" OFF)
if(SAMPLE_INSPECTOR)
    add_subdirectory(inspector)
endif()

option(SAMPLE_CSHARP "Build the program that runs a C# behaviour; needs the .NET 10 SDK" OFF)
option(SAMPLE_LUAU "Build the program that runs a Luau behaviour; needs Luau" OFF)
if(SAMPLE_CSHARP OR SAMPLE_LUAU)
    add_subdirectory(scripting)
endif()
