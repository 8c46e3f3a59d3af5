// The macros that GENERATED_BODY() expands to. Every marked header includes this, so keep it small.
#pragma once

#include <mirrorc/config.h>
#include <mirrorc/confirm/assertion.h>
#include <mirrorc/confirm/layout.h>
#include <mirrorc/confirm/same_class.h>
#include <mirrorc/tracked.h>

namespace mirrorc {
struct Type;
}

// These three are global so that no name of the runtime hides a user's type in generated code.

/// The friend of every reflected class. Generated code lives in its specialisations.
template <class>
struct MirrorcAccess;

MIRRORC_QUIET_BEGIN

/// Declares the function that generated code defines for a reflected `T`. A linker that misses
/// `mirrorc_type_of(MirrorcKey<T>*)` is saying that `T` is not reflected, or its module not linked.
template <class T>
struct MirrorcKey {
    friend MIRRORC_DECLARE_EXPORT const mirrorc::Type* mirrorc_type_of(MirrorcKey*);
};

/// Declares the same function for a source that sees the definition of `T`. Generated code defines
/// it only for the layout that it sees itself, so a source that sees another layout does not link.
template <class T, decltype(sizeof(0)) Size, decltype(sizeof(0)) Alignment,
          mirrorc::detail::LayoutHash Layout>
struct MirrorcNotLinkedOrChangedByAMacro {
    friend MIRRORC_DECLARE_EXPORT const mirrorc::Type*
    mirrorc_type_of(MirrorcNotLinkedOrChangedByAMacro*);
};

namespace mirrorc::detail {

template <class T>
using SizedKey = MirrorcNotLinkedOrChangedByAMacro<T, sizeof(T), alignof(T), layout_of<T>(0)>;

// The first overload is the better match. It is not viable if `T` is incomplete.
#if !defined(MIRRORC_NO_BODY_CHECKS)
template <class T>
SizedKey<T>* best_key(int);
#endif
template <class T>
MirrorcKey<T>* best_key(long);

template <class T>
MIRRORC_HIDDEN const Type* linked_type() {
    return mirrorc_type_of(static_cast<decltype(detail::best_key<T>(0))>(nullptr));
}

/// An object as its most derived reflected class.
struct Real {
    const Type* type;
    const void* address;
};

// Instantiating `Bind<Tag, T*>` makes `Bound<Tag>` mean `T`. That names a class where its own name
// cannot be used: in a body that several classes share, or outside the class that it is private to.
template <class Tag>
struct Slot {
    friend auto mirrorc_bound(Slot);
};

template <class Tag, class Pointer>
struct Bind;

template <class Tag, class T>
struct Bind<Tag, T*> {
    using Class = T;
    friend auto mirrorc_bound(Slot<Tag>) { return Bind{}; }
};

template <class Tag>
using Bound = typename decltype(mirrorc_bound(Slot<Tag>{}))::Class;

} // namespace mirrorc::detail

MIRRORC_QUIET_END

// This declares all that the tables and the bindings need in a class. A template pack's body begins
// with it, and the engine remains free to define `StaticClass` and every other ordinary name.
#define MIRRORC_LINK(...)                                                                          \
    template <class>                                                                               \
    friend struct ::MirrorcAccess;                                                                 \
    MIRRORC_C_LINK(__VA_ARGS__)

// A struct inside `extern "C"` cannot befriend a template. It does not need to if all its members
// are public.
#define MIRRORC_C_LINK(...)                                                                        \
public:                                                                                            \
    using MirrorcSelf = __VA_ARGS__;

#define MIRRORC_NAMELESS_LINK()                                                                    \
    struct MirrorcTag;                                                                             \
    auto MirrorcBind() -> typename ::mirrorc::detail::Bind<MirrorcTag, decltype(this)>::Class*;    \
    MIRRORC_LINK(::mirrorc::detail::Bound<MirrorcTag>)

// A body confirms the enums that are declared above it, since they have no body of their own.
#if defined(MIRRORC_NO_BODY_CHECKS)
#define MIRRORC_CONFIRM_SAME_VALUE(name, enumerator, value)
#else
#define MIRRORC_CONFIRM_SAME_VALUE(name, enumerator, value)                                        \
    MIRRORC_CONFIRM_VALUE(name, enumerator, value);
#endif

#define MIRRORC_STATIC_TYPE()                                                                      \
    static const ::mirrorc::Type* StaticStruct() {                                                 \
        return ::mirrorc::detail::linked_type<MirrorcSelf>();                                      \
    }                                                                                              \
    static const ::mirrorc::Type* StaticClass() {                                                  \
        return StaticStruct();                                                                     \
    }

#define MIRRORC_BODY(...) MIRRORC_LINK(__VA_ARGS__) MIRRORC_STATIC_TYPE()
#define MIRRORC_C_BODY(...) MIRRORC_C_LINK(__VA_ARGS__) MIRRORC_STATIC_TYPE()
#define MIRRORC_NAMELESS_BODY() MIRRORC_NAMELESS_LINK() MIRRORC_STATIC_TYPE()

// No class template overrides `MirrorcRealClass`, so it answers for an instance that is not
// registered.
#define MIRRORC_REAL_TYPE()                                                                        \
    MIRRORC_OVERRIDE_BEGIN                                                                         \
    virtual ::mirrorc::detail::Real MirrorcReal() const {                                          \
        return {::mirrorc::detail::linked_type<MirrorcSelf>(), this};                              \
    }                                                                                              \
    virtual ::mirrorc::detail::Real MirrorcRealClass() const {                                     \
        return {::mirrorc::detail::linked_type<MirrorcSelf>(), this};                              \
    }                                                                                              \
    MIRRORC_QUIET_END
