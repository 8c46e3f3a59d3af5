// `Ref`, a reference to a value of any type, and its operations.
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
/// operation that does not suit the value's kind returns `Error::WrongType`.
class MIRRORC_API Ref {
public:
    // This is not `= default`, because the default arguments below could not use that.
    Ref() {}

    /// Refers to any C++ value. A `const` one cannot be changed through it, and an rvalue may be
    /// moved from.
    ///
    /// Such a `Ref` can look inside numbers, enums, strings, reflected classes, pointers, built-in
    /// arrays and `std::vector`s. To look inside another type, such as a `std::map`, first store it
    /// in a property of exactly that type.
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
    /// Makes a read-only reference to the value at `data`, which must have this shape.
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
    /// copying it. A `std::string` can also receive the text of a wide string.
    template <class T>
    Result<T> get() const;

    /// Assigns a value of the same type, or one that converts. After an error the value is
    /// unchanged.
    ///
    /// `get<T>` and the arguments of a call convert in the same ways. Any other conversion is
    /// `Error::WrongType`.
    ///
    /// - An integer converts to an integer or a float that represents it exactly. Otherwise the
    ///   result is `Error::OutOfRange`.
    /// - A `bool` converts to an integer or an integer bit-field, as 0 or 1.
    /// - A float converts to another float, and may be rounded.
    /// - A string converts to a string that owns its text, or to a string view parameter.
    /// - An object converts to a base class, or to a derived class that the object really is.
    /// - A pointer to such an object converts to a raw pointer. A shared or weak pointer accepts
    ///   another of those, and an owning pointer accepts a moved `unique_ptr`.
    /// - `nullptr` converts to any pointer, to a `const char*` and to an empty `std::function`.
    /// - An optional accepts `std::nullopt`, or a value that converts to its element.
    /// - A variant accepts a value of one of its alternatives, or a value that converts to exactly
    ///   one of them.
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
    /// Visits every property, those of bases first. `owner` is the base object that declares it.
    Result<> for_each_property(Callback<Result<>(Ref owner, const Property&)> visit) const;
    /// Returns the integer inside an enum. Any other value is returned as it is.
    Ref underlying() const;

    // Containers. An optional or a variant has no element or one, and a pair has two.

    /// Returns the number of elements, or zero for a value that is not a container.
    std::size_t size() const;
    /// Returns an element of a vector, an array, an optional, a pair, a tuple or a variant.
    Result<Ref> at(std::size_t index) const;
    /// Resizes a vector or an optional.
    Result<> resize(std::size_t size) const;
    /// Inserts `value`, or a default value, into a vector or an empty optional. It returns the new
    /// element.
    Result<Ref> insert_at(std::size_t index, Ref value = {}) const;
    /// Adds an element at the end of a vector, as `insert_at` does.
    Result<Ref> append(Ref value = {}) const { return insert_at(size(), value); }
    /// Removes the element at this index from a vector or an optional.
    Result<> erase_at(std::size_t index) const;
    /// Visits the elements in the container's own order, and stops at an error. `key` is empty
    /// unless the container is a map or a multimap.
    Result<> for_each(Callback<Result<>(Ref key, Ref element)> visit) const;

    /// Looks up a key. It returns a map's value, or a set's element, which is constant.
    Result<Ref> find(Ref key) const;
    /// Adds the key if it is missing, and assigns `value` if you pass one. It returns what `find`
    /// would.
    Result<Ref> insert(Ref key, Ref value = {}) const;
    /// Removes a key from a map or a set. It returns `Error::NotFound` if the key is missing.
    Result<> erase(Ref key) const;

    // `std::variant`

    /// Returns the index of a variant's alternative in `shape().parts()`. That is past their end if
    /// an exception has left the variant empty.
    std::size_t alternative() const;
    /// Switches a variant to this alternative, with `value` or with a default value.
    Result<> choose(std::size_t index, Ref value = {}) const;

    // `Kind::Converted`

    /// Returns a copy of a value that cannot be edited in place. To write the value, change the
    /// copy and pass it to `set`. The copy has the shape `shape().converted()`:
    ///
    /// - An atomic number, `bool` or enum becomes its value. The runtime uses `load()` and
    ///   `store()`.
    /// - A `multimap` or `unordered_multimap` becomes a map with a vector for each key.
    /// - A `multiset` or `unordered_multiset` becomes a vector.
    /// - A `span` becomes a vector. It cannot be written.
    Result<Value> converted() const;

    // Pointers and handles

    /// Returns a pointer's target as its real type, or `Error::Empty` if the pointer is null. For a
    /// handle that the runtime cannot dereference, it returns `Error::Unsupported`.
    Result<Ref> target() const;
    /// Gives an owning pointer a new default object, and returns the object. You may pass a derived
    /// `type` only if the base has a virtual destructor. A `unique_ptr` with a custom deleter needs
    /// an `Adaptor` with `adopt`.
    Result<Ref> emplace(const Type* type = nullptr) const;
    /// Points a borrowed pointer, or one whose target counts its own references, at an object.
    /// A `shared_ptr` or `weak_ptr` needs an owner, so `set` it from another.
    Result<> point_to(Ref object) const;

    // `std::function` and events

    /// Returns true for a function that is set, or an event that has subscribers.
    bool is_callable() const;
    /// Calls the function, or the event's subscribers. An empty function returns `Error::Empty`.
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

    /// Returns a copy that is made member by member. Passing `*this` to a slow path would make GCC
    /// store it in memory on the fast paths too.
    Ref rebuilt() const {
        Ref other;
        other.data_ = data_;
        other.shape_ = shape_;
        other.bit_ = bit_;
        other.access_ = access_;
        return other;
    }

    /// Returns the base or derived object with this C++ type, or an empty `Ref`.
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

/// Compares two values through reflection, and never calls `operator==`. It compares structs by
/// their properties, containers by their elements, unique pointers by their targets and other
/// pointers by address. A NaN equals a NaN. Functions are equal if both are set or neither is, and
/// events always are.
MIRRORC_API bool equal(Ref left, Ref right);

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
