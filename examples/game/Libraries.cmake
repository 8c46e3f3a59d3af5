# Finds the game's other libraries: EnTT, Dear ImGui, GLFW and Luau.

find_package(EnTT CONFIG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(
    GEMS_FONT DejaVuSans.ttf
    PATHS /usr/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
    DOC "The editor's font")

set(LUAU_DIR "" CACHE PATH "Luau's sources")
set(LUAU_LIBRARIES "" CACHE STRING "Luau's VM and compiler, if they are built already")
if(NOT EXISTS "${LUAU_DIR}/VM/include/lua.h")
    message(FATAL_ERROR "Set LUAU_DIR to a folder with Luau's sources.")
endif()

set(LUAU_SOURCES "")
set(LUAU_INCLUDES "")
foreach(part Ast Bytecode Common Compiler VM)
    file(GLOB part_sources "${LUAU_DIR}/${part}/src/*.cpp")
    list(APPEND LUAU_SOURCES ${part_sources})
    list(APPEND LUAU_INCLUDES "${LUAU_DIR}/${part}/include")
endforeach()

add_library(Luau INTERFACE)
target_include_directories(Luau SYSTEM INTERFACE ${LUAU_INCLUDES})
if(LUAU_LIBRARIES)
    target_link_libraries(Luau INTERFACE ${LUAU_LIBRARIES})
else()
    add_library(LuauBuilt STATIC ${LUAU_SOURCES})
    target_compile_features(LuauBuilt PRIVATE cxx_std_17)
    target_include_directories(LuauBuilt SYSTEM PRIVATE ${LUAU_INCLUDES})
    target_link_libraries(Luau INTERFACE LuauBuilt)
endif()
