// The one conversion between numbers, for reflection's own calls and for every script language.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/shape.h>

#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>

namespace mirrorc::script {

/// Any integer, as its sign and its 64 bits in two's complement.
struct Integer {
    std::uint64_t bits;
    bool negative;

    template <class T>
    static constexpr Integer of(T value) {
        return {static_cast<std::uint64_t>(value), std::is_signed_v<T> && value < T()};
    }

    constexpr std::uint64_t magnitude() const { return negative ? 0 - bits : bits; }

    constexpr bool fits(std::size_t width, bool is_signed) const {
        if (!is_signed)
            return !negative && (width >= 64 || bits >> width == 0);
        return (negative ? ~bits : bits) >> ((width < 64 ? width : 64) - 1) == 0;
    }
};

/// The outcome of a conversion. Only the first two store a value.
enum class Fit : std::uint8_t {
    Exact,
    Rounded,
    NotWhole,
    /// The double is so large that several integers round to it.
    MayBeRounded,
    OutOfRange,
    NotAnEnumerator,
};

constexpr bool fits(Fit fit) {
    return fit <= Fit::Rounded;
}

/// Returns the text that follows the number in a message, such as " is out of range".
MIRRORC_API const char* describe(Fit fit);

/// Whether a double can tell this integer from its neighbours.
constexpr bool is_exact_double(Integer value) {
    return value.magnitude() < std::uint64_t{1} << std::numeric_limits<double>::digits;
}

/// Converts an integer to any arithmetic type. A `bool` takes 0 and 1.
template <class T>
MIRRORC_INLINE Fit convert(Integer value, T& out) {
    constexpr int digits = std::numeric_limits<T>::digits;
    if constexpr (std::is_floating_point_v<T>) {
        const std::uint64_t magnitude = value.magnitude();
        out = value.negative ? -static_cast<T>(magnitude) : static_cast<T>(magnitude);
        if constexpr (digits < 64) {
            const std::uint64_t lowest_bit = magnitude & (0 - magnitude);
            if (magnitude >> digits >= lowest_bit && magnitude != 0)
                return Fit::Rounded;
        }
    } else {
        if (!MIRRORC_LIKELY(value.fits(digits + std::is_signed_v<T>, std::is_signed_v<T>)))
            return Fit::OutOfRange;
        out = static_cast<T>(value.bits);
    }
    return Fit::Exact;
}

template <class T>
MIRRORC_INLINE Fit convert(double value, T& out) {
    const double size = value < 0 ? -value : value;
    if constexpr (std::is_same_v<T, float>) {
        constexpr auto largest = static_cast<double>(std::numeric_limits<float>::max());
        if (!MIRRORC_LIKELY(!(size > largest)) && size <= std::numeric_limits<double>::max())
            return Fit::OutOfRange;
        out = static_cast<float>(value);
        const auto back = static_cast<double>(out);
        return back < value || back > value ? Fit::Rounded : Fit::Exact;
    } else if constexpr (std::is_floating_point_v<T>) {
        out = value;
        return Fit::Exact;
    } else {
        if constexpr (sizeof(T) <= 4) {
            // Most numbers are in range, and then one test is enough.
            constexpr auto least = static_cast<double>(std::numeric_limits<T>::min());
            constexpr auto most = static_cast<double>(std::numeric_limits<T>::max());
            if (MIRRORC_LIKELY(value >= least && value <= most &&
                               static_cast<double>(static_cast<T>(value)) == value)) {
                out = static_cast<T>(value);
                return Fit::Exact;
            }
        }
        if (!MIRRORC_LIKELY(size < 0x1p53)) {
            const bool is_nan = !(size >= 0);
            return is_nan ? Fit::NotWhole : sizeof(T) == 8 ? Fit::MayBeRounded : Fit::OutOfRange;
        }
        const auto whole = static_cast<std::int64_t>(value);
        if (!MIRRORC_LIKELY(static_cast<double>(whole) == value))
            return Fit::NotWhole;
        return convert(Integer::of(whole), out);
    }
}

/// Converts a value to a number or a `Boolean` of this `kind`. If `data` is null, it only returns
/// the outcome.
MIRRORC_API Fit store(void* data, Kind kind, double value);
MIRRORC_API Fit store(void* data, Kind kind, Integer value);
/// Does the same for a number or an enum. An enum takes an enumerator, or for a `BitMask` a
/// combination.
MIRRORC_API Fit store(void* data, const Shape& shape, double value);
MIRRORC_API Fit store(void* data, const Shape& shape, Integer value);

/// Reads an integer or a `Boolean` of this `kind`.
MIRRORC_API Integer load_integer(const void* data, Kind kind);

inline double load_floating(const void* data, Kind kind) {
    if (kind == Kind::F32)
        return static_cast<double>(*static_cast<const float*>(data));
    // It may be the `long double` of MSVC.
    double value;
    std::memcpy(&value, data, sizeof value);
    return value;
}

/// Reads digits in this base, and nothing else. `minus` says that a minus sign came before them.
MIRRORC_API std::optional<Integer> parse_digits(std::string_view digits, bool minus, int base);

inline std::optional<Integer> parse_decimal(std::string_view text) {
    const bool minus = !text.empty() && text[0] == '-';
    return parse_digits(text.substr(minus ? 1 : 0), minus, 10);
}

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
