// Makes the linker confirm that all sources of one program or library see the same layout of a
// class. The check needs no other object file, so a source may include a marked header without
// linking its module.
//
// Each source that sees the class emits an empty function, which nothing calls. The function is a
// template instance whose name includes the layout, and it contains a label that is named after the
// class alone. The linker keeps one copy of each instance. So if all sources agree the label is
// defined once, and if two disagree it is defined twice, which is an error.
#pragma once

#include <mirrorc/config.h>
#include <mirrorc/confirm/layout.h>

#if defined(MIRRORC_NO_BODY_CHECKS)
// The project has turned the check off.
#elif defined(__ELF__)
#define MIRRORC_DEFINE_LABEL(label) ".globl " label "\n.hidden " label "\n" label ":"
#elif defined(_WIN32) && (defined(__GNUC__) || defined(__clang__))
#define MIRRORC_DEFINE_LABEL(label) ".globl " label "\n" label ":"
#endif

#if defined(MIRRORC_DEFINE_LABEL)

// Optimising the empty function, or emitting debug information for it, would only waste compile
// time. Under link-time optimisation GCC would merge two instances, since their code is the same.
#if defined(__clang__)
#define MIRRORC_BARE_FUNCTION __attribute__((used, optnone, nodebug))
#else
#define MIRRORC_BARE_FUNCTION                                                                      \
    __attribute__((used, no_icf, optimize("O0"), patchable_function_entry(0)))
#endif

// `symbol` is an identifier that names the class. The function is outside the class, since a member
// would make each source emit the debug information of the class and of all its members.
#define MIRRORC_DECLARE_SAME_CLASS(symbol)                                                         \
    template <decltype(sizeof(0)) Size, decltype(sizeof(0)) Alignment,                             \
              ::mirrorc::detail::LayoutHash Layout>                                                \
    MIRRORC_BARE_FUNCTION MIRRORC_HIDDEN void mirrorc_layout_of_##symbol() {                       \
        __asm__(MIRRORC_DEFINE_LABEL(                                                              \
            "mirrorc_" #symbol "_differs_between_sources_by_a_macro_or_a_precompiled_header"));    \
    }

#define MIRRORC_CONFIRM_SAME_CLASS(symbol)                                                         \
    static void MirrorcConfirmLayout() {                                                           \
        static_cast<void>(&::mirrorc_layout_of_##symbol<sizeof(MirrorcSelf), alignof(MirrorcSelf), \
                                                        MirrorcLayout()>);                         \
    }

#else

// MSVC has no inline assembly, and Apple's linker would keep a label apart from its function.
#define MIRRORC_DECLARE_SAME_CLASS(symbol)
#define MIRRORC_CONFIRM_SAME_CLASS(symbol)

#endif
