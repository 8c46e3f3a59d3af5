// Finds the keys of one set or map in another.
#include "comparer.h"

#include <algorithm>

namespace mirrorc::saving::patching {

/// Two containers with mostly the same keys usually list them in the same order.
void Comparer::match_in_order(const Buffer<Part>& present, const Buffer<Part>& wanted,
                              Buffer<std::size_t>& matches) {
    constexpr std::size_t farthest = 4;
    constexpr std::size_t most_misses = 64;
    std::size_t old = 0;
    std::size_t misses = 0;
    for (const Part key : wanted) {
        const std::size_t end = misses < most_misses ? old + farthest : old;
        std::size_t found = old;
        while (found < end && found < present.size() && !same(present[found], key))
            ++found;
        const bool is_found = found < end && found < present.size();
        matches.push_back(is_found ? found : no_match);
        misses = is_found ? 0 : misses + 1;
        old = is_found ? found + 1 : old;
    }
}

Buffer<std::size_t> Comparer::match_keys(const Buffer<Part>& present, const Buffer<Part>& wanted) {
    Buffer<std::size_t> matches;
    matches.reserve(wanted.size());
    match_in_order(present, wanted, matches);
    if (!any_in(matches, [](std::size_t match) { return match == no_match; }))
        return matches;
    Buffer<bool> is_taken;
    is_taken.extend(present.size());
    for (const std::size_t match : matches) {
        if (match != no_match)
            is_taken[match] = true;
    }

    Buffer<std::size_t> spare;
    for (std::size_t at = 0; at < present.size(); ++at) {
        if (!is_taken[at])
            spare.push_back(at);
    }
    if (wanted[0].plan)
        match_by_digest(present, spare, wanted, matches);
    else
        match_by_sorting(present, spare, wanted, matches);
    return matches;
}

void Comparer::match_by_digest(const Buffer<Part>& present, const Buffer<std::size_t>& spare,
                               const Buffer<Part>& wanted, Buffer<std::size_t>& matches) {
    IndexTable<ChainStart> chains;
    Buffer<std::size_t> next;
    for (const std::size_t at : spare)
        next.push_back(std::exchange(chains[digest(present[at])].first, next.size() + 1));
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        ChainStart* chain = matches[at] == no_match ? chains.find(digest(wanted[at])) : nullptr;
        std::size_t* link = chain ? &chain->first : nullptr;
        while (link && *link != 0 && !same(present[spare[*link - 1]], wanted[at]))
            link = &next[*link - 1];
        if (link && *link != 0) {
            matches[at] = spare[*link - 1];
            *link = next[*link - 1];
        }
    }
}

/// This sorts, because `Node`s may come from a sender who has chosen many keys with one digest.
void Comparer::match_by_sorting(const Buffer<Part>& present, const Buffer<std::size_t>& spare,
                                const Buffer<Part>& wanted, Buffer<std::size_t>& matches) {
    const auto key_at = [&](std::size_t at) -> const Node& { return present[spare[at]].node(); };
    const Buffer<std::size_t> sorted =
        sorted_positions(spare.size(), [&](std::size_t left, std::size_t right) {
            return compare(key_at(left), key_at(right)) < 0;
        });
    // At the first of each group of equal keys, this counts how many of them are matched.
    Buffer<std::size_t> taken;
    taken.extend(sorted.size());
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        if (matches[at] != no_match)
            continue;
        const Node& key = wanted[at].node();
        const auto is_lower = [&](std::size_t other) { return compare(key_at(other), key) < 0; };
        const auto first = static_cast<std::size_t>(
            std::partition_point(sorted.begin(), sorted.end(), is_lower) - sorted.begin());
        const std::size_t found = first < sorted.size() ? first + taken[first] : first;
        if (found < sorted.size() && key_at(sorted[found]) == key) {
            matches[at] = spare[sorted[found]];
            ++taken[first];
        }
    }
}

} // namespace mirrorc::saving::patching
