// MIRRORC_GENERATED_BODY(), for an engine that gives its markers names of its own:
//
//     #define MY_BODY() MIRRORC_GENERATED_BODY()
#pragma once

#if defined(REFLECTION_PARSER)

#define MIRRORC_GENERATED_BODY(...)

#else

/// Declares a reflected class's generated members. It expands to the macro that the generated
/// header defines for this line, if there is one.
#define MIRRORC_GENERATED_BODY(...) MIRRORC_BODY_AT(CURRENT_FILE_ID, __LINE__)

#define MIRRORC_BODY_AT(file, line) MIRRORC_BODY_PASTE(file, line)
#define MIRRORC_BODY_PASTE(file, line) MIRRORC_BODY_PICK(file##_##line##_PROBE)(file##_##line)

// A probe that is defined expands to `~, MIRRORC_KNOWN_BODY`, which takes over the second place.
// The detour through MIRRORC_SECOND_OF is for the traditional preprocessor of MSVC.
#define MIRRORC_BODY_PICK(probe) MIRRORC_SECOND_OF((probe, MIRRORC_UNKNOWN_BODY, ~))
#define MIRRORC_SECOND_OF(arguments) MIRRORC_SECOND arguments
#define MIRRORC_SECOND(first, second, ...) second

#define MIRRORC_KNOWN_BODY(place) place##_GENERATED_BODY
#define MIRRORC_UNKNOWN_BODY(place)                                                                \
    static_assert(false, "GENERATED_BODY() is new or has moved: run `mirrorc generate` again, "    \
                         "and include this header's .generated.h last");

#endif
