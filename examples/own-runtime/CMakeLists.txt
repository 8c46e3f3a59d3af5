cmake_minimum_required(VERSION 3.21)
project(Ember CXX)

find_package(mirrorc CONFIG REQUIRED)

option(SAMPLE_CSHARP "Build the C# program; needs the .NET 10 SDK" OFF)
option(SAMPLE_LUAU "Build the program that runs a Luau script; needs Luau" OFF)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_library(Ember STATIC ember/Object.cpp)
target_include_directories(Ember PUBLIC ember)
target_compile_features(Ember PUBLIC cxx_std_20)

add_library(Arena SHARED arena/Fighters.cpp)
target_include_directories(Arena PUBLIC arena)
target_link_libraries(Arena PUBLIC Ember)

set(LANGUAGES "")
if(SAMPLE_CSHARP)
    list(APPEND LANGUAGES CSHARP)
endif()
if(SAMPLE_LUAU)
    if(NOT LUAU_INCLUDE_DIRS OR NOT LUAU_LIBRARIES)
        message(FATAL_ERROR "Set LUAU_INCLUDE_DIRS and LUAU_LIBRARIES to Luau's VM and compiler.")
    endif()
    target_include_directories(Arena SYSTEM PRIVATE ${LUAU_INCLUDE_DIRS})
    target_link_libraries(Arena PRIVATE ${LUAU_LIBRARIES})
    target_sources(Arena PRIVATE luau/Run.cpp)
    list(APPEND LANGUAGES LUAU)
endif()

# Only the bindings stand on mirrorc's runtime.
if(NOT LANGUAGES)
    set(RUNTIME NO_RUNTIME)
endif()
mirrorc_reflect(Ember CONFIG mirrorc.toml ${RUNTIME})
mirrorc_reflect(Arena ${LANGUAGES} ${RUNTIME})

add_executable(duel main.cpp)
target_link_libraries(duel PRIVATE Arena)

if(SAMPLE_LUAU)
    add_executable(duel_luau luau/main.cpp)
    target_link_libraries(duel_luau PRIVATE Arena)
endif()

if(SAMPLE_CSHARP)
    find_program(DOTNET dotnet HINTS ENV DOTNET_ROOT DOC "The .NET 10 SDK's command" REQUIRED)
    get_target_property(PROPS Arena MIRRORC_CSHARP_PROPS)
    # Beside the library, where the bindings look for it.
    add_custom_target(
        duel_csharp ALL
        COMMAND "${DOTNET}" build "${CMAKE_CURRENT_SOURCE_DIR}/csharp" --configuration Release
                --artifacts-path dotnet --output "$<TARGET_FILE_DIR:Arena>" --disable-build-servers
                --verbosity quiet "-p:MirrorcProps=${PROPS}"
        COMMENT "Building the C#"
        VERBATIM)
    add_dependencies(duel_csharp Arena)
endif()
