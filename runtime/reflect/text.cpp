// Between UTF-8 and the code units of wide strings.
#include "internal.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace mirrorc::detail {

namespace {

bool is_high_surrogate(std::uint64_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

bool is_low_surrogate(std::uint64_t unit) {
    return unit >= 0xdc00 && unit < 0xe000;
}

std::uint32_t unit_at(const char* place, std::size_t unit_size) {
    std::uint16_t narrow = 0;
    std::uint32_t wide = 0;
    std::memcpy(unit_size == 2 ? static_cast<void*>(&narrow) : &wide, place, unit_size);
    return narrow | wide;
}

void append_unit(std::string& units, std::uint64_t unit, std::size_t unit_size) {
    const auto narrow = static_cast<std::uint16_t>(unit);
    const auto wide = static_cast<std::uint32_t>(unit);
    const void* const bytes = unit_size == 2 ? static_cast<const void*>(&narrow) : &wide;
    units.append(static_cast<const char*>(bytes), unit_size);
}

/// How many bytes follow the first. UTF-8 ends at three, and its pattern goes on to six.
unsigned trailing_bytes(std::uint64_t code) {
    unsigned count = code < 0x80 ? 0 : 1;
    while (count != 0 && code >> (5 * count + 6) != 0)
        ++count;
    return count;
}

void append_utf8(std::string& text, std::uint64_t code) {
    const unsigned trailing = trailing_bytes(code);
    const std::uint64_t mark = trailing == 0 ? 0 : 0xff80u >> trailing;
    text += static_cast<char>(mark | code >> 6 * trailing);
    for (unsigned left = trailing; left-- != 0;)
        text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
}

/// Takes one code off the front, if `append_utf8` could have written those bytes.
std::optional<std::uint64_t> take_code(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text[0]);
    unsigned ones = 0;
    while (ones < 8 && (first & 0x80u >> ones) != 0)
        ++ones;
    const unsigned trailing = ones == 0 ? 0 : ones - 1;
    if (ones == 1 || ones == 8 || trailing >= text.size())
        return {};

    std::uint64_t code = first & 0x7fu >> ones;
    for (const char byte : text.substr(1, trailing)) {
        if ((byte & 0xc0) != 0x80)
            return {};
        code = code << 6 | static_cast<std::uint64_t>(byte & 0x3f);
    }
    text.remove_prefix(trailing + 1);
    return trailing_bytes(code) == trailing ? std::optional(code) : std::nullopt;
}

/// The bytes that the string's own `assign` takes.
std::optional<std::string_view> units_for(const StringShape& string, std::string_view text,
                                          std::string& room) {
    return string.unit_size == 1 ? text : from_utf8(text, string.unit_size, room);
}

} // namespace

std::string_view to_utf8(std::string_view units, std::size_t unit_size, std::string& room) {
    room.clear();
    for (std::size_t at = 0; at < units.size(); at += unit_size) {
        std::uint64_t code = unit_at(&units[at], unit_size);
        if (unit_size == 2 && is_high_surrogate(code) && at + 2 < units.size()) {
            if (const std::uint32_t low = unit_at(&units[at + 2], 2); is_low_surrogate(low)) {
                code = 0x10000 + ((code - 0xd800) << 10 | (low - 0xdc00));
                at += 2;
            }
        }
        append_utf8(room, code);
    }
    return room;
}

std::optional<std::string_view> from_utf8(std::string_view text, std::size_t unit_size,
                                          std::string& room) {
    // Only a buffer on the heap is sure to be aligned, and to stay where it is if `room` moves.
    room.clear();
    room.reserve((text.size() + 1) * unit_size + sizeof(std::string));
    const std::uint64_t largest = unit_size == 2 ? 0x10ffff : 0xffffffff;
    for (std::uint64_t previous = 0; !text.empty();) {
        const std::optional<std::uint64_t> code = take_code(text);
        // Two halves of a pair would come back as one character.
        if (!code || *code > largest ||
            (unit_size == 2 && is_high_surrogate(previous) && is_low_surrogate(*code)))
            return {};
        previous = *code;
        const bool needs_pair = unit_size == 2 && *code >= 0x10000;
        if (needs_pair)
            append_unit(room, 0xd800 + ((*code - 0x10000) >> 10), 2);
        append_unit(room, needs_pair ? 0xdc00 + (*code & 0x3ff) : *code, unit_size);
    }
    append_unit(room, 0, unit_size);
    return std::string_view(room.data(), room.size() - unit_size);
}

void refuse_text() {
    constexpr const char* message = "the text is not UTF-8, so a wide string cannot hold it";
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::invalid_argument(message);
#else
    std::fprintf(stderr, "mirrorc: %s\n", message);
    std::abort();
#endif
}

bool write_text(const Shape& shape, void* string, std::string_view text, std::string& room) {
    const std::optional<std::string_view> units = units_for(string_shape(shape), text, room);
    return units && string_shape(shape).assign(string, *units);
}

bool write_whole_text(const Shape& shape, void* string, std::string_view text, std::string& room) {
    const StringShape& operations = string_shape(shape);
    const std::optional<std::string_view> units = units_for(operations, text, room);
    return units && operations.assign(string, *units) &&
           operations.view(string).size() == units->size();
}

} // namespace mirrorc::detail
