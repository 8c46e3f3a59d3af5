// Has the linker confirm that all sources of one program or library give a class one size and
// alignment. It needs no other object file, so a source may include a marked header without
// linking its module.
//
// Each source that sees the class emits an empty function, which nothing calls. The function is an
// instance of a template, named after the size and the alignment, and it holds a label that is
// named after the class alone. The linker keeps one copy of each instance. So where all sources
// agree the label is defined once, and where two disagree it is defined twice, which is an error.
#pragma once

#include <mirrorc/config.h>

#if defined(MIRRORC_NO_BODY_CHECKS)
// The project has turned the check off.
#elif defined(__ELF__)
#define MIRRORC_DEFINE_LABEL(label) ".globl " label "\n.hidden " label "\n" label ":"
#elif defined(_WIN32) && (defined(__GNUC__) || defined(__clang__))
#define MIRRORC_DEFINE_LABEL(label) ".globl " label "\n" label ":"
#endif

#if defined(MIRRORC_DEFINE_LABEL)

// `symbol` is an identifier that names the class. The function lies outside the class, since a
// member would have each source emit the debugging information of the class and all that it holds.
#define MIRRORC_DECLARE_SAME_CLASS(symbol)                                                         \
    template <decltype(sizeof(0)) Size, decltype(sizeof(0)) Alignment>                             \
    __attribute__((used)) MIRRORC_HIDDEN void mirrorc_size_of_##symbol() {                         \
        __asm__(MIRRORC_DEFINE_LABEL(                                                              \
            "mirrorc_" #symbol "_differs_between_sources_by_a_macro_or_a_precompiled_header"));    \
    }

#define MIRRORC_CONFIRM_SAME_CLASS(symbol)                                                         \
    static void MirrorcConfirmSize() {                                                             \
        static_cast<void>(&::mirrorc_size_of_##symbol<sizeof(MirrorcSelf), alignof(MirrorcSelf)>); \
    }

#else

// MSVC has no inline assembly, and Apple's linker would keep a label apart from its function.
#define MIRRORC_DECLARE_SAME_CLASS(symbol)
#define MIRRORC_CONFIRM_SAME_CLASS(symbol)

#endif
