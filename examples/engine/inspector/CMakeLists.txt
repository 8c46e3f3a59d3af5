find_package(glfw3 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(
    INSPECTOR_FONT DejaVuSans.ttf
    PATHS /usr/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
    DOC "The inspector's font" REQUIRED)

add_library(Inspector STATIC Demo.cpp Editor.cpp LevelFile.cpp)
target_compile_features(Inspector PUBLIC cxx_std_20)
target_include_directories(Inspector PUBLIC .)
target_link_libraries(Inspector PUBLIC Game PkgConfig::imgui PRIVATE mirrorc::inspector)
mirrorc_reflect(Inspector)

add_executable(sample_inspector main.cpp)
target_compile_definitions(sample_inspector PRIVATE INSPECTOR_FONT="${INSPECTOR_FONT}")
target_link_libraries(sample_inspector PRIVATE Inspector glfw ${CMAKE_DL_LIBS})
