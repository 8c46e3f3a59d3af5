#include "align.h"

#include "../index_table.h"

#include <algorithm>

namespace mirrorc::saving::patching {

namespace {

/// The elements from `start` up to `end`.
struct Stretch {
    std::size_t size() const { return end - start; }

    std::size_t start;
    std::size_t end;
};

class Aligner {
public:
    Aligner(Comparer& comparer, const Elements& before, const Elements& after,
            Callback<void(std::size_t)> on_same)
        : comparer_(comparer), before_(before), after_(after), on_same_(on_same) {}

    /// Pairs the common start and end, and then the rest by position. If that goes badly, elements
    /// have probably shifted far, and with `may_search` it looks for them.
    void pair(Stretch old, Stretch now, bool may_search) {
        while (old.size() != 0 && now.size() != 0 && same(old.start, now.start))
            add(old.start++, now.start++, 1, true);
        std::size_t tail = 0;
        for (; old.size() != 0 && now.size() != 0 && same(old.end - 1, now.end - 1); ++tail) {
            --old.end;
            --now.end;
        }

        const std::size_t mark = pairings.size();
        std::size_t alike = 0;
        if (!pair_nearby(old, now, alike) && may_search) {
            const Buffer<std::size_t> matches = search(old, now);
            const Buffer<bool> stays = longest_rising(matches);
            if (static_cast<std::size_t>(std::count(stays.begin(), stays.end(), true)) > alike) {
                pairings.truncate(mark);
                pair_around(old, now, matches, stays);
            }
        }
        if (tail != 0)
            add(old.end, now.end, tail, true);
    }

    Buffer<Pairing> pairings;

private:
    struct Seen {
        NumberKey key;
        std::size_t position;
        std::uint32_t times_before;
        std::uint32_t times_after;
    };

    /// Compares two elements. It caches the pairs that end the common start and end, which come up
    /// again and may be large.
    bool same(std::size_t old, std::size_t now) {
        const auto is_this = [&](const Pairing& known) {
            return known.count != 0 && known.before == old && known.after == now;
        };
        if (any_in(first_differences_, is_this))
            return false;
        if (comparer_.same(before_[old], after_[now])) {
            on_same_(old);
            return true;
        }
        if (first_differences_[1].count == 0)
            first_differences_[first_differences_[0].count] = {old, now, 1, false};
        return false;
    }

    void add(std::size_t old, std::size_t now, std::size_t count, bool are_same) {
        add_pairing(pairings, {old, now, count, are_same});
    }

    /// Pairs by position, but skips a few elements of the longer side where that realigns the two.
    /// It returns whether the result is good.
    bool pair_nearby(Stretch old, Stretch now, std::size_t& alike) {
        constexpr std::size_t farthest = 8;
        std::size_t changed = 0;
        std::size_t in_a_row = 0;
        bool is_misaligned = false;
        for (; old.size() != 0 && now.size() != 0; ++old.start, ++now.start) {
            bool is_same = same(old.start, now.start);
            const bool has_shrunk = old.size() > now.size();
            const std::size_t excess =
                has_shrunk ? old.size() - now.size() : now.size() - old.size();
            for (std::size_t skip = 1; !is_same && skip <= std::min(excess, farthest); ++skip) {
                is_same = has_shrunk ? same(old.start + skip, now.start)
                                     : same(old.start, now.start + skip);
                (has_shrunk ? old : now).start += is_same ? skip : 0;
            }
            add(old.start, now.start, 1, is_same);
            ++(is_same ? alike : changed);
            in_a_row = is_same ? 0 : in_a_row + 1;
            is_misaligned = is_misaligned || in_a_row > farthest;
        }
        const bool is_single_change = changed == 1 && alike == 0 && old.size() == now.size();
        return changed == 0 || is_single_change ||
               (!is_misaligned && changed <= alike && old.size() == now.size());
    }

    /// Returns, for each element of `now`, the equal element of `old` if both are unique.
    Buffer<std::size_t> search(Stretch old, Stretch now) {
        IndexTable<Seen> seen;
        for (std::size_t at = old.start; at < old.end; ++at) {
            Seen& element = seen[comparer_.digest(before_[at])];
            element.position = at;
            ++element.times_before;
        }
        Buffer<Seen*> found;
        for (std::size_t at = now.start; at < now.end; ++at) {
            if (Seen* element = found.push_back(seen.find(comparer_.digest(after_[at]))))
                ++element->times_after;
        }
        Buffer<std::size_t> matches;
        for (const Seen* element : found) {
            const bool is_unique =
                element && element->times_before == 1 && element->times_after == 1;
            matches.push_back(is_unique ? element->position : no_match);
        }
        return matches;
    }

    /// Pairs the matches that have not moved, and then the elements between them.
    void pair_around(Stretch old, Stretch now, const Buffer<std::size_t>& matches,
                     const Buffer<bool>& stays) {
        const std::size_t first = now.start;
        for (std::size_t at = first; at < now.end; ++at) {
            if (!stays[at - first])
                continue;
            const std::size_t match = matches[at - first];
            pair({old.start, match}, {now.start, at}, false);
            add(match, at, 1, same(match, at));
            old.start = match + 1;
            now.start = at + 1;
        }
        pair(old, now, false);
    }

    Comparer& comparer_;
    const Elements& before_;
    const Elements& after_;
    Callback<void(std::size_t)> on_same_;
    Pairing first_differences_[2] = {};
};

} // namespace

void add_pairing(Buffer<Pairing>& pairings, const Pairing& next) {
    Pairing* const last = pairings.empty() ? nullptr : &pairings.back();
    if (last && last->are_same == next.are_same && last->before + last->count == next.before &&
        last->after + last->count == next.after)
        last->count += next.count;
    else
        pairings.push_back(next);
}

Buffer<Pairing> align(Comparer& comparer, const Elements& before, const Elements& after,
                      Callback<void(std::size_t)> on_same) {
    Aligner aligner(comparer, before, after, on_same);
    aligner.pair({0, before.size()}, {0, after.size()}, true);
    aligner.pairings.push_back({before.size(), after.size(), 0, true});
    return std::move(aligner.pairings);
}

bool match_by_key(Comparer& comparer, const Elements& before, const Elements& after,
                  Buffer<std::size_t>& matches) {
    struct Keyed {
        NumberKey key;
        /// The position in `before`, counted from one.
        std::size_t before;
        bool is_in_after;
    };
    IndexTable<Keyed> keys;
    for (std::size_t at = 0; at < before.size(); ++at) {
        const std::optional<std::uint64_t> key = comparer.digest_key(before[at]);
        if (!key || std::exchange(keys[*key].before, at + 1) != 0)
            return false;
    }
    for (std::size_t at = 0; at < after.size(); ++at) {
        const std::optional<std::uint64_t> key = comparer.digest_key(after[at]);
        Keyed* const entry = key ? &keys[*key] : nullptr;
        if (!entry || std::exchange(entry->is_in_after, true))
            return false;
        matches.push_back(entry->before == 0 ? no_match : entry->before - 1);
    }
    return true;
}

Buffer<bool> longest_rising(const Buffer<std::size_t>& matches) {
    // For each length, `ends` has the last index of the rising sequence of that length with the
    // lowest end.
    Buffer<std::size_t> ends;
    Buffer<std::size_t> previous;
    previous.extend(matches.size());
    for (std::size_t at = 0; at < matches.size(); ++at) {
        if (matches[at] == no_match)
            continue;
        const auto is_lower = [&](std::size_t end) { return matches[end] < matches[at]; };
        std::size_t* const place = ends.empty() || is_lower(ends.back())
                                       ? ends.end()
                                       : std::partition_point(ends.begin(), ends.end(), is_lower);
        previous[at] = place == ends.begin() ? no_match : place[-1];
        if (place == ends.end())
            ends.push_back(at);
        else
            *place = at;
    }
    Buffer<bool> stays;
    stays.extend(matches.size());
    for (std::size_t at = ends.empty() ? no_match : ends.back(); at != no_match; at = previous[at])
        stays[at] = true;
    return stays;
}

} // namespace mirrorc::saving::patching
