find_program(DOTNET dotnet HINTS ENV DOTNET_ROOT DOC "The .NET 10 SDK's command" REQUIRED)
get_filename_component(SDK_DIR "${DOTNET}" REALPATH)
cmake_path(GET SDK_DIR PARENT_PATH SDK_DIR)
set(DOTNET_DIR "${SDK_DIR}" CACHE PATH "The .NET that the program hosts, for its own system")
file(GLOB HOST_PACKS "${DOTNET_DIR}/packs/Microsoft.NETCore.App.Host.*/10.*/runtimes/*/native")
find_path(NETHOST_INCLUDE_DIR nethost.h HINTS ${HOST_PACKS} REQUIRED)

get_target_property(PROPS Scripting MIRRORC_CSHARP_PROPS)
set(MANAGED_DIR "${CMAKE_CURRENT_BINARY_DIR}/managed")
# MSBuild knows best what is out of date, so it is asked in every build.
add_custom_target(
    Scripts
    COMMAND "${DOTNET}" build "${CMAKE_CURRENT_SOURCE_DIR}/Scripts" --configuration Release
            --artifacts-path dotnet --output "${MANAGED_DIR}" --disable-build-servers
            --verbosity quiet "-p:MirrorcProps=${PROPS}"
    COMMENT "Building the C#"
    VERBATIM)
add_dependencies(Scripts mirrorc_generate)

add_executable(sample_csharp DotNet.cpp main.cpp)
target_compile_definitions(sample_csharp PRIVATE DOTNET_DIR="${DOTNET_DIR}"
                                                 MANAGED_DIR="${MANAGED_DIR}")
target_include_directories(sample_csharp SYSTEM PRIVATE "${NETHOST_INCLUDE_DIR}")
target_link_libraries(sample_csharp PRIVATE Scripting ${CMAKE_DL_LIBS})
add_dependencies(sample_csharp Scripts)

if(WIN32)
    # The static library suits only one of MSVC's runtime libraries, and the DLL suits all.
    target_link_libraries(sample_csharp PRIVATE "${NETHOST_INCLUDE_DIR}/nethost.lib")
    add_custom_command(
        TARGET sample_csharp POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${NETHOST_INCLUDE_DIR}/nethost.dll"
                "$<TARGET_FILE_DIR:sample_csharp>"
        COMMENT ""
        VERBATIM)
else()
    target_compile_definitions(sample_csharp PRIVATE NETHOST_USE_AS_STATIC)
    target_link_libraries(sample_csharp PRIVATE "${NETHOST_INCLUDE_DIR}/libnethost.a")
endif()
