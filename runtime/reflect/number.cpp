// Numbers of any width, in memory and as text.
#include "internal.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace mirrorc::detail {

namespace {

std::size_t width_of(Kind kind) {
    const Kind narrowest = is_signed(kind) ? Kind::I8 : Kind::U8;
    return std::size_t{8} << (static_cast<int>(kind) - static_cast<int>(narrowest));
}

/// The digits of a C++ literal, without separators, a plus sign or these suffixes.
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

bool Integer::fits(std::size_t width, bool is_signed) const {
    if (!is_signed)
        return !negative && (width >= 64 || bits >> width == 0);
    return (negative ? ~bits : bits) >> (std::min<std::size_t>(width, 64) - 1) == 0;
}

// These two copy the low bytes, which come first on every machine that the tables suit.

Integer load_integer(const void* data, Kind kind) {
    const std::size_t width = kind == Kind::Boolean ? 8 : width_of(kind);
    std::uint64_t bits = 0;
    copy_plain(&bits, data, width / 8);
    const bool negative = is_signed(kind) && bits >> (width - 1) != 0;
    if (negative && width < 64)
        bits |= ~std::uint64_t{0} << width;
    return {bits, negative};
}

Result<> store_integer(void* data, Kind kind, Integer value) {
    const std::size_t width = kind == Kind::Boolean ? 1 : width_of(kind);
    if (!value.fits(width, is_signed(kind)))
        return Error::OutOfRange;
    copy_plain(data, &value.bits, (width + 7) / 8);
    return {};
}

double load_floating(const void* data, Kind kind) {
    if (kind == Kind::F32)
        return *static_cast<const float*>(data);
    // It may be the `long double` of MSVC.
    double value;
    std::memcpy(&value, data, sizeof value);
    return value;
}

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
    std::uint64_t magnitude = 0;
    const auto [end, error] = std::from_chars(first, last, magnitude, base);
    if (error != std::errc() || end != last || (minus && magnitude > std::uint64_t{1} << 63))
        return {};
    return Integer{minus ? 0 - magnitude : magnitude, minus && magnitude != 0};
}

std::optional<double> parse_number(std::string_view text) {
    if (const auto integer = parse_integer(text)) {
        return integer->negative ? static_cast<double>(static_cast<std::int64_t>(integer->bits))
                                 : static_cast<double>(integer->bits);
    }
    std::string digits = digits_of(text, "fFlL");
    if (digits.empty() || digits.find_first_not_of("0123456789+-.eE") != digits.npos)
        return {};
    // libc++ was late to read floats with from_chars, and strtod wants the locale's decimal point.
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
