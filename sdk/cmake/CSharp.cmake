# mirrorc_csharp_scripts(<target> <folder or .csproj> [NAME <name>] [OUTPUT_DIR <folder>])
#
# Builds C# scripts against the project's bindings, and compiles the .NET host into <target>.
#
# <target>    The C++ target that includes <mirrorc/dotnet.h>. It gets the macro
#             MIRRORC_CSHARP_SCRIPTS, which is the path of the scripts' assembly.
# <folder>    A folder of .cs files, for which <name>/Scripts/Scripts.csproj is written in the build
#             folder. An IDE can open and build that project.
# <.csproj>   Your own project. It must import $(MirrorcScriptsProps), which is <name>/Scripts.props
#             in the build folder.
# NAME        The name of the assembly, and of the target that rebuilds only the scripts. The
#             default is Scripts.
# OUTPUT_DIR  Where the assemblies go. The default is <name>/bin in the build folder.
#
# The cache variable MIRRORC_DOTNET_ROOT names a .NET on which the program may run the scripts. It
# defaults to the SDK that builds them.

function(mirrorc_csharp_scripts target scripts)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAME;OUTPUT_DIR" "")
    set(call "mirrorc_csharp_scripts(${target})")
    _mirrorc_check_arguments("${call}")
    cmake_path(ABSOLUTE_PATH scripts NORMALIZE)
    get_property(backends GLOBAL PROPERTY MIRRORC_BACKENDS)
    if(NOT TARGET ${target})
        message(FATAL_ERROR "${call}: there is no such target.")
    elseif(NOT csharp IN_LIST backends)
        message(FATAL_ERROR "${call}: call mirrorc_reflect(<target> CSHARP) first.")
    elseif(NOT EXISTS "${scripts}")
        message(FATAL_ERROR "${call}: ${scripts} does not exist.")
    elseif(NOT IS_DIRECTORY "${scripts}" AND NOT scripts MATCHES "\\.csproj$")
        message(FATAL_ERROR "${call}: ${scripts} is neither a folder nor a .csproj file.")
    endif()
    find_program(MIRRORC_DOTNET dotnet HINTS ENV DOTNET_ROOT DOC "The .NET 10 SDK's command")
    if(NOT MIRRORC_DOTNET)
        message(FATAL_ERROR "${call}: there is no `dotnet` in DOTNET_ROOT or on the path. "
                            "Install the .NET 10 SDK, or set MIRRORC_DOTNET.")
    endif()

    set(name Scripts)
    if(DEFINED arg_NAME)
        set(name ${arg_NAME})
    endif()
    set(work "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_configurations)
        string(APPEND work "/$<CONFIG>")
    endif()
    set(output "${work}/bin")
    if(DEFINED arg_OUTPUT_DIR)
        cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                   NORMALIZE OUTPUT_VARIABLE output)
    endif()

    _mirrorc_write_csharp_projects("${work}" ${name} "${scripts}" "${output}" project)
    # MSBuild runs in every build, because only it knows what is out of date.
    add_custom_target(
        ${name}
        COMMAND "${MIRRORC_DOTNET}" build "${project}" --disable-build-servers --nologo
                --verbosity quiet "-p:MirrorcScriptsProps=${work}/Scripts.props"
        COMMENT "Building the C# of ${name}"
        VERBATIM)
    add_dependencies(${name} mirrorc_generate)
    add_dependencies(${target} ${name})
    _mirrorc_add_dotnet_host(${target})
    set(definition "MIRRORC_CSHARP_SCRIPTS=\"${output}/${name}.dll\"")
    target_compile_definitions(${target} PUBLIC "$<BUILD_INTERFACE:${definition}>")
endfunction()

function(_mirrorc_add_dotnet_host target)
    get_target_property(sdk mirrorc_runtime MIRRORC_SDK)
    get_filename_component(root "${MIRRORC_DOTNET}" REALPATH)
    cmake_path(GET root PARENT_PATH root)
    set(MIRRORC_DOTNET_ROOT "${root}" CACHE PATH "A .NET that the program may run the scripts on")
    set(definition "MIRRORC_DOTNET_ROOT=\"${MIRRORC_DOTNET_ROOT}\"")
    # A reload converts the fields of script objects with the code that loads saves.
    _mirrorc_add_runtime_source(src/archive.cpp)
    _mirrorc_add_sdk_source(${target} dotnet/dotnet.cpp)
    set_source_files_properties("${sdk}/dotnet/dotnet.cpp" TARGET_DIRECTORY ${target}
                                PROPERTIES COMPILE_DEFINITIONS "${definition}")
    # target_link_libraries() would force the project to use either its plain or its keyword form.
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
        set_property(TARGET ${target} APPEND PROPERTY ${property} mirrorc::runtime ${CMAKE_DL_LIBS})
    endforeach()
endfunction()

# Writes a project for the bindings, and one for the scripts unless they have their own. The
# projects contain every path that they need, so an IDE can open and build them.
function(_mirrorc_write_csharp_projects work name scripts output result)
    set(${result} "${scripts}" PARENT_SCOPE)
    get_property(generated GLOBAL PROPERTY MIRRORC_OUTPUT_DIR)
    set(files Bindings/Bindings.csproj Bindings/Bindings.runtimeconfig.json Scripts.props)
    cmake_path(GET scripts PARENT_PATH folder)
    if(IS_DIRECTORY "${scripts}")
        set(folder "${scripts}")
        list(APPEND files Scripts/Scripts.csproj)
        set(${result} "${work}/Scripts/Scripts.csproj" PARENT_SCOPE)
    endif()
    foreach(path generated folder output)
        _mirrorc_escape_for_msbuild(${path})
    endforeach()
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME template)
        file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/csharp/${template}.in" text)
        string(CONFIGURE "${text}" text @ONLY)
        # cmake-lint: disable=E1126
        file(GENERATE OUTPUT "${work}/${file}" CONTENT "${text}")
    endforeach()
endfunction()

function(_mirrorc_escape_for_msbuild variable)
    set(text "${${variable}}")
    string(REPLACE "%" "%25" text "${text}")
    string(REPLACE "'" "%27" text "${text}")
    string(REPLACE "@" "%40" text "${text}")
    string(REPLACE "$(" "%24(" text "${text}")
    string(REPLACE "&" "&amp;" text "${text}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()
