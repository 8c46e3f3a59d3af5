// A reference to a value of any type, and all that can be done to one.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/form/deduce.h>

namespace mirrorc {

class Ref;
class Value;
struct Function;
struct Property;

namespace detail {
template <class T>
inline constexpr bool is_erased = std::is_same_v<T, Ref> || std::is_same_v<T, Value>;
template <class T>
inline constexpr bool is_erased<Result<T>> = true;
} // namespace detail

/// A reference to a value of any type, through which you can read, change and call it. Like a C++
/// reference it owns nothing, and growing a container invalidates the references into it. An
/// operation that does not suit the value's kind gives `Error::WrongType`.
class MIRRORC_API Ref {
public:
    // Not `= default`, which could not be used in the default arguments below.
    Ref() {}

    /// Refers to any C++ value. A `const` one cannot be changed through it, and an rvalue may be
    /// moved from.
    template <class T, class = std::enable_if_t<!detail::is_erased<detail::Bare<T>>>>
    Ref(T&& value)
        : data_(const_cast<detail::Bare<T>*>(detail::address_of(value))),
          shape_(&shape_of<detail::Bare<T>>()),
          access_(std::is_const_v<std::remove_reference_t<T>> ? Passing::ConstReference
                  : std::is_reference_v<T>                    ? Passing::Reference
                                                              : Passing::Move) {}

    /// Refers to the value at `data`, which must have this shape. You can pass a `Type` as the
    /// shape.
    Ref(void* data, const Shape& shape) : Ref(data, shape, Passing::Reference) {}
    /// Makes a read-only reference. The caller vouches that such a value lies at `data`.
    Ref(const void* data, const Shape& shape) : Ref(data, shape, Passing::ConstReference) {}

    /// Returns true if it refers to a value.
    explicit operator bool() const { return data_ != nullptr; }
    /// Returns the address of the value.
    void* data() const { return data_; }
    /// Returns the description of the value's declared type.
    const Shape& shape() const { return *shape_; }
    /// Returns the kind of the value, which says what operations suit it.
    Kind kind() const { return shape_->kind(); }
    /// Returns the declared type of a struct or an enum, or null. `real().type()` is the actual
    /// one.
    const Type* type() const { return shape_->type(); }

    /// Returns true if the value cannot be changed through this reference.
    bool is_const() const { return access_ == Passing::ConstReference; }
    /// Returns true if the value may be passed to a function in this way.
    bool allows(Passing passing) const { return access_ >= passing; }
    /// Returns a read-only reference to the same value.
    Ref as_const() const { return with(Passing::ConstReference); }
    /// Returns a reference from which the value may be moved, as `std::move` does.
    Ref moved() const { return is_const() ? *this : with(Passing::Move); }

    // Any value

    /// Returns the value if it is a `T` or derives from one, and otherwise null. A constant needs a
    /// `const T`.
    template <class T>
    T* as() const {
        if (is_const() && !std::is_const_v<T>)
            return nullptr;
        return static_cast<T*>(shape_->cpp_id == cpp_id<T> ? data_ : part(cpp_id<T>).data_);
    }

    /// Returns a copy, converted as by `set`. A `std::string_view` views any UTF-8 string without
    /// copying it. A `std::string` takes the text of a wide string too.
    template <class T>
    Result<T> get() const;

    /// Assigns a value of the same type, or one that converts: an integer that fits, a float to a
    /// float, any string to an owning string, a derived class to its base, a pointer or `nullptr`
    /// to a pointer. After an error the value is as it was.
    Result<> set(Ref source) const;
    /// Exchanges two values of the same type.
    Result<> swap(Ref other) const;
    /// Empties a container, a string, a pointer or a function.
    Result<> clear() const;

    // Structs and enums

    /// Returns the whole object as its most derived reflected class. Any other value is returned as
    /// it is.
    Ref real() const;
    /// Casts the object to another of its classes, or returns an empty `Ref`. Given a pointer, it
    /// casts the target.
    Ref cast(const Type& type) const;
    /// Visits every property, those of bases first, with the base object that holds it.
    Result<> for_each_property(Callback<Result<>(Ref owner, const Property&)> visit) const;
    /// Returns the integer inside an enum. Any other value is returned as it is.
    Ref underlying() const;

    // Containers. An optional or a variant holds none or one, and a pair two.

    /// Returns the number of elements, or zero for a value that is not a container.
    std::size_t size() const;
    /// Returns an element of a vector, an array, an optional, a pair, a tuple or a variant.
    Result<Ref> at(std::size_t index) const;
    /// Resizes a vector or an optional.
    Result<> resize(std::size_t size) const;
    /// Adds to a vector or an empty optional, and gives the new element: `value`, or a default one.
    Result<Ref> insert_at(std::size_t index, Ref value = {}) const;
    /// Adds an element at the end of a vector, as `insert_at` does.
    Result<Ref> append(Ref value = {}) const { return insert_at(size(), value); }
    /// Removes the element at this index from a vector or an optional.
    Result<> erase_at(std::size_t index) const;
    /// Visits the elements in the container's own order, and stops at an error. Only a map or a
    /// multimap gives keys.
    Result<> for_each(Callback<Result<>(Ref key, Ref element)> visit) const;

    /// Looks up a key. It returns a map's value, or a set's element, which is constant.
    Result<Ref> find(Ref key) const;
    /// Adds a key that is missing, assigns `value` if there is one, and gives what `find` would.
    Result<Ref> insert(Ref key, Ref value = {}) const;
    /// Removes a key from a map or a set. It gives `Error::NotFound` if the key is missing.
    Result<> erase(Ref key) const;

    // `std::variant`

    /// Returns the index of a variant's alternative in `shape().parts()`. That is past their end if
    /// an exception has left the variant empty.
    std::size_t alternative() const;
    /// Gives a variant this alternative, with `value` or with a default value.
    Result<> choose(std::size_t index, Ref value = {}) const;

    // `Kind::Converted`

    /// Returns a copy as a value of `shape().converted()`, which `set` accepts too.
    Result<Value> converted() const;

    // Pointers and handles

    /// Returns a pointer's target as its real type, or `Error::Empty` if the pointer is null.
    Result<Ref> target() const;
    /// Makes an owning pointer own a new default object, of a derived `type` if one is given.
    Result<Ref> emplace(const Type* type = nullptr) const;
    /// Points a borrowed pointer, or one whose target counts its own references, at an object.
    /// A `shared_ptr` or `weak_ptr` needs an owner, so `set` it from another.
    Result<> point_to(Ref object) const;

    // `std::function`. To call an event calls its subscribers, if it has any.

    /// Returns true for a function that is set, or an event that has subscribers.
    bool is_callable() const;
    /// Calls the function or the event. An empty function gives `Error::Empty`.
    Result<Value> call(Span<Ref> arguments = {}) const;

private:
    friend class Value;
    friend struct Function;
    friend struct Property;
    friend struct RefAccess;

    Ref(const void* data, const Shape& shape, Passing access) {
        if (data) {
            data_ = const_cast<void*>(data);
            shape_ = &shape;
            access_ = access;
        }
    }

    Ref with(Passing access) const {
        Ref other = *this;
        other.access_ = access;
        return other;
    }

    /// A copy, made member by member. Passing `*this` on would make GCC lay it out in memory even
    /// on the paths that do not.
    Ref rebuilt() const {
        Ref other;
        other.data_ = data_;
        other.shape_ = shape_;
        other.bit_ = bit_;
        other.access_ = access_;
        return other;
    }

    /// The base or derived object with this C++ type.
    Ref part(std::uint64_t cpp_id) const;
    Result<std::string_view> text() const;

    void* data_ = nullptr;
    const Shape* shape_ = detail::shape_in<form::Unknown, void>();
    /// The index of a packed bit in the container at `data_`.
    std::uint32_t bit_ = 0;
    Passing access_ = Passing::ConstReference;
};

template <class T>
Result<T> Ref::get() const {
    if constexpr (std::is_same_v<T, std::string_view>) {
        return text();
    } else {
        if (shape_->cpp_id == cpp_id<T>)
            return *static_cast<const T*>(data_);
        if constexpr (std::is_class_v<T>) {
            if (const Ref base = part(cpp_id<T>))
                return *static_cast<const T*>(base.data_);
        }
        if constexpr (std::is_default_constructible_v<T>) {
            T converted{};
            const Result<> done =
                Ref(converted).set(allows(Passing::Move) ? with(Passing::Reference) : *this);
            return done ? Result<T>(std::move(converted)) : Result<T>(done.error());
        }
        return Error::WrongType;
    }
}

/// Compares what reflection sees: structs by their properties, containers by their elements, unique
/// pointers by their targets and other pointers by address. A NaN equals a NaN. Functions are equal
/// if both are set or neither is, and events always are.
MIRRORC_API bool equal(Ref left, Ref right);

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
