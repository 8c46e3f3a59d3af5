// Paths such as `Inventory.Items[2].Count` and `Stats["max hp"]`.
//
// `.Name` picks a property, or `first` or `second` of a pair. `[...]` holds an index, or a key: a
// number, `true` or `false`, an enumerator, or text, which needs quotes if it holds `]` or starts
// with `"`. Within quotes, `\` escapes the next character. A step looks through pointers and
// optionals, and `.*` ends at what one holds. The empty path is the object itself.
#pragma once

#include <mirrorc/type.h>

namespace mirrorc {

/// A longer path gives `Error::OutOfRange`.
inline constexpr std::size_t max_path_steps = 256;

/// Passes the value at the end of the path to `visit`. It may be a temporary, so do not keep the
/// `Ref`.
MIRRORC_API Result<> read_path(Ref object, std::string_view path,
                               Callback<Result<>(Ref value)> visit);

/// Writes back through every setter and bit-field on the way, and then calls `notify_changed` on
/// each struct on the way, the innermost first. It adds no element and no key.
MIRRORC_API Result<> edit_path(Ref object, std::string_view path,
                               Callback<Result<>(Ref value)> change);

/// Assigns the value at the end of the path, through `edit_path`. It converts as `Ref::set` does.
inline Result<> set_path(Ref object, std::string_view path, Ref value) {
    return edit_path(object, path, [&](Ref target) { return target.set(value); });
}

/// Returns a copy of the value at the end of the path.
MIRRORC_API Result<Value> get_path(Ref object, std::string_view path);

/// Returns a copy of the value at the end of the path, converted to `T`.
template <class T>
Result<T> get_path(Ref object, std::string_view path) {
    static_assert(!std::is_same_v<T, std::string_view>,
                  "a view could outlive what a getter returns: use read_path(), or std::string");
    return detail::get_shown<T>([&](const auto& show) { return read_path(object, path, show); });
}

} // namespace mirrorc
