// Scans the tokens of JSON. A function that takes a position returns the one after its token, or
// null if the text does not match.
#pragma once

#include "../numbers/digits.h"
#include "../source.h"

namespace mirrorc::saving {

inline const char* skip_space(const char* at, const char* end) {
    while (at != end && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        ++at;
    return at;
}

MIRRORC_INLINE const char* scan_char(const char* at, const char* end, char wanted) {
    if (MIRRORC_LIKELY(at != end && *at == wanted))
        return at + 1;
    at = skip_space(at, end);
    return at != end && *at == wanted ? at + 1 : nullptr;
}

MIRRORC_INLINE const char* scan_word(const char* at, const char* end, std::string_view word) {
    const bool is_there = static_cast<std::size_t>(end - at) >= word.size() &&
                          detail::same_name({at, word.size()}, word);
    return is_there ? at + word.size() : nullptr;
}

/// Sets the top bit of the first byte that is not ASCII or needs an escape, and perhaps of later
/// ones.
inline std::uint64_t mark_special_bytes(std::uint64_t word) {
    const std::uint64_t quotes = (word ^ in_each_byte('"')) - in_each_byte(1);
    const std::uint64_t backslashes = (word ^ in_each_byte('\\')) - in_each_byte(1);
    return (quotes | backslashes | (word - in_each_byte(' ')) | word) & in_each_byte(0x80);
}

/// Skips ASCII that needs no escape.
MIRRORC_INLINE const char* skip_plain_text(const char* at, const char* end) {
    for (; end - at >= 8; at += 8) {
        if (const std::uint64_t special = mark_special_bytes(read_as<std::uint64_t>(at)))
            return at + trailing_zeros(special) / 8;
    }
    while (at != end && static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\')
        ++at;
    return at;
}

const char* scan_unusual_string(const char* at, const char* end, std::string_view& text,
                                std::string& decoded);

/// Scans from after the opening quote. `text` points into `decoded` if the string had escapes.
MIRRORC_INLINE const char* scan_string(const char* at, const char* end, std::string_view& text,
                                       std::string& decoded) {
    const char* const stop = skip_plain_text(at, end);
    if (stop == end || *stop != '"')
        return scan_unusual_string(at, end, text, decoded);
    text = {at, static_cast<std::size_t>(stop - at)};
    return stop + 1;
}

/// Returns how many digits a word starts with.
MIRRORC_INLINE unsigned count_leading_digits(std::uint64_t text) {
    const std::uint64_t word = text ^ in_each_byte('0');
    const std::uint64_t others = (word | (word + in_each_byte(0x76))) & in_each_byte(0x80);
    return (trailing_zeros(others >> 7 | std::uint64_t{1} << 63) + 1) / 8;
}

/// Returns the number that the first `count` bytes of a word spell.
MIRRORC_INLINE std::uint64_t value_of_digits(std::uint64_t text, unsigned count) {
    std::uint64_t word = (text ^ in_each_byte('0')) << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return (word * 10000 + (word >> 32)) & 0xffffffff;
}

/// Adds the digits that follow to `number`, which overflows after nineteen of them.
const char* scan_any_digits(const char* at, const char* end, std::uint64_t& number);

/// Works like `scan_any_digits`. If `Words` is 2, it reads up to fifteen digits with no branch on
/// their count.
template <int Words>
MIRRORC_INLINE const char* scan_digits(const char* at, const char* end, std::uint64_t& number) {
    if (MIRRORC_LIKELY(end - at >= std::ptrdiff_t{8} * Words)) {
        const auto first = read_as<std::uint64_t>(at);
        const auto second = Words == 2 ? read_as<std::uint64_t>(at + 8) : 0;
        const unsigned count = count_leading_digits(first);
        const unsigned more = Words == 2 ? count_leading_digits(second) * (count / 8) : 0;
        if (MIRRORC_LIKELY(count + more < 8 * Words)) {
            number = number * small_powers_of_ten[count] + value_of_digits(first, count);
            if constexpr (Words == 2)
                number = number * small_powers_of_ten[more] + value_of_digits(second, more);
            return at + count + more;
        }
    }
    std::uint64_t sum = number;
    at = scan_any_digits(at, end, sum);
    number = sum;
    return at;
}

struct Number {
    /// `Natural`, `Negative`, or `Double`, which may be infinite.
    Item::Form form;
    std::uint64_t bits;
};

/// Scans a number that has an exponent or too many digits. `digits_end` is where an exponent would
/// start.
const char* scan_unusual_number(const char* start, const char* digits_end, const char* end,
                                Number& number);

/// Calls `scan_unusual_number` on a copy, so that the caller's own number can stay in registers.
MIRRORC_INLINE const char* scan_rest_of_number(const char* start, const char* digits_end,
                                               const char* end, Number& number) {
    Number copy{};
    const char* const after = scan_unusual_number(start, digits_end, end, copy);
    number = copy;
    return after;
}

MIRRORC_INLINE const char* scan_number(const char* start, const char* end, Number& number) {
    if (start == end)
        return nullptr;
    const bool is_negative = *start == '-';
    const char* const first = start + (is_negative ? 1 : 0);
    std::uint64_t digits = 0;
    const char* const point = scan_digits<1>(first, end, digits);
    if (point == first || (*first == '0') > (point == first + 1))
        return nullptr;
    const bool has_point = point != end && *point == '.';
    const char* const at = has_point ? scan_digits<2>(point + 1, end, digits) : point;
    if (at == point + 1)
        return nullptr;
    if (at - first > 18 + (has_point ? 2 : 0) || (at != end && (*at | 0x20) == 'e'))
        return scan_rest_of_number(start, at, end, number);

    if (!has_point && (digits != 0 || !is_negative)) {
        number = {is_negative ? Item::Negative : Item::Natural, is_negative ? 0 - digits : digits};
        return at;
    }
    const std::uint64_t bits =
        digits == 0 ? 0 : nearest_double(digits, static_cast<int>(point + 1 - at));
    if (bits == 0 && digits != 0)
        return scan_rest_of_number(start, at, end, number);
    number = {Item::Double, bits | std::uint64_t{is_negative} << 63};
    return at;
}

inline bool is_infinite(const Number& number) {
    return number.form == Item::Double && (number.bits >> 52 & 0x7ff) == 0x7ff;
}

} // namespace mirrorc::saving
