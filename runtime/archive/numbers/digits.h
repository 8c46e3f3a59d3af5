// Converts numbers to and from decimal text.
//
// The standard library's conversions of floats are missing on some systems, follow the locale on
// others, and take twice as long.
#pragma once

#include "bits.h"

namespace mirrorc::saving {

/// The functions that print may use this many bytes at `out`, whatever the length of their result.
constexpr std::size_t number_room = 64;

inline constexpr std::uint64_t small_powers_of_ten[] = {1u,
                                                        10u,
                                                        100u,
                                                        1000u,
                                                        10000u,
                                                        100000u,
                                                        1000000u,
                                                        10000000u,
                                                        100000000u,
                                                        1000000000u,
                                                        10000000000u,
                                                        100000000000u,
                                                        1000000000000u,
                                                        10000000000000u,
                                                        100000000000000u,
                                                        1000000000000000u,
                                                        10000000000000000u,
                                                        100000000000000000u,
                                                        1000000000000000000u,
                                                        10000000000000000000u};

MIRRORC_INLINE unsigned count_digits(std::uint64_t number) {
    const unsigned at_least = (64 - leading_zeros(number | 1)) * 1233 >> 12;
    return at_least + ((number | 1) >= small_powers_of_ten[at_least] ? 1 : 0);
}

/// Returns the eight digits of a number below 10^8, one in each byte, in text order.
MIRRORC_INLINE std::uint64_t spread_digits(std::uint64_t number) {
    const std::uint64_t fours = number / 10000 | number % 10000 << 32;
    const std::uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007f;
    const std::uint64_t twos = (fours - 100 * hundreds) << 16 | hundreds;
    const std::uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return (twos - 10 * tens) << 8 | tens;
}

char* put_long_integer(char* out, std::uint64_t number);

MIRRORC_INLINE char* put_integer(char* out, std::uint64_t number) {
    if (number >= 100000000)
        return put_long_integer(out, number);
    const std::uint64_t digits = spread_digits(number);
    const unsigned zeros = trailing_zeros(digits | std::uint64_t{1} << 56) / 8;
    write_as(out, (digits + in_each_byte('0')) >> 8 * zeros);
    return out + 8 - zeros;
}

inline char* put_integer(char* out, std::uint64_t bits, bool is_negative) {
    *out = '-';
    return put_integer(out + (is_negative ? 1 : 0), is_negative ? 0 - bits : bits);
}

/// Prints the fewest digits that read back as this finite number, with a point or an exponent.
char* put_float(char* out, float number);
char* put_float(char* out, double number);

/// The first 128 bits of each power of ten from 10^-342 to 10^324, rounded up.
struct PowersOfTen {
    static constexpr int least = -342;
    static constexpr int greatest = 324;

    PowersOfTen();

    Wide all[greatest - least + 1];
};

MIRRORC_INLINE Wide power_of_ten(int exponent) {
    static const PowersOfTen powers;
    return powers.all[exponent - PowersOfTen::least];
}

/// Returns the exponent of the greatest power of two that is not above 10^exponent.
inline int binary_exponent(int exponent) {
    return exponent * 1741647 >> 19;
}

/// Returns the bits of the double nearest to `digits` × 10^`exponent`. It returns zero if 128 bits
/// cannot decide, and for a result that is not a normal number.
MIRRORC_INLINE std::uint64_t nearest_double(std::uint64_t digits, int exponent) {
    if (exponent < PowersOfTen::least || exponent > PowersOfTen::greatest)
        return 0;
    const unsigned shift = leading_zeros(digits);
    const Wide power = power_of_ten(exponent);
    Wide product = multiply(digits << shift, power.high);
    const std::uint64_t carried = multiply(digits << shift, power.low).high;
    product.low += carried;
    product.high += product.low < carried ? 1 : 0;

    // The product is off by less than one in its last place, which matters only at a tie.
    const auto top = static_cast<unsigned>(product.high >> 63);
    const std::uint64_t half = std::uint64_t{0x200} << top;
    const std::uint64_t dropped = product.high & (2 * half - 1);
    if (dropped - (half - 1) <= 1 && (dropped == half ? product.low : ~product.low) <= 1)
        return 0;
    const int biased =
        binary_exponent(exponent) + static_cast<int>(top) - static_cast<int>(shift) + 1086;
    if (biased <= 0 || biased >= 2046)
        return 0;
    // The mantissa's leading one adds to the exponent, and so does a carry out of it.
    const std::uint64_t mantissa = (product.high >> (10 + top)) + (dropped >> (9 + top));
    return (static_cast<std::uint64_t>(biased - 1) << 52) + mantissa;
}

/// Returns the bits of the double nearest to any well-formed JSON number without its sign. It may
/// be infinite.
std::uint64_t nearest_double(std::string_view text);

} // namespace mirrorc::saving
