// Chooses the names under which the values of an enum are saved.
#include "../index_table.h"
#include "../values.h"

#include <charconv>

namespace mirrorc::saving {

namespace {

bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

/// Counts the words in a name such as `FirstWeapon` or `MODE_MAX` that mark the end of a range or a
/// choice among the others. The value of such an enumerator moves when the enum grows.
std::size_t count_sentinel_words(std::string_view name) {
    constexpr std::string_view sentinels[] = {
        "first",   "last",   "min",     "max",  "minimum", "maximum", "count",
        "num",     "begin",  "start",   "end",  "all",     "default", "latest",
        "current", "lowest", "highest", "size", "total",   "sentinel"};
    std::size_t count = 0;
    std::string word;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char letter = name[at];
        if (letter != '_')
            word += is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
        const char next = at + 1 < name.size() ? name[at + 1] : '_';
        if (next != '_' && !(is_lower(letter) && is_upper(next)))
            continue;
        count += any_in(sentinels, [&](std::string_view known) { return known == word; }) ? 1 : 0;
        word.clear();
    }
    return count;
}

} // namespace

Buffer<Enumerator> saved_enumerators(const Type& type) {
    Buffer<Enumerator> saved;
    IndexTable<KeyCount> positions;
    for (const Enumerator& enumerator : type.enumerators) {
        std::size_t& position = positions[static_cast<std::uint64_t>(enumerator.value)].count;
        if (position == 0) {
            saved.push_back(enumerator);
            position = saved.size();
        } else if (count_sentinel_words(enumerator.name) <
                   count_sentinel_words(saved[position - 1].name)) {
            saved[position - 1] = enumerator;
        }
    }
    return saved;
}

std::string_view enum_name(const Buffer<Enumerator>& enumerators, bool is_mask, Kind kind,
                           std::uint64_t bits, std::string& scratch) {
    const auto value = static_cast<std::int64_t>(bits);
    // Most enums count up from zero.
    if (bits < enumerators.size() && enumerators[bits].value == value)
        return enumerators[bits].name;
    for (const Enumerator& enumerator : enumerators) {
        if (enumerator.value == value)
            return enumerator.name;
    }
    if (!is_mask)
        return {};

    const std::uint64_t all = unsigned_bits(bits, kind);
    std::uint64_t rest = all;
    scratch.clear();
    for (const Enumerator& enumerator : enumerators) {
        const std::uint64_t own = unsigned_bits(static_cast<std::uint64_t>(enumerator.value), kind);
        if ((own & all) == own && (own & rest) != 0) {
            scratch.append(scratch.empty() ? "" : "|").append(enumerator.name);
            rest &= ~own;
        }
    }
    if (rest != 0 && !scratch.empty()) {
        char digits[16];
        scratch.append("|0x").append(digits, std::to_chars(digits, digits + 16, rest, 16).ptr);
    }
    return scratch;
}

} // namespace mirrorc::saving
