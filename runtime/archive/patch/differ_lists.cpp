// Finds the differences between lists, with the guards that identify each element.
#include "../index_table.h"
#include "chain.h"
#include "differ.h"

namespace mirrorc::saving::patching {

/// Makes the guards for a list whose elements have no keys.
class Differ::ListGuards {
public:
    /// `digests` has the digests of the unchanged elements, or is empty.
    ListGuards(Comparer& comparer, const Elements& before, const Elements& after,
               const Buffer<Pairing>& pairings, const Buffer<std::uint64_t>& digests)
        : comparer_(comparer), before_(before), after_(after) {
        each_change(pairings, [&](std::size_t old, std::size_t now, bool is_old, bool is_new) {
            if (is_old)
                occurrences_[comparer.digest(before[old])];
            if (is_new)
                occurrences_[comparer.digest(after[now])];
            if (is_old != is_new && now != 0)
                occurrences_[comparer.digest(after[now - 1])];
        });

        std::size_t old = 0;
        std::size_t now = 0;
        for (const Pairing& pairing : pairings) {
            const std::size_t changed = pairing.are_same ? 0 : pairing.count;
            for (; old < pairing.before + changed; ++old)
                count(comparer.digest(before[old]), true, false);
            for (; now < pairing.after + changed; ++now)
                count(comparer.digest(after[now]), false, true);
            for (; old < pairing.before + pairing.count; ++old, ++now)
                count(digests.empty() ? comparer.digest(before[old]) : digests[old], true, true);
        }
    }

    /// Visits the elements that were removed, added or changed. `now` is the index of a change
    /// after the earlier changes are made.
    static void each_change(const Buffer<Pairing>& pairings,
                            Callback<void(std::size_t old, std::size_t now, bool, bool)> visit) {
        std::size_t old = 0;
        std::size_t now = 0;
        for (const Pairing& pairing : pairings) {
            for (; old < pairing.before; ++old)
                visit(old, now, true, false);
            for (; now < pairing.after; ++now)
                visit(old, now, false, true);
            for (std::size_t at = 0; !pairing.are_same && at < pairing.count; ++at)
                visit(old + at, now + at, true, true);
            old += pairing.count;
            now += pairing.count;
        }
    }

    MIRRORC_NOINLINE SharedGuard of(std::size_t step, std::size_t old, std::size_t now, bool is_old,
                                    bool is_new) {
        Guard guard{Guard::List,
                    step,
                    {},
                    {before_.size(), before_digest_},
                    {after_.size(), after_digest_}};
        if (is_old || now != 0)
            guard.before.element = outline_if_unique(is_old ? before_[old] : after_[now - 1]);
        if (is_new || now != 0)
            guard.after.element = outline_if_unique(after_[is_new ? now : now - 1]);
        return share(std::move(guard));
    }

private:
    /// How often a value that some change must recognise occurs in each list.
    struct Occurrences {
        NumberKey key;
        std::size_t before;
        std::size_t after;
    };

    void count(std::uint64_t digest, bool is_old, bool is_new) {
        if (is_old)
            before_digest_ = extend_list_digest(before_digest_, digest);
        if (is_new)
            after_digest_ = extend_list_digest(after_digest_, digest);
        if (Occurrences* const found = occurrences_.find(digest)) {
            found->before += is_old ? 1 : 0;
            found->after += is_new ? 1 : 0;
        }
    }

    std::optional<Node> outline_if_unique(Part element) {
        const Occurrences* found = occurrences_.find(comparer_.digest(element));
        if (!found || found->before > 1 || found->after > 1)
            return {};
        return comparer_.outline(element);
    }

    Comparer& comparer_;
    const Elements& before_;
    const Elements& after_;
    IndexTable<Occurrences> occurrences_;
    std::uint64_t before_digest_ = 0;
    std::uint64_t after_digest_ = 0;
};

void Differ::by_element(Part before, Part after) {
    const Elements first(before);
    const Elements second(after);
    Buffer<std::size_t> matches;
    if (match_by_key(comparer, first, second, matches))
        by_key(first, second, matches);
    else
        by_index(first, second);
}

void Differ::by_index(const Elements& before, const Elements& after) {
    // A long list is digested as it is compared, while each element is in the processor's cache.
    constexpr std::size_t long_list = 1024;
    const Plan* plan = before.size() >= long_list ? before[0].plan : nullptr;
    Buffer<std::uint64_t> digests;
    digests.extend(plan && !plan->is(Plan::Flat) ? before.size() : 0);
    const Buffer<Pairing> pairings = align(comparer, before, after, [&](std::size_t old) {
        if (!digests.empty())
            digests[old] = comparer.digest(before[old]);
    });
    const bool keeps_all =
        before.size() == after.size() && pairings[0].are_same && pairings[0].count == before.size();
    if (keeps_all)
        return;
    ListGuards guards(comparer, before, after, pairings, digests);
    ListGuards::each_change(
        pairings, [&](std::size_t old, std::size_t now, bool is_old, bool is_new) {
            const Step step(*this, now, guards.of(path_.size(), old, now, is_old, is_new));
            const Part element = is_old ? before[old] : after[now];
            if (is_old && is_new)
                changed(element, after[now]);
            else
                record(is_old ? &element : nullptr, is_new ? &element : nullptr);
        });
}

MIRRORC_NOINLINE SharedGuard Differ::key_guard(Part element, Guard::Side Guard::* side,
                                               const Part* predecessor) {
    Guard guard{Guard::Keyed, path_.size(), comparer.key_of(element)};
    if (predecessor)
        (guard.*side).element = comparer.key_of(*predecessor);
    return share(std::move(guard));
}

MIRRORC_NOINLINE void Differ::record_move(const Part* from_after, const Part* to_after) {
    const Node old_key = from_after ? comparer.key_of(*from_after) : Node();
    const Node new_key = to_after ? comparer.key_of(*to_after) : Node();
    const Part sides[] = {old_key, new_key};
    const Step step(*this, follows_key);
    record(&sides[0], &sides[1]);
}

void Differ::by_key(const Elements& before, const Elements& after,
                    const Buffer<std::size_t>& matches) {
    // The changes are simulated in order, since each records its element's predecessor at that
    // time.
    Chain order(before.size());
    Buffer<Part> elements;
    Buffer<bool> is_kept;
    is_kept.extend(before.size());
    for (std::size_t at = 0; at < before.size(); ++at)
        elements.push_back(before[at]);
    const auto element = [&](std::size_t number) {
        return number == 0 ? nullptr : &elements[number - 1];
    };

    for (const std::size_t match : matches) {
        if (match != no_match)
            is_kept[match] = true;
    }
    for (std::size_t at = before.size(); at-- != 0;) {
        if (is_kept[at])
            continue;
        const Part* predecessor = element(order.previous(at + 1));
        const Step step(*this, at, key_guard(before[at], &Guard::before, predecessor));
        record(&elements[at], nullptr);
        order.remove(at + 1);
    }

    const Buffer<bool> stays = longest_rising(matches);
    std::size_t last = 0;
    for (std::size_t at = 0; at < after.size(); ++at) {
        const Part now = after[at];
        if (matches[at] == no_match) {
            const Step step(*this, at, key_guard(now, &Guard::after, element(last)));
            record(nullptr, &now);
            elements.push_back(now);
            last = order.add_after(last);
            continue;
        }
        const std::size_t number = matches[at] + 1;
        const bool differs = !comparer.same(before[matches[at]], now);
        if (differs || !stays[at]) {
            const Step step(*this, at, key_guard(now));
            if (!stays[at]) {
                record_move(element(order.previous(number)), element(last));
                order.move_after(number, last);
            }
            if (differs)
                changed(before[matches[at]], now);
        }
        last = number;
    }
}

} // namespace mirrorc::saving::patching
