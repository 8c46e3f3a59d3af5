// Godot's names, packed arrays, callables and variants. Each converts to the Godot type of the same
// name. All of them are copied when they are passed.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge.h>
#include <mirrorc/gd/interface.h>
#include <mirrorc/gd/math.h>

namespace mirrorc::gd {

using bridge::Answer;
using bridge::Connection;

/// The path to a node, such as `"Body/Sprite"`.
class NodePath {
public:
    NodePath() = default;
    /// Makes a path from null-terminated UTF-8 text.
    NodePath(const char* text) : text_(text) {}
    /// Makes a path from UTF-8 text.
    NodePath(std::string text) : text_(std::move(text)) {}

    /// The path in UTF-8.
    const std::string& text() const { return text_; }
    friend bool operator==(const NodePath& a, const NodePath& b) { return a.text_ == b.text_; }
    friend bool operator!=(const NodePath& a, const NodePath& b) { return a.text_ != b.text_; }

private:
    std::string text_;
};

/// A name that Godot compares quickly. It is interned when a typed call first passes it, so store a
/// name that you use often in a variable.
class StringName {
public:
    StringName() = default;
    /// Makes a name from null-terminated UTF-8 text.
    StringName(const char* text) : text_(text) {}
    /// Makes a name from UTF-8 text.
    StringName(std::string text) : text_(std::move(text)) {}
    /// Copies the text. The copy is interned again when a typed call first passes it.
    StringName(const StringName& other) : text_(other.text_) {}
    /// Replaces the name.
    StringName& operator=(StringName other) noexcept {
        text_.swap(other.text_);
        other.interned_.store(interned_.exchange(other.interned_.load()));
        return *this;
    }
    ~StringName() {
        if (interned_.load(std::memory_order_relaxed))
            forget();
    }

    /// The name in UTF-8.
    const std::string& text() const { return text_; }
    friend bool operator==(const StringName& a, const StringName& b) { return a.text_ == b.text_; }
    friend bool operator!=(const StringName& a, const StringName& b) { return a.text_ != b.text_; }

    /// Returns Godot's interned `StringName`, for typed calls.
    void* interned() const {
        void* const known = interned_.load(std::memory_order_acquire);
        return known ? known : intern();
    }

private:
    void* intern() const;
    void forget();

    std::string text_;
    mutable std::atomic<void*> interned_{nullptr};
};

/// A `std::vector` that Godot sees as a packed array.
template <class Element>
struct PackedArray : std::vector<Element> {
    using std::vector<Element>::vector;
};

/// Bytes.
using PackedByteArray = PackedArray<std::uint8_t>;
/// Integers of 32 bits.
using PackedInt32Array = PackedArray<std::int32_t>;
/// Integers of 64 bits.
using PackedInt64Array = PackedArray<std::int64_t>;
/// Floats.
using PackedFloat32Array = PackedArray<float>;
/// Doubles.
using PackedFloat64Array = PackedArray<double>;
/// Strings in UTF-8.
using PackedStringArray = PackedArray<std::string>;
/// Points in 2D.
using PackedVector2Array = PackedArray<Vector2>;
/// Points in 3D.
using PackedVector3Array = PackedArray<Vector3>;
/// Colours.
using PackedColorArray = PackedArray<Color>;
/// Vectors of four floats.
using PackedVector4Array = PackedArray<Vector4>;

/// Any of Godot's values. It keeps the reference-counted objects in it alive.
class Variant {
public:
    /// Makes `null`.
    Variant() = default;
    /// Converts a number, a string, an object, a reflected struct, a `std::vector` or one of
    /// Godot's types. If Godot has no type for the value, this logs an error and makes `null`.
    template <class T, class = std::enable_if_t<!std::is_same_v<T, mcb_value>>>
    Variant(const T& value) : Variant(from(bridge::detail::ref_to(value))) {}
    /// Copies a value of the C interface.
    explicit Variant(const mcb_value& value);
    /// Makes a dictionary with these keys and values, as in `dictionary({{"gold", 5}})`.
    static Variant dictionary(const std::vector<std::pair<Variant, Variant>>& entries = {});

    /// Returns the type of the value.
    VariantType type() const { return detail::type_of_kind(raw().kind); }
    /// Converts the value to a `T`. If that is impossible, it logs an error and returns `T()`.
    template <class T>
    T as(const char* file = __builtin_FILE(), int line = __builtin_LINE()) const {
        T result{};
        const bridge::detail::Name role = {"a Variant", file, line};
        return bridge::detail::take(raw(), bridge::detail::ref_to(result), role) ? std::move(result)
                                                                                 : T();
    }

    /// Returns the keys and values of a dictionary, in order.
    std::vector<std::pair<Variant, Variant>> entries() const;
    /// Returns the value of a key in a dictionary, or `null` if the key is missing.
    Variant get(const Variant& key) const;
    /// Sets a key of a dictionary. Any other value is replaced by a dictionary first.
    void set(const Variant& key, const Variant& value);

    /// Calls one of Godot's methods of the value by name, as in
    /// `Variant(transform).call("affine_inverse").as<Transform2D>()`.
    template <class... A>
    Answer call(bridge::detail::Name method, const A&... arguments) const {
        return apply(method, {Variant(arguments)...});
    }

    /// Returns the value in the form of the C interface.
    const mcb_value& raw() const { return value_.raw(); }

private:
    static Variant from(Ref value);
    Answer apply(bridge::detail::Name method, const std::vector<Variant>& arguments) const;

    bridge::Any value_;
    std::vector<bridge::Object> held_;
};

/// An array of any values. It is copied, unlike GDScript's.
using Array = std::vector<Variant>;
/// A `Variant` that contains a dictionary. It is copied, unlike GDScript's.
using Dictionary = Variant;

namespace detail {

/// A value that is opaque to C++. It is stored in one of Godot's objects, which is its holder.
struct Held {
    /// Returns true if it has a value.
    explicit operator bool() const { return holder.id() != 0; }

    bridge::Object holder;
};

bridge::Object new_holder(VariantType type, const bridge::Object& object, const char* name);

} // namespace detail

/// Godot's `Callable`. Use it to give Godot a C++ function, or to call a GDScript function.
class Callable : public detail::Held {
public:
    /// Makes an empty callable.
    Callable() = default;
    /// Refers to a method of any object by its name. This survives reloads.
    Callable(const bridge::Object& object, const char* method)
        : Held{detail::new_holder(VariantType::Callable, object, method)} {}
    /// Wraps a lambda, which may omit the last arguments. The lambda must return `void`; to return
    /// a value, name a `FUNCTION` instead. The callable does nothing once `receiver` is destroyed
    /// or the library is reloaded.
    template <class F, class = std::enable_if_t<!std::is_convertible_v<F, const char*>>>
    Callable(const void* receiver, F function) : Callable(bridge::Object(), "") {
        static_assert(std::is_void_v<typename bridge::detail::Parameters<F>::Result>,
                      "a Callable of a lambda cannot return a value; name a FUNCTION instead");
        holder.connect({detail::callable_signal, nullptr}, receiver, std::move(function));
    }

    /// Calls the function.
    template <class... A>
    Answer operator()(const A&... arguments) const {
        return Variant(*this).call({"call", nullptr}, arguments...);
    }
};

/// A signal of an object, as a value.
class Signal : public detail::Held {
public:
    /// Makes an empty signal.
    Signal() = default;
    /// Refers to the signal of `object` that has this name.
    Signal(const bridge::Object& object, const char* name)
        : Held{detail::new_holder(VariantType::Signal, object, name)} {}
};

namespace detail {

template <class T>
struct TextAdaptor {
    static std::string_view view(const T& own) { return own.text(); }
    static void assign(T& own, std::string_view text) { own = T(std::string(text)); }
};

/// Presents these values to reflection as handles. The address from `get` must not be dereferenced,
/// since it only says whether there is a value.
struct ValueAdaptor {
    static bridge::HostValue* get(const Held& own) { return own ? mark(&own) : nullptr; }
    static bridge::HostValue* get(const Variant& own) {
        return own.type() == VariantType::Nil ? nullptr : mark(&own);
    }
    static bridge::HostValue* mark(const void* own) {
        return static_cast<bridge::HostValue*>(const_cast<void*>(own));
    }
};

} // namespace detail
} // namespace mirrorc::gd

namespace mirrorc {

template <>
struct Adaptor<gd::NodePath> : gd::detail::TextAdaptor<gd::NodePath> {};
template <>
struct Adaptor<gd::StringName> : gd::detail::TextAdaptor<gd::StringName> {};
template <>
struct Adaptor<gd::Variant> : gd::detail::ValueAdaptor {};
template <>
struct Adaptor<gd::Callable> : gd::detail::ValueAdaptor {};
template <>
struct Adaptor<gd::Signal> : gd::detail::ValueAdaptor {};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
