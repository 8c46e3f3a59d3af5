add_executable(sample_luau main.cpp)
target_compile_definitions(sample_luau PRIVATE SCRIPT_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sample_luau PRIVATE Scripting)
