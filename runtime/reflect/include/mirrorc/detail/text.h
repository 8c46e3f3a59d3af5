// Reads and writes any string as UTF-8.
//
// A code unit that is not a character, such as half of a surrogate pair, is encoded as if it were
// one. Those bytes are not valid UTF-8, but they decode to the same code unit again, so nothing is
// lost.
#pragma once

#include <mirrorc/shape.h>

#include <string>

namespace mirrorc::detail {

/// Converts code units of two or four bytes to UTF-8. The result is stored in `room`.
MIRRORC_API std::string_view to_utf8(std::string_view units, std::size_t unit_size,
                                     std::string& room);

/// Converts UTF-8 to code units, which are stored in `room`. They are aligned, and a zero follows
/// them. It returns nothing if `to_utf8` could not have produced this text.
MIRRORC_API std::optional<std::string_view> from_utf8(std::string_view text, std::size_t unit_size,
                                                      std::string& room);

/// Throws a `std::invalid_argument`, for text that `from_utf8` has refused. With exceptions off it
/// aborts.
[[noreturn]] MIRRORC_API void refuse_text();

inline const StringShape& string_shape(const Shape& shape) {
    return static_cast<const StringShape&>(shape);
}

/// Returns a string's text as UTF-8. A wide string is converted into `room`, and any other is
/// viewed in place.
inline std::string_view read_text(const Shape& shape, void* string, std::string& room) {
    const StringShape& operations = string_shape(shape);
    const std::string_view units = operations.view(string);
    return operations.unit_size == 1 ? units : to_utf8(units, operations.unit_size, room);
}

/// Assigns UTF-8 text to a string. A view then points at `text`, or into `room` if it is wide. It
/// returns false if the text does not fit an array, or if the string is wide and the text is not
/// UTF-8.
MIRRORC_API bool write_text(const Shape& shape, void* string, std::string_view text,
                            std::string& room);

/// Does what `write_text` does, but also returns false if the string truncates the text, as a
/// `const char*` does at a zero.
MIRRORC_API bool write_whole_text(const Shape& shape, void* string, std::string_view text,
                                  std::string& room);

} // namespace mirrorc::detail
