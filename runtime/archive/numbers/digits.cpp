// The shortest digits of a float are found by Raffaello Giulietti's method, Schubfach.
#include "digits.h"

#include <cstdlib>

namespace mirrorc::saving {

namespace {

/// An integer large enough for 5^324, and for 2^1023 / 5^342 to keep 128 bits.
struct BigNumber {
    static constexpr int length = 32;

    void multiply_by_five() {
        std::uint64_t carry = 0;
        for (std::uint32_t& limb : limbs) {
            carry += std::uint64_t{limb} * 5;
            limb = static_cast<std::uint32_t>(carry);
            carry >>= 32;
        }
    }

    void divide_by_five() {
        std::uint64_t rest = 0;
        for (int at = length; at-- != 0;) {
            rest = rest << 32 | limbs[at];
            limbs[at] = static_cast<std::uint32_t>(rest / 5);
            rest %= 5;
        }
    }

    /// Returns the first 128 bits, plus one if there are more. The last bit is assumed to be set.
    Wide rounded_up() const {
        int top = length - 1;
        while (limbs[top] == 0)
            --top;
        const unsigned shift = leading_zeros(limbs[top]) - 32;
        const auto limb = [&](int below) -> std::uint64_t {
            return top >= below ? limbs[top - below] : 0;
        };
        const auto word = [&](int below) {
            return (limb(below) << 32 | limb(below + 1)) << shift | limb(below + 2) >> (32 - shift);
        };
        Wide first{word(0), word(2)};
        if (top >= 4 && ++first.low == 0)
            ++first.high;
        return first;
    }

    std::uint32_t limbs[length] = {};
};

struct Decimal {
    std::uint64_t digits;
    int exponent;
};

/// Returns the top word of a product, made odd if the product is not whole. A float needs only 64
/// bits of the power.
template <bool IsSingle>
MIRRORC_INLINE std::uint64_t scale(Wide power, std::uint64_t number) {
    if constexpr (IsSingle) {
        const Wide product = multiply(power.high + (power.low != 0 ? 1 : 0), number);
        return product.high | (product.low >> 33 != 0 ? 1 : 0);
    }
    const Wide product = multiply(power.high, number);
    const std::uint64_t middle = product.low + multiply(power.low, number).high;
    return (product.high + (middle < product.low ? 1 : 0)) | (middle > 1 ? 1 : 0);
}

/// Returns the shortest digits of `mantissa` × 2^`exponent`. The gap below a power of two is half
/// as wide as the one above it.
template <bool IsSingle>
MIRRORC_INLINE Decimal shortest(std::uint64_t mantissa, int exponent, bool has_narrow_gap) {
    const int tens = (exponent * 1262611 - (has_narrow_gap ? 524031 : 0)) >> 22;
    const int shift = exponent + binary_exponent(-tens) + 1;
    const Wide power = power_of_ten(-tens);
    // These three count quarters of 10^tens. A tie reads as the even mantissa.
    const std::uint64_t value = scale<IsSingle>(power, 4 * mantissa << shift);
    const std::uint64_t lowest =
        scale<IsSingle>(power, (4 * mantissa - (has_narrow_gap ? 1 : 2)) << shift) + mantissa % 2;
    const std::uint64_t highest =
        scale<IsSingle>(power, (4 * mantissa + 2) << shift) - mantissa % 2;

    // Which of four numbers is best is unpredictable, so this chooses by arithmetic and not by a
    // branch.
    const std::uint64_t below = value / 4;
    const std::uint64_t round_below = below / 10 * 10;
    const std::uint64_t fits_round_below = lowest <= 4 * round_below;
    const std::uint64_t fits_round_above = 4 * round_below + 40 <= highest;
    const std::uint64_t misses_below = lowest > 4 * below;
    const std::uint64_t fits_above = 4 * below + 4 <= highest;
    const std::uint64_t is_nearer_above = value % 4 + below % 2 > 2;
    const std::uint64_t nearest = below + (fits_above & (misses_below | is_nearer_above));
    const std::uint64_t round = round_below + 10 * fits_round_above;
    const std::uint64_t takes_round = (fits_round_below ^ fits_round_above) & (below >= 10);
    return {nearest + ((round - nearest) & (0 - takes_round)), tens};
}

/// Prints all digits of a number below 10^23.
char* put_whole(char* out, std::uint64_t mantissa, int exponent) {
    const std::uint64_t low = mantissa % 100000000 << exponent;
    const std::uint64_t high = (mantissa / 100000000 << exponent) + low / 100000000;
    if (high == 0)
        return put_integer(out, low);
    out = put_integer(out, high);
    write_as(out, spread_digits(low % 100000000) + in_each_byte('0'));
    return out + 8;
}

char* put_exponent(char* out, int exponent) {
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    const auto size = static_cast<std::uint64_t>(exponent < 0 ? -exponent : exponent);
    *out = '0';
    return put_integer(out + (size < 10 ? 1 : 0), size);
}

/// Digits packed into words, in text order and followed by zeros. A float needs only two words.
template <std::size_t Words>
struct DigitText {
    MIRRORC_INLINE explicit DigitText(std::uint64_t number) : count(count_digits(number)) {
        // The number is padded to 9 or 17 digits, so that each digit has a fixed place.
        constexpr std::uint64_t unit = small_powers_of_ten[8 * (Words - 1)];
        number *= small_powers_of_ten[8 * Words - 7 - count];
        first = static_cast<char>('0' + number / unit);
        number %= unit;
        if constexpr (Words == 3) {
            rest[0] = spread_digits(number / 100000000);
            rest[1] = spread_digits(number % 100000000);
        } else {
            rest[0] = spread_digits(number);
        }
        for (std::size_t at = 0; at < Words - 1; ++at) {
            const unsigned used = 8 - leading_zeros(rest[at] | 1) / 8;
            significant = rest[at] != 0 ? static_cast<unsigned>(1 + 8 * at) + used : significant;
        }
    }

    MIRRORC_INLINE void put(char* out) const {
        *out = first;
        for (std::size_t at = 0; at < Words - 1; ++at)
            write_as(out + 1 + 8 * at, rest[at] + in_each_byte('0'));
    }

    /// Prints the digits with a point after the first `whole` of them.
    MIRRORC_INLINE void put(char* out, unsigned whole) const {
        put(out);
        if constexpr (Words == 2)
            write_as(out + whole + 1, (rest[0] + in_each_byte('0')) >> 8 * (whole - 1));
        else
            std::memmove(out + whole + 1, out + whole, 16);
        out[whole] = '.';
    }

    unsigned count;
    unsigned significant = 1;
    char first;
    std::uint64_t rest[Words - 1];
};

template <class Bits, int MantissaBits, int Bias>
char* put_bits(char* out, Bits bits) {
    constexpr int sign_bit = 8 * sizeof bits - 1;
    *out = '-';
    out += bits >> sign_bit;
    bits &= ~(Bits{1} << sign_bit);
    if (bits == 0)
        return write_as(out, read_as<std::uint32_t>("0.0")), out + 3;
    const auto biased = static_cast<int>(bits >> MantissaBits);
    const std::uint64_t fraction = bits & ((Bits{1} << MantissaBits) - 1);
    const std::uint64_t mantissa = fraction | std::uint64_t{biased != 0} << MantissaBits;
    const int exponent = (biased != 0 ? biased : 1) - Bias - MantissaBits;
    const Decimal decimal =
        shortest<(sizeof bits == 4)>(mantissa, exponent, fraction == 0 && biased > 1);

    // Like `std::to_chars`, this uses an exponent only where that is shorter.
    const DigitText<sizeof bits / 4 + 1> text(decimal.digits);
    const auto length = static_cast<int>(text.significant);
    const int whole = static_cast<int>(text.count) + decimal.exponent;
    const int with_exponent = length + (length > 1 ? 1 : 0) + 4;
    if (whole > 0 && whole < length) {
        text.put(out, static_cast<unsigned>(whole));
        return out + length + 1;
    }
    if (whole <= 0 && 2 - whole + length <= with_exponent) {
        write_as(out, read_as<std::uint64_t>("0.00000"));
        text.put(out + 2 - whole);
        return out + 2 - whole + length;
    }
    if (whole > 0 && whole <= with_exponent) {
        out = exponent > 0 ? put_whole(out, mantissa, exponent)
                           : put_integer(out, mantissa >> -exponent);
        return write_as(out, read_as<std::uint16_t>(".0")), out + 2;
    }
    text.put(out, 1);
    return put_exponent(out + with_exponent - 4, whole - 1);
}

} // namespace

PowersOfTen::PowersOfTen() {
    BigNumber power;
    power.limbs[0] = 1;
    for (int exponent = 0; exponent <= greatest; ++exponent, power.multiply_by_five())
        all[exponent - least] = power.rounded_up();
    power = {};
    power.limbs[BigNumber::length - 1] = 1u << 31;
    for (int exponent = -1; exponent >= least; --exponent) {
        power.divide_by_five();
        all[exponent - least] = power.rounded_up();
    }
}

char* put_long_integer(char* out, std::uint64_t number) {
    out = put_integer(out, number / 100000000);
    write_as(out, spread_digits(number % 100000000) + in_each_byte('0'));
    return out + 8;
}

char* put_float(char* out, float number) {
    // A load rounds to a double first, which would turn the shortest digits of this one float into
    // its neighbour.
    constexpr std::uint32_t rounded_twice = 0x15ae43fd;
    const auto bits = read_as<std::uint32_t>(&number);
    if ((bits & 0x7fffffff) == rounded_twice)
        return put_float(out, static_cast<double>(number));
    return put_bits<std::uint32_t, 23, 127>(out, bits);
}

char* put_float(char* out, double number) {
    return put_bits<std::uint64_t, 52, 1023>(out, read_as<std::uint64_t>(&number));
}

std::uint64_t nearest_double(std::string_view text) {
    // Without a decimal point, `strtod` reads it in the same way in every locale.
    const std::size_t mark = text.find_first_of("eE");
    std::string digits(text.substr(0, mark));
    long long exponent = 0;
    if (mark != text.npos)
        exponent = std::strtoll(std::string(text.substr(mark + 1)).c_str(), nullptr, 10);
    if (const std::size_t point = digits.find('.'); point != digits.npos) {
        digits.erase(point, 1);
        exponent -= exponent > INT32_MIN ? static_cast<long long>(digits.size() - point) : 0;
    }
    const double number =
        std::strtod(join({digits, "e", std::to_string(exponent)}).c_str(), nullptr);
    return read_as<std::uint64_t>(&number);
}

} // namespace mirrorc::saving
