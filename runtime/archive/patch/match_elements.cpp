// Decides which old element of a list each new element comes from, and so whose unsaved state it
// keeps.
//
// Only saved values are available. If they leave a doubt, the element is recreated.
#include "align.h"

#include <algorithm>

namespace mirrorc::saving::patching {

namespace {

using Positions = Buffer<std::size_t>;

/// The unmatched elements between the same two matched ones.
struct Gap {
    Positions before;
    Positions after;
};

/// Where a digest occurs among the elements of each side.
struct Occurrence {
    struct Side {
        void add(std::size_t position) {
            last = position;
            ++count;
        }

        std::size_t count;
        std::size_t last;
    };

    bool is_once_in_each() const { return before.count == 1 && after.count == 1; }

    DigestKey key;
    Side before;
    Side after;
};

/// Adds a feature for each part of an element: a digest of the part and its path.
void add_features(const Node& node, std::uint64_t path, std::size_t depth,
                  Buffer<std::uint64_t>& features) {
    constexpr std::size_t deepest = 4;
    const auto* record = depth < deepest ? node.as<Node::Record>() : nullptr;
    const auto* list = depth == 0 ? node.as<Node::List>() : nullptr;
    if (record) {
        for (const Node::Member& member : record->members) {
            if (!is_link(member))
                add_features(member.value, mix(path, digest_text(member.key)), depth + 1, features);
        }
    } else if (list) {
        for (std::size_t at = 0; at < list->items.size(); ++at)
            add_features(list->items[at], mix(path, at), depth + 1, features);
    } else {
        features.push_back(mix(path, digest_node(node)));
    }
}

/// Measures what the changed elements of a gap have in common. Its indices count from the start of
/// the gap.
class Likeness {
public:
    Likeness(const Gap& gap, const std::vector<Node>& before, const std::vector<Node>& after) {
        for (const std::size_t at : gap.before)
            add(before[at], before_, &Occurrence::before);
        for (const std::size_t at : gap.after)
            add(after[at], after_, &Occurrence::after);
    }

    /// Visits the old elements that share with a new one a feature that no other element has.
    void each_candidate(std::size_t now, Callback<void(std::size_t old)> visit) const {
        std::size_t previous = no_match;
        for (const std::uint64_t feature : after_[now]) {
            const Occurrence& seen = *occurrences_.find(feature);
            if (seen.is_once_in_each() &&
                std::exchange(previous, seen.before.last) != seen.before.last)
                visit(seen.before.last);
        }
    }

    std::size_t shared(std::size_t old, std::size_t now) const {
        std::size_t count = 0;
        const std::uint64_t* other = before_[old].begin();
        for (const std::uint64_t feature : after_[now]) {
            other = std::lower_bound<const std::uint64_t*>(other, before_[old].end(), feature);
            count += other != before_[old].end() && *other == feature ? 1 : 0;
        }
        return count;
    }

    /// Returns the old element that has every feature which the new one shares with any old one,
    /// and the other way round. It returns `no_match` if there is none.
    std::size_t certain_match(std::size_t now) const {
        std::size_t found = no_match;
        each_candidate(now, [&](std::size_t old) { found = old; });
        if (found == no_match)
            return no_match;
        const std::size_t count = shared(found, now);
        return count == count_on(&Occurrence::before, after_[now]) &&
                       count == count_on(&Occurrence::after, before_[found])
                   ? found
                   : no_match;
    }

private:
    using Features = Buffer<std::uint64_t>;

    void add(const Node& element, Buffer<Features>& all, Occurrence::Side Occurrence::* side) {
        Features& features = all.emplace_back();
        add_features(element, 0, 0, features);
        std::sort(features.begin(), features.end());
        for (const std::uint64_t feature : features)
            (occurrences_[feature].*side).add(all.size() - 1);
    }

    std::size_t count_on(Occurrence::Side Occurrence::* side, const Features& features) const {
        std::size_t count = 0;
        for (const std::uint64_t feature : features)
            count += (occurrences_.find(feature)->*side).count != 0 ? 1 : 0;
        return count;
    }

    Buffer<Features> before_;
    Buffer<Features> after_;
    IndexTable<Occurrence> occurrences_;
};

class Matcher {
public:
    Matcher(Comparer& comparer, const std::vector<Node>& before, const std::vector<Node>& after)
        : before_(before, comparer), after_(after, comparer) {
        if (!match_unique()) {
            before_.forget_keys();
            after_.forget_keys();
            match_unique();
        }
        each_gap([&](const Gap& gap) { match_equal(gap); });
        match_moved_duplicates();
        each_gap([&](const Gap& gap) {
            if (gap.before.size() != gap.after.size())
                match_by_likeness(gap);
        });
        each_gap([&](const Gap& gap) {
            if (gap.before.size() == gap.after.size())
                match_by_position(gap);
        });
    }

    Positions matches;

private:
    struct Side {
        Side(const std::vector<Node>& list, Comparer& comparer) : nodes(list) {
            for (const Node& element : list) {
                const std::optional<std::uint64_t> key = comparer.digest_key(element);
                identities.push_back(key ? *key : digest_node(element));
                is_settled.push_back(key.has_value());
            }
        }

        void forget_keys() {
            for (std::size_t at = 0; at < nodes.size(); ++at) {
                if (std::exchange(is_settled[at], false))
                    identities[at] = digest_node(nodes[at]);
            }
        }

        const std::vector<Node>& nodes;
        /// The digest of each element's key, or of its value if it has none.
        Buffer<std::uint64_t> identities;
        /// An element is settled if it has a match, or has a key and so is never mistaken for
        /// another.
        Buffer<bool> is_settled;
    };

    // NOLINTNEXTLINE(readability-make-member-function-const): it writes to the buffers.
    void match(std::size_t old, std::size_t now) {
        matches[now] = old;
        before_.is_settled[old] = after_.is_settled[now] = true;
    }

    bool match_if_equal(std::size_t old, std::size_t now) {
        const bool is_equal = before_.identities[old] == after_.identities[now];
        if (is_equal)
            match(old, now);
        return is_equal;
    }

    IndexTable<Occurrence> count_identities(bool also_settled) const {
        IndexTable<Occurrence> table;
        for (std::size_t at = 0; at < before_.identities.size(); ++at) {
            if (also_settled || !before_.is_settled[at])
                table[before_.identities[at]].before.add(at);
        }
        for (std::size_t at = 0; at < after_.identities.size(); ++at) {
            if (also_settled || !after_.is_settled[at])
                table[after_.identities[at]].after.add(at);
        }
        return table;
    }

    /// Matches each key or value that occurs once in each list. It returns false if two elements
    /// share a key.
    bool match_unique() {
        const IndexTable<Occurrence> table = count_identities(true);
        for (const Occurrence& seen : table.entries) {
            if ((seen.before.count > 1 && before_.is_settled[seen.before.last]) ||
                (seen.after.count > 1 && after_.is_settled[seen.after.last]))
                return false;
        }
        while (matches.size() < after_.identities.size())
            matches.push_back(no_match);
        for (const Occurrence& seen : table.entries) {
            if (seen.is_once_in_each())
                match(seen.before.last, seen.after.last);
        }
        return true;
    }

    /// Visits the gaps that have elements on both sides. Elements that have moved do not bound a
    /// gap.
    void each_gap(Callback<void(const Gap&)> visit) const {
        const Buffer<bool> stays = longest_rising(matches);
        Gap gap;
        for (std::size_t old = 0, now = 0; now <= stays.size(); ++now) {
            if (now != stays.size() && !stays[now]) {
                if (!after_.is_settled[now])
                    gap.after.push_back(now);
                continue;
            }
            const std::size_t end = now != stays.size() ? matches[now] : before_.identities.size();
            for (; old < end; ++old) {
                if (!before_.is_settled[old])
                    gap.before.push_back(old);
            }
            if (!gap.before.empty() && !gap.after.empty())
                visit(gap);
            gap.before.clear();
            gap.after.clear();
        }
    }

    /// Matches equal elements that are equally far from the start of the gap, or from its end.
    void match_equal(const Gap& gap) {
        std::size_t first = 0;
        std::size_t old = gap.before.size();
        std::size_t now = gap.after.size();
        while (first < old && first < now && match_if_equal(gap.before[first], gap.after[first]))
            ++first;
        for (; first < old && first < now; --old, --now) {
            if (!match_if_equal(gap.before[old - 1], gap.after[now - 1]))
                break;
        }
        for (; old == now && first < old; ++first)
            match_if_equal(gap.before[first], gap.after[first]);
    }

    /// Matches the remaining equal elements in order, if their number has not changed.
    void match_moved_duplicates() {
        const IndexTable<Occurrence> table = count_identities(false);
        // For each element, this has the position of the previous equal one.
        Positions previous;
        previous.extend(before_.identities.size());
        for (std::size_t at = 0; at < previous.size(); ++at) {
            if (!before_.is_settled[at])
                previous[at] = std::exchange(table.find(before_.identities[at])->before.last, at);
        }
        for (std::size_t at = matches.size(); at-- != 0;) {
            Occurrence* const seen =
                after_.is_settled[at] ? nullptr : table.find(after_.identities[at]);
            if (seen && seen->before.count == seen->after.count)
                match(std::exchange(seen->before.last, previous[seen->before.last]), at);
        }
    }

    /// Elements were added or removed in this gap, so positions are meaningless.
    void match_by_likeness(const Gap& gap) {
        const Likeness likeness(gap, before_.nodes, after_.nodes);
        for (std::size_t now = 0; now < gap.after.size(); ++now) {
            if (const std::size_t old = likeness.certain_match(now); old != no_match)
                match(gap.before[old], gap.after[now]);
        }
    }

    /// Assumes that each element has changed in place, unless it is more like an element at another
    /// position.
    void match_by_position(const Gap& gap) {
        Buffer<bool> is_doubtful;
        is_doubtful.extend(gap.after.size());
        if (gap.after.size() > 1) {
            const Likeness likeness(gap, before_.nodes, after_.nodes);
            for (std::size_t now = 0; now < gap.after.size(); ++now) {
                const std::size_t in_place = likeness.shared(now, now);
                likeness.each_candidate(now, [&](std::size_t old) {
                    const std::size_t count = old == now ? 0 : likeness.shared(old, now);
                    if (count > in_place && count > likeness.shared(old, old))
                        is_doubtful[old] = is_doubtful[now] = true;
                });
            }
        }
        for (std::size_t at = 0; at < gap.after.size(); ++at) {
            if (!is_doubtful[at])
                match(gap.before[at], gap.after[at]);
        }
    }

    Side before_;
    Side after_;
};

} // namespace

Buffer<std::size_t> match_elements(Comparer& comparer, const std::vector<Node>& before,
                                   const std::vector<Node>& after) {
    return std::move(Matcher(comparer, before, after).matches);
}

} // namespace mirrorc::saving::patching
