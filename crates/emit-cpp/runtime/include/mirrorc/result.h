// Errors as values. The runtime throws nothing of its own.
#pragma once

#include <mirrorc/config.h>

#include <cstdint>
#include <optional>
#include <string_view>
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
    T* operator->() { return require(), value_.operator->(); }
    const T* operator->() const { return require(), value_.operator->(); }

    T value_or(T other) const { return value_ ? *value_ : std::move(other); }

private:
    void require() const {
        if (!value_)
            detail::missing_value(error_);
    }

    std::optional<T> value_;
    Error error_ = Error::Ok;
};

} // namespace mirrorc
