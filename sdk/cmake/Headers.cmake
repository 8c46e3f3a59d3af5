# Which headers belong to a target. The facts of that target are variables here: see Facts.cmake.

# Makes the list in the variable `name` absolute, with no repeats and no trailing slashes.
function(_mirrorc_tidy_paths name)
    set(paths "")
    foreach(path IN LISTS ${name})
        if(NOT path STREQUAL "")
            get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${SOURCE_DIR}")
            list(APPEND paths "${path}")
        endif()
    endforeach()
    list(REMOVE_DUPLICATES paths)
    set(${name} "${paths}" PARENT_SCOPE)
endfunction()

# Keeps in the list `name` the paths that lie in one of `roots` (INCLUDE), or in none (EXCLUDE).
function(_mirrorc_filter_below name mode roots)
    list(TRANSFORM roots REPLACE "[][().*+?^$|]" "\\\\\\0")
    list(JOIN roots "|" pattern)
    list(FILTER ${name} ${mode} REGEX "^(${pattern})(/|$)")
    set(${name} "${${name}}" PARENT_SCOPE)
endfunction()

# A target has the headers that it lists, and those below the folders of its sources and its own
# include folders, as far as these lie within the folder that defines it.
function(_mirrorc_find_headers listed searched excluded)
    set(headers "")
    foreach(source IN LISTS OWN_SOURCES FILE_SET_HEADERS)
        # As in CMake, a relative path that is not in the source folder is one in the build folder.
        if(source AND NOT IS_ABSOLUTE "${source}" AND NOT EXISTS "${SOURCE_DIR}/${source}")
            set(source "${BINARY_DIR}/${source}")
        endif()
        list(APPEND headers "${source}")
    endforeach()
    _mirrorc_tidy_paths(headers)
    list(TRANSFORM headers REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
    list(FILTER headers INCLUDE REGEX "\\.(h|hh|hpp|hxx|h\\+\\+|H|bro)$")

    # A build in the source folder, say, is foreign but cannot be left out.
    set(foreign "${OUTPUT_DIR}")
    foreach(folder IN LISTS FOREIGN_DIRS system_dirs)
        cmake_path(IS_PREFIX folder "${SOURCE_DIR}" holds_target)
        if(NOT holds_target)
            list(APPEND foreign "${folder}")
        endif()
    endforeach()
    list(APPEND folders ${OWN_INCLUDE_DIRECTORIES})
    _mirrorc_tidy_paths(folders)
    _mirrorc_filter_below(folders INCLUDE "${SOURCE_DIR}")
    _mirrorc_filter_below(folders EXCLUDE "${foreign}")

    set(${listed} "${headers}" PARENT_SCOPE)
    set(${searched} "${folders}" PARENT_SCOPE)
    set(${excluded} "${foreign};${MIRRORC_EXCLUDE}" PARENT_SCOPE)
endfunction()
