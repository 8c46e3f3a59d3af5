// Errors as values. The runtime throws nothing of its own.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/config.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mirrorc {

enum class Error : std::uint8_t {
    Ok,
    /// The value is not of the type asked for, and does not convert to it.
    WrongType,
    /// The object is not of the class that the member belongs to.
    WrongObject,
    WrongArgumentCount,
    /// A number does not fit, or an index lies past the end.
    OutOfRange,
    NotFound,
    /// Several overloads fit equally well.
    Ambiguous,
    /// The value, its owner or the object of a call is `const`.
    Constant,
    /// A pointer, an optional or a function holds nothing.
    Empty,
    /// The type lacks what the operation needs, such as a copy or a default constructor.
    Unsupported,
    /// A path or the text of an enum is malformed.
    Syntax,
};

MIRRORC_API std::string_view to_string(Error error);

namespace detail {
/// Prints the error and aborts.
[[noreturn]] MIRRORC_API void missing_value(Error error);

/// As much of `std::optional` as a `Result` needs, for a `T` that is only bytes. It is a tenth of
/// the work to compile.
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

/// Success, which tests true, or an error.
template <>
class [[nodiscard]] Result<void> {
public:
    constexpr Result(Error error = Error::Ok) : error_(error) {}

    constexpr explicit operator bool() const { return error_ == Error::Ok; }
    constexpr Error error() const { return error_; }

private:
    Error error_;
};

/// A value, which tests true whatever it is, or an error. Taking a missing value aborts.
template <class T>
class [[nodiscard]] Result {
public:
    Result(Error error) : error_(error) {}
    Result(const T& value) : value_(value) {}
    Result(T&& value) : value_(std::move(value)) {}
    /// Holds a default value, to be filled where it lies.
    explicit Result(std::in_place_t) : value_(std::in_place_t{}) {}

    explicit operator bool() const { return value_.has_value(); }
    Error error() const { return error_; }

    T& operator*() & { return require(), *value_; }
    const T& operator*() const& { return require(), *value_; }
    T operator*() && { return require(), std::move(*value_); }
    T* operator->() { return require(), __builtin_addressof(*value_); }
    const T* operator->() const { return require(), __builtin_addressof(*value_); }

    T value_or(T other) const { return *this ? *value_ : std::move(other); }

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
