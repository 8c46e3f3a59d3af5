add_library(Scripting STATIC Stage.cpp)
target_include_directories(Scripting PUBLIC .)
target_link_libraries(Scripting PUBLIC Game)

set(LANGUAGES "")
if(SAMPLE_CSHARP)
    list(APPEND LANGUAGES CSHARP)
endif()
mirrorc_reflect(Scripting SHARDS 1 ${LANGUAGES})

if(SAMPLE_CSHARP)
    add_subdirectory(csharp)
endif()
