// The assertion that reports a disagreement between mirrorc's parse and the compiler. Every marked
// header includes this, so it includes nothing.
#pragma once

// `fact` is a string literal, such as "the type of FDoor::Angle".
#define MIRRORC_CONFIRM(fact, ...)                                                                 \
    static_assert(__VA_ARGS__,                                                                     \
                  "mirrorc and the compiler disagree on " fact ". Likely causes: a macro or a "    \
                  "name from another header, a precompiled header, a test of the compiler such "   \
                  "as __clang__, or generated code that is out of date")

// The casts let one comparison serve signed and unsigned enums of every width.
#define MIRRORC_CONFIRM_VALUE(name, enumerator, value)                                             \
    MIRRORC_CONFIRM("the value of " name, static_cast<unsigned long long>(enumerator) ==           \
                                              static_cast<unsigned long long>(value))
