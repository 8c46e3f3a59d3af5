// Reads and writes any string as UTF-8.
//
// A code unit that is no character, such as half of a surrogate pair, is encoded as if it were one.
// Those bytes are not valid UTF-8, and they decode to the same code unit again, so nothing is lost.
#pragma once

#include <mirrorc/shape.h>

#include <string>

namespace mirrorc::detail {

/// `units` are the bytes of code units of two or four bytes each. The result lies in `room`.
MIRRORC_API std::string_view to_utf8(std::string_view units, std::size_t unit_size,
                                     std::string& room);

/// The reverse. The result is aligned, and a zero follows it. It is nothing if no code units would
/// give this text.
MIRRORC_API std::optional<std::string_view> from_utf8(std::string_view text, std::size_t unit_size,
                                                      std::string& room);

/// Throws a `std::invalid_argument`, for text that `from_utf8` has refused. With exceptions off it
/// aborts.
[[noreturn]] MIRRORC_API void refuse_text();

inline const StringShape& string_shape(const Shape& shape) {
    return static_cast<const StringShape&>(shape);
}

/// The text where it lies, or that of a wide string in `room`.
inline std::string_view read_text(const Shape& shape, void* string, std::string& room) {
    const StringShape& operations = string_shape(shape);
    const std::string_view units = operations.view(string);
    return operations.unit_size == 1 ? units : to_utf8(units, operations.unit_size, room);
}

/// A view comes to point at `text`, or a wide one into `room`. False if the text does not fit an
/// array, or is no UTF-8 and the string is wide.
MIRRORC_API bool write_text(const Shape& shape, void* string, std::string_view text,
                            std::string& room);

/// The same, and also false if the string cuts the text short, as a `const char*` does at a zero.
MIRRORC_API bool write_whole_text(const Shape& shape, void* string, std::string_view text,
                                  std::string& room);

} // namespace mirrorc::detail
