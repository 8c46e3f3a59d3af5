// Parses C++ number literals, and reads booleans that may be single bits.
#include "internal.h"

#include <cstdio>
#include <cstdlib>
#include <limits>

namespace mirrorc::detail {

namespace {

/// Returns the digits of a C++ literal, without separators, a plus sign or these suffixes.
std::string digits_of(std::string_view text, std::string_view suffixes) {
    std::string digits;
    for (const char letter : trimmed(text)) {
        if (letter != '\'')
            digits += letter;
    }
    digits.erase(digits.find_last_not_of(suffixes) + 1);
    return digits.rfind('+', 0) == 0 ? digits.substr(1) : digits;
}

} // namespace

bool load_boolean(Ref ref) {
    if (has(ref.shape(), Shape::PackedBit))
        return static_cast<const BitShape&>(ref.shape()).get(ref.data(), RefAccess::bit(ref));
    return load_integer(ref.data(), Kind::Boolean).bits != 0;
}

std::optional<Integer> parse_integer(std::string_view text) {
    const std::string digits = digits_of(text, "uUlLzZ");
    const bool minus = digits.rfind('-', 0) == 0;
    const char* first = digits.data() + minus;
    const char* const last = digits.data() + digits.size();
    int base = 10;
    if (last - first > 1 && first[0] == '0') {
        const char mark = static_cast<char>(first[1] | 0x20);
        base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
        first += base == 8 ? 1 : 2;
    }
    return script::parse_digits({first, static_cast<std::size_t>(last - first)}, minus, base);
}

std::optional<double> parse_number(std::string_view text) {
    if (const auto integer = parse_integer(text)) {
        double whole = 0;
        script::convert(*integer, whole);
        return whole;
    }
    std::string digits = digits_of(text, "fFlL");
    if (digits.empty() || digits.find_first_not_of("0123456789+-.eE") != digits.npos)
        return {};
    // Older versions of libc++ have no from_chars for floats, and strtod expects the locale's
    // decimal point.
    if (const std::size_t point = digits.find('.'); point != digits.npos) {
        char half[16];
        const int length = std::snprintf(half, sizeof half, "%.1f", 0.5);
        digits.replace(point, 1, half + 1, static_cast<std::size_t>(length - 2));
    }
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (*end != '\0' || (value < 0 ? -value : value) > std::numeric_limits<double>::max())
        return {};
    return value;
}

} // namespace mirrorc::detail
