// The tokens that take more work: escapes, exponents, and looking ahead through a list.
#include "scan.h"

#include <charconv>

#if defined(__SSE2__) || defined(_M_X64)
#define MIRRORC_SSE2
#include <emmintrin.h>
#endif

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

/// One bit for each of 64 bytes.
struct Block {
    explicit Block(const char* bytes) {
#if defined(MIRRORC_SSE2)
        // NOLINTBEGIN(portability-simd-intrinsics): the other branch is the portable one.
        for (unsigned at = 0; at < 64; at += 16) {
            const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
            // This turns a square bracket into a curly one.
            const __m128i folded = _mm_or_si128(part, _mm_set1_epi8(0x20));
            const auto find = [&](__m128i among, char wanted) {
                const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(among, _mm_set1_epi8(wanted)));
                return static_cast<std::uint64_t>(found) << at;
            };
            quotes |= find(part, '"');
            backslashes |= find(part, '\\');
            commas |= find(part, ',');
            openings |= find(folded, '{');
            closings |= find(folded, '}');
        }
        // NOLINTEND(portability-simd-intrinsics)
#else
        for (unsigned at = 0; at < 64; at += 8) {
            const auto part = read_as<std::uint64_t>(bytes + at);
            const auto find = [&](std::uint64_t among, unsigned char wanted) {
                const std::uint64_t rest = among ^ in_each_byte(wanted);
                const std::uint64_t low = in_each_byte(0x7f);
                const std::uint64_t found = ~(((rest & low) + low) | rest | low);
                return (found * 0x0002040810204081 >> 56) << at;
            };
            quotes |= find(part, '"');
            backslashes |= find(part, '\\');
            commas |= find(part, ',');
            openings |= find(part | in_each_byte(0x20), '{');
            closings |= find(part | in_each_byte(0x20), '}');
        }
#endif
    }

    std::uint64_t quotes = 0;
    std::uint64_t backslashes = 0;
    std::uint64_t commas = 0;
    std::uint64_t openings = 0;
    std::uint64_t closings = 0;
};

/// Follows strings from one block to the next.
class StringTracker {
public:
    /// The bytes of the next block that lie outside strings.
    std::uint64_t outside(const Block& block) {
        std::uint64_t escaped = std::exchange(first_is_escaped_, 0);
        for (std::uint64_t rest = block.backslashes & ~escaped; rest != 0;) {
            const std::uint64_t backslash = rest & (0 - rest);
            escaped |= backslash << 1;
            first_is_escaped_ = backslash >> 63;
            rest &= ~(backslash | backslash << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        std::uint64_t inside = block.quotes & ~escaped;
        for (unsigned shift = 1; shift < 64; shift *= 2)
            inside ^= inside << shift;
        inside ^= is_open_;
        is_open_ = 0 - (inside >> 63);
        return ~inside;
    }

private:
    std::uint64_t first_is_escaped_ = 0;
    std::uint64_t is_open_ = 0;
};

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
        is_small = ++at != end && *at == '-';
        const char* const first = at + (at != end && (*at == '-' || *at == '+') ? 1 : 0);
        at = scan_digits(first, end, power);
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

std::size_t count_elements(const char* at, const char* end) {
    if (scan_letter(at, end, ']'))
        return 0;
    std::size_t count = 1;
    std::size_t depth = 0;
    StringTracker strings;
    for (char last[64];; at += 64) {
        const bool is_last = end - at <= 64;
        if (is_last) {
            std::memset(last, ' ', sizeof last);
            copy_bytes(last, at, static_cast<std::size_t>(end - at));
        }
        const Block block(is_last ? last : at);
        const std::uint64_t outside = strings.outside(block);
        const std::uint64_t openings = block.openings & outside;
        // Each bracket that enters or leaves an element flips all the bits above it.
        std::uint64_t between = depth == 0 ? ~std::uint64_t{0} : 0;
        for (std::uint64_t rest = openings | (block.closings & outside); rest != 0;
             rest &= rest - 1) {
            const std::uint64_t bracket = rest & (0 - rest);
            const std::size_t opens = (openings & bracket) != 0 ? 1 : 0;
            if (depth + opens == 0)
                return count + count_ones(block.commas & outside & between & (bracket - 1));
            between ^= depth + opens == 1 ? 0 - bracket : 0;
            depth += 2 * opens - 1;
        }
        count += count_ones(block.commas & outside & between);
        if (is_last)
            return count;
    }
}

} // namespace mirrorc::saving
