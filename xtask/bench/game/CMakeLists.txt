cmake_minimum_required(VERSION 3.21)
project(GameBench CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(mirrorc CONFIG REQUIRED)

add_library(Game MODULE src/Unit.h)
if(MIRRORC_GODOT)
    target_sources(Game PRIVATE src/Caller.cpp src/Caller.h)
    target_link_libraries(Game PRIVATE ByHand)
    set(TYPED GODOT_CLASSES Node2D)
endif()
mirrorc_reflect(Game GODOT GODOT_DIR project/bin SHARDS 1 ${TYPED})

add_executable(Reload reload.cpp)
target_link_libraries(Reload PRIVATE mirrorc::loader)

add_library(ByHand SHARED by_hand.cpp)
target_include_directories(ByHand PUBLIC "${mirrorc_DIR}/godot")
set_target_properties(ByHand PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_SOURCE_DIR}/project/bin")
