// Errors as values. The runtime throws no exceptions of its own.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/config.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mirrorc {

/// Says why an operation has failed.
enum class Error : std::uint8_t {
    /// The operation has succeeded.
    Ok,
    /// The value is not of the type asked for, and does not convert to it.
    WrongType,
    /// The object is not of the class that the member belongs to.
    WrongObject,
    /// The call has too few or too many arguments.
    WrongArgumentCount,
    /// A number does not fit, or an index is past the end.
    OutOfRange,
    /// Nothing has that name or key.
    NotFound,
    /// Several overloads fit equally well.
    Ambiguous,
    /// The value, its owner or the object of a call is `const`.
    Constant,
    /// A pointer is null, or an optional or a function is empty.
    Empty,
    /// The type lacks what the operation needs, such as a copy or a default constructor.
    Unsupported,
    /// A path or the text of an enum is malformed.
    Syntax,
};

/// Describes an error in a few words, for a log.
MIRRORC_API std::string_view to_string(Error error);

namespace detail {
/// Prints the error and aborts.
[[noreturn]] MIRRORC_API void missing_value(Error error);

/// The part of `std::optional` that a `Result` needs, for a trivially copyable `T`. It compiles
/// much faster.
template <class T>
struct Maybe {
    Maybe() : none() {}
    explicit Maybe(const T& given) : value(given), is_set(true) {}
    explicit Maybe(T&& given) : value(static_cast<T&&>(given)), is_set(true) {}
    explicit Maybe(std::in_place_t) : value(), is_set(true) {}

    bool has_value() const { return is_set; }
    T& operator*() { return value; }
    const T& operator*() const { return value; }

    union {
        char none;
        T value;
    };
    bool is_set = false;
};

} // namespace detail

template <class T = void>
class Result;

/// The outcome of an operation that returns no value. It tests true on success.
template <>
class [[nodiscard]] Result<void> {
public:
    /// Makes a success, or the given failure.
    constexpr Result(Error error = Error::Ok) : error_(error) {}

    /// Returns true on success.
    constexpr explicit operator bool() const { return error_ == Error::Ok; }
    /// Returns the error, which is `Error::Ok` on success.
    constexpr Error error() const { return error_; }

private:
    Error error_;
};

/// Either a value or an error. It tests true if it has a value, even if that value is `false` or
/// zero. Dereferencing a failed result aborts.
template <class T>
class [[nodiscard]] Result {
public:
    /// Makes a failure, which has no value.
    Result(Error error) : error_(error) {}
    /// Makes a success with a copy of the value.
    Result(const T& value) : value_(value) {}
    /// Makes a success, and moves the value into it.
    Result(T&& value) : value_(std::move(value)) {}
    /// Makes a success with a default value, which the caller then fills in place.
    explicit Result(std::in_place_t) : value_(std::in_place_t{}) {}

    /// Returns true if it has a value.
    explicit operator bool() const { return value_.has_value(); }
    /// Returns the error, which is `Error::Ok` if it has a value.
    Error error() const { return error_; }

    /// Returns the value, or aborts if there is none.
    T& operator*() & { return require(), *value_; }
    /// Returns the value for reading, or aborts if there is none.
    const T& operator*() const& { return require(), *value_; }
    /// Moves the value out, or aborts if there is none.
    T operator*() && { return require(), std::move(*value_); }
    /// Gives access to the value's members, or aborts if there is no value.
    T* operator->() { return require(), __builtin_addressof(*value_); }
    /// Gives read access to the value's members, or aborts if there is no value.
    const T* operator->() const { return require(), __builtin_addressof(*value_); }

    /// Returns a copy of the value, or `other` after an error.
    T value_or(T other) const {
        if (*this)
            return *value_;
        return other;
    }

private:
    void require() const {
        if (!value_.has_value())
            detail::missing_value(error_);
    }

    std::conditional_t<__is_trivially_copyable(T), detail::Maybe<T>, std::optional<T>> value_;
    Error error_ = Error::Ok;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
