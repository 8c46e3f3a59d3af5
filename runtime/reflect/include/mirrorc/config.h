// Macros that differ between compilers, and between static and shared builds.
#pragma once

// MIRRORC_DECLARE_EXPORT goes on the declaration of a function that generated code exports. On
// Windows a definition may not add `dllexport`, and a source that only calls it is not affected.
#if defined(_WIN32)
#define MIRRORC_EXPORT __declspec(dllexport)
#define MIRRORC_DECLARE_EXPORT __declspec(dllexport)
#define MIRRORC_HIDDEN
#define MIRRORC_WEAK inline
#else
#define MIRRORC_EXPORT __attribute__((visibility("default")))
#define MIRRORC_DECLARE_EXPORT
// GCC gives a visible inline variable a unique symbol, which keeps its library from unloading.
#define MIRRORC_HIDDEN __attribute__((visibility("hidden")))
#define MIRRORC_WEAK __attribute__((weak))
#endif

#if defined(__GNUC__) || defined(__clang__)
#define MIRRORC_LIKELY(...) __builtin_expect(static_cast<bool>(__VA_ARGS__), true)
#else
#define MIRRORC_LIKELY(...) (__VA_ARGS__)
#endif

// A fast path is worthwhile only if it is inlined, so that the caller's types become constants.
#if defined(__OPTIMIZE__)
#define MIRRORC_INLINE inline __attribute__((always_inline))
#else
#define MIRRORC_INLINE inline
#endif

// Outside Windows even a static runtime is visible, so that its copies share one registry.
#if !defined(_WIN32) || (defined(MIRRORC_RUNTIME_SHARED) && defined(MIRRORC_RUNTIME_BUILD))
#define MIRRORC_API MIRRORC_EXPORT
#elif defined(MIRRORC_RUNTIME_SHARED)
#define MIRRORC_API __declspec(dllimport)
#else
#define MIRRORC_API
#endif

// The runtime is built with its user's standard library, so its exported classes may have members
// from that library.
#if defined(_MSC_VER) && defined(MIRRORC_RUNTIME_SHARED)
#pragma warning(disable : 4251 4275)
#endif

// Reflection touches every member, deprecated or not, and cannot know which of them override.
// clang-format off
#if defined(__clang__)
#define MIRRORC_QUIET_BEGIN                                                                        \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wunknown-warning-option\"")                               \
    _Pragma("clang diagnostic ignored \"-Wdefaulted-function-deleted\"")                           \
    _Pragma("clang diagnostic ignored \"-Wdelete-non-virtual-dtor\"")                              \
    _Pragma("clang diagnostic ignored \"-Wdeprecated\"")                                           \
    _Pragma("clang diagnostic ignored \"-Wdeprecated-declarations\"")                              \
    _Pragma("clang diagnostic ignored \"-Winvalid-offsetof\"")                                     \
    _Pragma("clang diagnostic ignored \"-Wmissing-prototypes\"")
#define MIRRORC_OVERRIDE_BEGIN                                                                     \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wunknown-warning-option\"")                               \
    _Pragma("clang diagnostic ignored \"-Winconsistent-missing-override\"")                        \
    _Pragma("clang diagnostic ignored \"-Wsuggest-override\"")                                     \
    _Pragma("clang diagnostic ignored \"-Wunnecessary-virtual-specifier\"")
#define MIRRORC_OFFSETS_BEGIN                                                                      \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wdeprecated-declarations\"")                              \
    _Pragma("clang diagnostic ignored \"-Winvalid-offsetof\"")
#define MIRRORC_QUIET_END _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define MIRRORC_QUIET_BEGIN                                                                        \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wpragmas\"")                                                \
    _Pragma("GCC diagnostic ignored \"-Wattributes\"")                                             \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"")                                             \
    _Pragma("GCC diagnostic ignored \"-Wdangling-pointer\"")                                       \
    _Pragma("GCC diagnostic ignored \"-Wdelete-non-virtual-dtor\"")                                \
    _Pragma("GCC diagnostic ignored \"-Wdeprecated-copy\"")                                        \
    _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")                                \
    _Pragma("GCC diagnostic ignored \"-Wignored-attributes\"")                                     \
    _Pragma("GCC diagnostic ignored \"-Winit-list-lifetime\"")                                     \
    _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")                                       \
    _Pragma("GCC diagnostic ignored \"-Wmissing-declarations\"")                                   \
    _Pragma("GCC diagnostic ignored \"-Wnon-template-friend\"")                                    \
    _Pragma("GCC diagnostic ignored \"-Wvirtual-move-assign\"")
#define MIRRORC_OVERRIDE_BEGIN                                                                     \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wsuggest-override\"")
#define MIRRORC_OFFSETS_BEGIN                                                                      \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")                                \
    _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define MIRRORC_QUIET_END _Pragma("GCC diagnostic pop")
#else
#define MIRRORC_QUIET_BEGIN __pragma(warning(push)) __pragma(warning(disable : 4324 4996))
#define MIRRORC_OVERRIDE_BEGIN __pragma(warning(push))
#define MIRRORC_OFFSETS_BEGIN MIRRORC_QUIET_BEGIN
#define MIRRORC_QUIET_END __pragma(warning(pop))
#endif
// clang-format on
