// Paths such as `Inventory.Items[2].Count`, `Odds[Rare]` and `Stats["max hp"]`.
//
// - `.Name` selects a property, or `first` or `second` of a pair.
// - Brackets contain an index or a key. A key is a number, `true` or `false`, an enumerator, or
//   text. Text needs quotes if it contains `]` or starts with a quote. Within quotes, a backslash
//   escapes the next character.
// - A path follows pointers, optionals and variants automatically. To end at the contents of the
//   optional `Limit`, write `Limit.*`.
// - The empty path is the object itself.
#pragma once

#include <mirrorc/type.h>

namespace mirrorc {

/// The most parts that a path may have. A longer one is `Error::OutOfRange`.
inline constexpr std::size_t max_path_steps = 256;

/// Passes the value at the end of the path to `visit`. It may be a temporary, so do not keep the
/// `Ref`.
MIRRORC_API Result<> read_path(Ref object, std::string_view path,
                               Callback<Result<>(Ref value)> visit);

/// Passes the value at the end of the path to `change`, and writes it back through every setter and
/// bit-field along the path. It then calls the `FUNCTION(PropertyChanged)` of each struct along the
/// path, the innermost first. It never adds an element or a key.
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
    return detail::get_visited<T>([&](const auto& show) { return read_path(object, path, show); });
}

} // namespace mirrorc
