// What types, properties, functions and enumerators share: a name, metadata, and tables by name.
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

    /// What the host attached under this key, or else the specifier's value.
    std::optional<std::string_view> metadata(std::string_view key) const;
    /// Returns true if it has a specifier or attached metadata with this key.
    bool has(std::string_view key) const { return metadata(key).has_value(); }
    /// The value read as a C++ number, such as the `-0.5f` of a `ClampMin`.
    std::optional<double> number(std::string_view key) const;
    /// Whether `FormerName` lists this name.
    bool was_named(std::string_view former) const;
};

namespace detail {

template <class Word>
std::uint64_t load(const char* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// All of a name of up to eight bytes, or the last eight of a longer one.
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
    /// `index` holds positions counted from one, and zero in at least one place. The rows from
    /// `count` on are for the script back ends, which know their positions.
    template <std::size_t N, std::size_t Buckets>
    constexpr Table(const T (&members)[N], const std::uint32_t (&index)[Buckets],
                    std::size_t count = N)
        : Span<T>(members, count), index_(index), mask_(Buckets - 1) {}
    /// For a type that is made at run time. The size of `index` is a power of two.
    constexpr Table(Span<T> members, Span<std::uint32_t> index)
        : Span<T>(members), index_(index.begin()),
          mask_(static_cast<std::uint32_t>(index.size() - 1)) {}

    /// The first member of this name, or null.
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
