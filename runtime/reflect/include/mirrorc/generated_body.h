// Defines MIRRORC_GENERATED_BODY() and no other marker. Include it in place of markers.h if your
// engine has its own names for the markers:
//
//     #define MY_BODY() MIRRORC_GENERATED_BODY()
#pragma once

#if defined(REFLECTION_PARSER)

#define MIRRORC_GENERATED_BODY(...)

#else

/// Declares a reflected class's generated members, and checks that all sources agree on the class.
///
/// The linker compares the class's size and alignment, and each property's offset, size and whether
/// it is a floating-point number. The compiler checks the public enums above the class in its
/// header. Each class adds an empty function that `--gc-sections` removes, and each type exports
/// one more function.
///
/// **A source that sees a different class is not caught** if:
///
/// - only bit-fields or unmarked members trade places, or the class is a template or an alias that
///   keeps its size. GCC's `-flto` reports these with `-Wodr`.
/// - the source only makes a `Ref` to a class that has no `GENERATED_BODY()`. A call of `type_of`
///   would compare it.
/// - the source uses no reflection on the class, and one of the following is true:
///   - The module is in another shared library, and all sources of the source's own library agree.
///   - You build with `cl.exe`, or for an Apple system.
///   - The class is a template or an alias.
///   - Its `GENERATED_BODY()` has the same line number as one in another header of the same name.
///
/// **A source that gives an enumerator another value is not caught** if:
///
/// - no reflected class follows the enum in its header, or the enum has over 1,000 enumerators.
/// - the enumerator comes from an included file, or from an `#if` branch that ends before that
///   class.
/// - its name could be a macro at that class, as X11's `None` can. mirrorc assumes so if the header
///   defines or undefines the name, or has an `#include`, a `push_macro` or a `pop_macro` in
///   between.
///
/// **Define `MIRRORC_NO_BODY_CHECKS`** to skip both checks in a source. If you define it for a
/// module's generated sources, define it for every source that uses the module. The other checks in
/// generated sources remain. You may need it if:
///
/// - a program uses no reflection, and includes marked headers with different macros;
/// - your toolchain rejects the check's line of inline assembly;
/// - MinGW's linker prints a harmless warning about that line under `-flto`.
#define MIRRORC_GENERATED_BODY(...) MIRRORC_BODY_AT(CURRENT_FILE_ID, __LINE__)

#define MIRRORC_BODY_AT(file, line) MIRRORC_BODY_PASTE(file, line)
#define MIRRORC_BODY_PASTE(file, line) MIRRORC_BODY_PICK(file##_##line##_PROBE)(file##_##line)

// The generated header defines a probe macro for each line that has a body. A defined probe expands
// to `~, MIRRORC_KNOWN_BODY`, which then becomes the second argument. MSVC's traditional
// preprocessor needs the extra expansion in MIRRORC_SECOND_OF.
#define MIRRORC_BODY_PICK(probe) MIRRORC_SECOND_OF((probe, MIRRORC_UNKNOWN_BODY, ~))
#define MIRRORC_SECOND_OF(arguments) MIRRORC_SECOND arguments
#define MIRRORC_SECOND(first, second, ...) second

#define MIRRORC_KNOWN_BODY(place) place##_GENERATED_BODY
#define MIRRORC_UNKNOWN_BODY(place)                                                                \
    static_assert(false, "GENERATED_BODY() is new or has moved: run `mirrorc generate` again, "    \
                         "and include this header's .generated.h last");

#endif
