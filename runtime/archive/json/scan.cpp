// Scans the tokens that take more work: escapes, exponents and long numbers.
#include "scan.h"

#include <charconv>

namespace mirrorc::saving {

namespace {

const char* scan_code_unit(const char* at, const char* end, std::uint32_t& unit) {
    const bool is_there = end - at >= 6 && at[0] == '\\' && at[1] == 'u' &&
                          std::from_chars(at + 2, at + 6, unit, 16).ptr == at + 6;
    return is_there ? at + 6 : nullptr;
}

void append_utf8(std::string& text, std::uint32_t code) {
    const unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(leads[following] | code >> 6 * following);
    for (unsigned left = following; left-- != 0;)
        text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
}

const char* scan_escape(const char* at, const char* end, std::string& decoded) {
    const std::size_t named = end - at >= 2 ? std::string_view("\"\\/bfnrt").find(at[1]) : SIZE_MAX;
    if (named != SIZE_MAX) {
        decoded += "\"\\/\b\f\n\r\t"[named];
        return at + 2;
    }
    std::uint32_t code = 0;
    at = scan_code_unit(at, end, code);
    if (at && code >= 0xd800 && code < 0xe000) {
        std::uint32_t low = 0;
        at = code < 0xdc00 ? scan_code_unit(at, end, low) : nullptr;
        if (low < 0xdc00 || low >= 0xe000)
            return nullptr;
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    }
    append_utf8(decoded, code);
    return at;
}

} // namespace

const char* scan_unusual_string(const char* at, const char* end, std::string_view& text,
                                std::string& decoded) {
    decoded.clear();
    for (const char* const start = at;;) {
        const char* const run = at;
        for (at = skip_plain_text(at, end); at != end && static_cast<signed char>(*at) < 0;)
            at = skip_plain_text(at + 1, end);
        const std::string_view piece(run, static_cast<std::size_t>(at - run));
        if (at == end || !is_utf8(piece) || (*at != '"' && *at != '\\'))
            return nullptr;
        if (*at == '"') {
            text = run == start ? piece : decoded.append(piece);
            return at + 1;
        }
        at = scan_escape(at, end, decoded.append(piece));
        if (!at)
            return nullptr;
    }
}

const char* scan_unusual_number(const char* start, const char* digits_end, const char* end,
                                Number& number) {
    const char* at = digits_end;
    std::uint64_t power = 0;
    bool is_small = false;
    if (at != end && (*at | 0x20) == 'e') {
        ++at;
        is_small = at != end && *at == '-';
        const char* const first = at + (at != end && (*at == '-' || *at == '+') ? 1 : 0);
        at = scan_any_digits(first, end, power);
        if (at == first)
            return nullptr;
        power = at - first > 6 ? 1000000 : power;
    }
    const bool is_negative = *start == '-';
    if (is_negative) {
        std::int64_t whole = 0;
        const std::from_chars_result read = std::from_chars(start++, at, whole);
        number = {Item::Negative, static_cast<std::uint64_t>(whole)};
        if (read.ptr == at && read.ec == std::errc())
            return at;
    } else {
        number.form = Item::Natural;
        const std::from_chars_result read = std::from_chars(start, at, number.bits);
        if (read.ptr == at && read.ec == std::errc())
            return at;
    }

    std::uint64_t digits = 0;
    std::size_t count = 0;
    int exponent = is_small ? -static_cast<int>(power) : static_cast<int>(power);
    const bool is_short = digits_end - start <= 40;
    for (const char* next = start; is_short && next != digits_end; ++next) {
        if (*next == '.') {
            exponent -= static_cast<int>(digits_end - next - 1);
        } else if (count != 0 || *next != '0') {
            digits = digits * 10 + static_cast<std::uint64_t>(*next - '0');
            ++count;
        }
    }
    std::uint64_t bits = count != 0 && count <= 19 ? nearest_double(digits, exponent) : 0;
    if (bits == 0)
        bits = nearest_double({start, static_cast<std::size_t>(at - start)});
    number = {Item::Double, bits | std::uint64_t{is_negative} << 63};
    return at;
}

const char* scan_any_digits(const char* at, const char* end, std::uint64_t& number) {
    for (; end - at >= 8; at += 8) {
        const auto word = read_as<std::uint64_t>(at);
        const unsigned count = count_leading_digits(word);
        number = number * small_powers_of_ten[count] + value_of_digits(word, count);
        if (count != 8)
            return at + count;
    }
    for (; at != end && *at >= '0' && *at <= '9'; ++at)
        number = number * 10 + static_cast<std::uint64_t>(*at - '0');
    return at;
}

} // namespace mirrorc::saving
