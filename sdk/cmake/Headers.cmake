# Decides which headers belong to a target. The functions read that target's facts as variables; see
# Facts.cmake.

# Makes the list in the variable `name` absolute, with no repeats and no trailing slashes.
function(_mirrorc_normalize_paths name)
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

# Filters the list `name`, keeping the paths that are in one of `roots` (INCLUDE) or in none
# (EXCLUDE).
function(_mirrorc_filter_below name mode roots)
    list(TRANSFORM roots REPLACE "[][().*+?^$|]" "\\\\\\0")
    list(JOIN roots "|" pattern)
    list(FILTER ${name} ${mode} REGEX "^(${pattern})(/|$)")
    set(${name} "${${name}}" PARENT_SCOPE)
endfunction()

# A target has the headers that it lists. It also has those below its source and include folders, if
# these folders are inside the one that defines the target.
function(_mirrorc_find_headers listed searched excluded)
    set(headers "")
    foreach(source IN LISTS OWN_SOURCES FILE_SET_HEADERS)
        # As in CMake, a relative path that is not in the source folder is one in the build folder.
        if(source AND NOT IS_ABSOLUTE "${source}" AND NOT EXISTS "${SOURCE_DIR}/${source}")
            set(source "${BINARY_DIR}/${source}")
        endif()
        list(APPEND headers "${source}")
    endforeach()
    _mirrorc_normalize_paths(headers)
    list(TRANSFORM headers REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
    list(FILTER headers INCLUDE REGEX "\\.(h|hh|hpp|hxx|h\\+\\+|H|bro)$")

    # A folder that contains the target cannot be skipped. An in-source build folder is one example.
    set(skipped "${OUTPUT_DIR}")
    foreach(folder IN LISTS SKIPPED_DIRS system_dirs)
        cmake_path(IS_PREFIX folder "${SOURCE_DIR}" contains_target)
        if(NOT contains_target)
            list(APPEND skipped "${folder}")
        endif()
    endforeach()
    list(APPEND folders ${OWN_INCLUDE_DIRECTORIES})
    _mirrorc_normalize_paths(folders)
    _mirrorc_filter_below(folders INCLUDE "${SOURCE_DIR}")
    _mirrorc_filter_below(folders EXCLUDE "${skipped}")

    set(${listed} "${headers}" PARENT_SCOPE)
    set(${searched} "${folders}" PARENT_SCOPE)
    set(${excluded} "${skipped};${MIRRORC_EXCLUDE}" PARENT_SCOPE)
endfunction()
