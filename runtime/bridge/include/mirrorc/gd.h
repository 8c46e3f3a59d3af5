// Typed calls into Godot. The generated `godot_classes.h` includes this header.
//
// Godot's global functions cannot be called, even by name. Use these instead:
//
// - For `randf` and `randi_range`, use a `gd::RandomNumberGenerator` or the standard library.
// - For `lerp` and `clamp`, use arithmetic and `std::clamp`.
// - For `load`, use `gd::singleton<gd::ResourceLoader>()`.
// - For `print`, use `mirrorc::bridge::log`.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/gd/calls.h>
#include <mirrorc/gd/listeners.h>

namespace mirrorc::gd {

/// A typed handle to one of Godot's objects. `godot_classes.h` gives each a name, such as
/// `gd::Timer`, and calls Godot's `Object` `gd::GodotObject`. Like any `bridge::Object`, a handle
/// tests false once its object is freed, and it keeps a `RefCounted` alive.
///
/// A handle has the methods, enums and signals of its class if `GODOT_CLASSES` names that class or
/// one derived from it. A class that those methods only mention gets a handle without methods of
/// its own. The compiler checks names and argument types, with two exceptions:
///
/// - The few methods that take a pointer have no typed call.
/// - The arguments of a variadic method are not checked. That includes the signal's name in
///   `emit_signal`.
///
/// Each signal has an `on_` method, which works like `bridge::Object::connect`. It takes the name
/// of a `FUNCTION`, as in `timer.on_timeout(this, "OnTimeout")`, or a lambda. The lambda does not
/// compile if it takes too many arguments, or mixes up numbers, text, objects and vectors. Other
/// mismatches, such as an object of the wrong class, are logged when the signal is emitted.
///
/// `Lazy` is always `void`. It keeps the compiler from compiling methods that are not used.
template <class ClassTag, class Lazy = void>
struct Class : Class<typename ClassTag::Parent, Lazy> {
    /// A struct that describes the class, with its name and its parent.
    using Tag = ClassTag;
};

template <class Lazy>
struct Class<void, Lazy> : detail::Instance {};

namespace detail {

bool is_class(const bridge::Object& object, const char* name);
/// Works like `is_class`, but logs an error if the object has another class.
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

/// Returns the object as a `T`, or a null handle if it has another class. This is GDScript's `as`.
template <class T>
T cast(const bridge::Object& object) {
    return detail::is_class(object, T::Tag::name) ? detail::unchecked<T>(object) : T();
}

/// Returns Godot's object for a C++ object, as in `self<Node2D>(this).rotate(1)`. Store it in a
/// member if you use it often, but not in a `RefCounted`, which would then keep itself alive.
template <class T>
T self(const void* object) {
    const bridge::Object own = bridge::self(object);
    return detail::require_class(own, T::Tag::name) ? detail::unchecked<T>(own) : T();
}

/// Creates an object. Godot frees a node with its parent, and a `RefCounted` with its last handle.
template <class T>
T create() {
    static_assert(T::Tag::can_create, "this class of Godot's is abstract");
    return detail::unchecked<T>(detail::instantiate(T::Tag::name));
}

/// Returns the singleton of a class such as `Input`.
template <class T>
const T& singleton() {
    static_assert(T::Tag::is_singleton, "this class of Godot's is no singleton");
    static T own;
    static std::atomic<bool> is_found{false};
    // The lookup is repeated until it succeeds, since the editor creates some singletons late.
    if (!is_found.load(std::memory_order_acquire))
        detail::find_singleton(T::Tag::name, own, is_found);
    return own;
}

} // namespace mirrorc::gd

template <class Tag>
struct mirrorc::Adaptor<mirrorc::gd::Class<Tag>> : mirrorc::Adaptor<mirrorc::bridge::Object> {};

#include <mirrorc/detail/restore_macros.h>
