// Godot's own types in C++, and the base of the classes that `mirrorc godot-api` writes.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/gd/calls.h>
#include <mirrorc/gd/listeners.h>

namespace mirrorc::gd {

/// A handle to an object of one of Godot's classes. Like any `bridge::Object` it tests false once
/// the object is freed, and it keeps a `RefCounted` alive. It has the methods of its class only if
/// the project names that class or one derived from it.
///
/// `Lazy` is always `void`. It keeps the compiler from compiling the methods that are not used.
template <class ClassTag, class Lazy = void>
struct Class : Class<typename ClassTag::Parent, Lazy> {
    /// The facts about the class.
    using Tag = ClassTag;
};

template <class Lazy>
struct Class<void, Lazy> : detail::Instance {};

namespace detail {

bool is_class(const bridge::Object& object, const char* name);
/// As `is_class`, but it logs why not.
bool require_class(const bridge::Object& object, const char* name);
bridge::Object instantiate(const char* name);
void find_singleton(const char* name, bridge::Object& own, std::atomic<bool>& is_found);
void add_class(std::uint64_t type, const char* name);

template <class T>
T unchecked(bridge::Object object) {
    T typed;
    static_cast<bridge::Object&>(typed) = std::move(object);
    return typed;
}

template <class... Handles>
struct Classes;

template <class... Tags>
struct Classes<Class<Tags>...> {
    Classes() {
        const std::uint64_t types[] = {cpp_id<Class<Tags>>...};
        const char* const names[] = {Tags::name...};
        for (std::size_t at = 0; at < sizeof...(Tags); ++at)
            add_class(types[at], names[at]);
    }
};

} // namespace detail

/// The object as a `T`, or a null handle if it is none. This is GDScript's `as`.
template <class T>
T cast(const bridge::Object& object) {
    return detail::is_class(object, T::Tag::name) ? detail::unchecked<T>(object) : T();
}

/// Godot's side of a C++ object, as in `self<Node2D>(this).rotate(1)`. Keep it in a member if it is
/// used often, but not in a `RefCounted`, which would then keep itself alive.
template <class T>
T self(const void* object) {
    const bridge::Object own = bridge::self(object);
    return detail::require_class(own, T::Tag::name) ? detail::unchecked<T>(own) : T();
}

/// A new object. Godot frees a node with its parent, and a `RefCounted` with its last handle.
template <class T>
T create() {
    static_assert(T::Tag::can_create, "this class of Godot's is abstract");
    return detail::unchecked<T>(detail::instantiate(T::Tag::name));
}

/// The one object of a class such as `Input`.
template <class T>
const T& singleton() {
    static_assert(T::Tag::is_singleton, "this class of Godot's is no singleton");
    static T own;
    static std::atomic<bool> is_found{false};
    // It is asked for again until Godot has it, since the editor makes some of them late.
    if (!is_found.load(std::memory_order_acquire))
        detail::find_singleton(T::Tag::name, own, is_found);
    return own;
}

} // namespace mirrorc::gd

template <class Tag>
struct mirrorc::Adaptor<mirrorc::gd::Class<Tag>> : mirrorc::Adaptor<mirrorc::bridge::Object> {};

#include <mirrorc/detail/restore_macros.h>
