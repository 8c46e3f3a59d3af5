// The names and metadata of types, properties, functions and enumerators, and tables of them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/result.h>
#include <mirrorc/views.h>

#include <cstring>
#include <optional>
#include <string_view>

namespace mirrorc {

/// One argument of a marker, such as `Editable` or `ClampMin = 1`.
struct Specifier {
    /// The part before the equals sign.
    std::string_view name;
    /// The part after the equals sign. It is empty for a flag.
    std::string_view value = {};
};

/// The name and the metadata of a type, a property, a function or an enumerator.
struct MIRRORC_API Named {
    /// The reflected name. That of a type includes its namespaces.
    std::string_view name;
    /// The marker's specifiers, sorted by name, with the doc comment as `ToolTip`.
    Span<Specifier> specifiers = {};

    /// Returns the value of the specifier with this name, which is empty for a flag. A value that
    /// `attach_metadata` has set takes precedence.
    std::optional<std::string_view> metadata(std::string_view key) const;
    /// Returns true if it has a specifier or attached metadata with this key.
    bool has(std::string_view key) const { return metadata(key).has_value(); }
    /// Returns the metadata as a number. It reads C++ literals, such as the `-0.5f` of a
    /// `ClampMin`.
    std::optional<double> number(std::string_view key) const;
    /// Returns true if `FormerName` lists this name.
    bool was_named(std::string_view former) const;
};

namespace detail {

template <class Word>
std::uint64_t load(const char* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// Packs a name of up to eight bytes, or the last eight bytes of a longer one, into an integer.
inline std::uint64_t last_word(const char* text, std::size_t size) {
    if (size >= 8)
        return load<std::uint64_t>(text + size - 8);
    if (size >= 4)
        return load<std::uint32_t>(text) | load<std::uint32_t>(text + size - 4) << 32;
    if (size == 0)
        return 0;
    return load<std::uint8_t>(text) | load<std::uint8_t>(text + size / 2) << 8 |
           load<std::uint8_t>(text + size - 1) << 16;
}

/// The emitter computes the same hash, as on a little-endian machine, to lay out each `Table`.
inline std::uint32_t hash_name(std::string_view name) {
    constexpr std::uint64_t factor = 0x9e3779b97f4a7c15;
    std::uint64_t hash = name.size();
    for (std::size_t at = 0; at + 8 < name.size(); at += 8)
        hash = (hash ^ load<std::uint64_t>(name.data() + at)) * factor;
    hash ^= last_word(name.data(), name.size());
    return static_cast<std::uint32_t>(((hash ^ hash >> 29) * factor) >> 32);
}

/// For names this short, a call to `memcmp` costs more than the comparison.
inline bool same_name(std::string_view left, std::string_view right) {
    const std::size_t size = left.size();
    if (size != right.size())
        return false;
    for (std::size_t at = 0; at + 8 < size; at += 8) {
        if (load<std::uint64_t>(left.data() + at) != load<std::uint64_t>(right.data() + at))
            return false;
    }
    return last_word(left.data(), size) == last_word(right.data(), size);
}

} // namespace detail

/// Members in the order of their declaration, with a hash index of their names.
template <class T>
class Table : public Span<T> {
public:
    constexpr Table() = default;
    /// Generated code makes a table with this. Each bucket of `index` stores a position counted
    /// from one, or zero if it is empty, as at least one must be. The rows from `count` on are
    /// visible only to the script back ends, which know their positions.
    template <std::size_t N, std::size_t Buckets>
    constexpr Table(const T (&members)[N], const std::uint32_t (&index)[Buckets],
                    std::size_t count = N)
        : Span<T>(members, count), index_(index), mask_(Buckets - 1) {}
    /// Makes the table of a type that is created at run time. The size of `index` must be a power
    /// of two.
    constexpr Table(Span<T> members, Span<std::uint32_t> index)
        : Span<T>(members), index_(index.begin()),
          mask_(static_cast<std::uint32_t>(index.size() - 1)) {}

    /// Returns the first member with this name, or null.
    const T* find(std::string_view name) const {
        if (!index_)
            return nullptr;
        for (std::uint32_t bucket = detail::hash_name(name);; ++bucket) {
            const std::uint32_t position = index_[bucket & mask_];
            if (position == 0)
                return nullptr;
            if (const T& member = (*this)[position - 1]; detail::same_name(name, member.name))
                return &member;
        }
    }

private:
    const std::uint32_t* index_ = nullptr;
    std::uint32_t mask_ = 0;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
