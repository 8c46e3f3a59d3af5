// How the result of a thunk becomes that of a C function. Each class has the `storage()` that the
// thunk fills, and can then `give` the result through the C function's last parameter.
#pragma once

#include <mirrorc/capi/arguments.h>
#include <mirrorc/capi/heap.h>

#include <vector>

namespace mirrorc::capi {

/// Copies text to a buffer that is valid until the thread's next call.
MIRRORC_API mirrorc_text keep(std::string_view text);
/// Does the same for the code units of any string, which it converts to UTF-8.
MIRRORC_API mirrorc_text keep(std::string_view units, std::size_t unit_size);

/// Stores a number, a string, a raw pointer or a value struct. The C type tells which it is.
template <class Result, class T>
MIRRORC_INLINE void copy_out(Result* result, const T& value) {
    if constexpr (std::is_same_v<Result, mirrorc_text>)
        *result = keep(detail::StringOperations<T>::view(const_cast<T*>(detail::address_of(value))),
                       detail::unit_size<T>());
    else if constexpr (std::is_arithmetic_v<Result> && std::is_class_v<T>)
        *result = static_cast<Result>(detail::WrappedNumber<T>::unwrap(value));
    else if constexpr (std::is_arithmetic_v<Result>)
        *result = static_cast<Result>(value);
    else if constexpr (std::is_pointer_v<Result>)
        *result = pointer<Result>(value);
    else
        std::memcpy(result, detail::address_of(value), sizeof(T));
}

namespace out {

struct Nothing {
    static void* storage() { return nullptr; }
    static void give(std::nullptr_t) {}
};

/// A result that is returned by value and copied out.
template <class T>
class Value {
public:
    // A defaulted constructor would be deleted for a `T` that is not trivial.
    Value() {} // NOLINT(modernize-use-equals-default)
    Value(const Value&) = delete;
    Value& operator=(const Value&) = delete;
    ~Value() {
        if (is_constructed_)
            value_.~T();
    }

    void* storage() { return detail::address_of(value_); }
    template <class Result>
    void give(Result* result) {
        is_constructed_ = true;
        copy_out(result, value_);
    }

private:
    union {
        T value_;
    };
    bool is_constructed_ = false;
};

/// A result that is returned by reference and copied out.
template <class T>
struct Referent {
    void* storage() { return &address; }
    template <class Result>
    void give(Result* result) {
        copy_out(result, *static_cast<const T*>(address));
    }

    const void* address = nullptr;
};

/// An object or a box that is returned by reference.
struct Address {
    void* storage() { return &address; }
    void give(void* result) { std::memcpy(result, &address, sizeof address); }

    const void* address = nullptr;
};

/// A new object, which the caller deletes.
template <class T>
struct Object : Allocation {
    Object() : Allocation(heap<T>, sizeof(T), alignof(T)) {}
};

/// A new box, which the caller gives to `mirrorc_destroy`.
template <class T>
struct Box : Allocation {
    Box() : Allocation(box_heap(), sizeof(T), alignof(T)) {}
};

/// A new box with a copy of a span's elements, since those may be in an argument of the call.
template <class S>
class Elements {
public:
    using List = std::vector<typename S::value_type>;

    // A span of a fixed length has no default constructor.
    Elements() {} // NOLINT(modernize-use-equals-default)

    void* storage() { return &span_; }
    void give(void* result) {
        ::new (box_.storage()) List(span_.begin(), span_.end());
        box_.give(result);
    }

private:
    Box<List> box_;
    union {
        char none_ = 0;
        S span_;
    };
};

/// One of the above, for a result that may refer to a default argument.
template <class Out>
struct BeforeDefaultsDie : Out {};

template <class Out>
inline constexpr bool is_given_early = false;
template <class Out>
inline constexpr bool is_given_early<BeforeDefaultsDie<Out>> = true;

} // namespace out
} // namespace mirrorc::capi
