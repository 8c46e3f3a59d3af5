// Sorts the keys of a set or a map, so that equal values give equal bytes.
#include "../numbers/bits.h"
#include "../saver.h"
#include "keys.h"

#include <algorithm>

namespace mirrorc::saving {

namespace {

/// Returns the first eight bytes of the text as a number that sorts as they do.
std::uint64_t rank_of_text(std::string_view text) {
    std::uint64_t rank = 0;
    for (std::size_t at = 0; at < 8; ++at)
        rank = rank << 8 | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0);
    return rank;
}

bool can_be_a_name(const Plan& plan, const void* key) {
    std::string scratch;
    if (plan.coding == Coding::Enum)
        return !enum_name(plan, key, scratch).empty();
    return plan.coding == Coding::String && is_utf8(view_string(plan, key)) &&
           !is_reserved(view_string(plan, key));
}

void sort_by_rank(KeyedEntry* first, KeyedEntry* last,
                  Callback<bool(const KeyedEntry&, const KeyedEntry&)> breaks_tie) {
    std::uint64_t varying = 0;
    for (const KeyedEntry* one = first; one != last; ++one)
        varying |= one->rank ^ first->rank;
    if (last - first < 48 || varying == 0) {
        return std::sort(first, last, [&](const KeyedEntry& left, const KeyedEntry& right) {
            return left.rank != right.rank ? left.rank < right.rank : breaks_tie(left, right);
        });
    }
    // Comparisons would mispredict half of their branches. So the entries are first swapped into
    // buckets, by the highest bits in which they differ.
    constexpr std::size_t buckets = 256;
    const unsigned shift = 56 - leading_zeros(varying | (buckets - 1));
    const auto bucket_of = [&](const KeyedEntry& one) {
        return static_cast<std::size_t>(one.rank >> shift) % buckets;
    };
    Buffer<std::size_t> bounds;
    bounds.extend(2 * buckets);
    std::size_t* const next = bounds.begin();
    std::size_t* const ends = next + buckets;
    for (const KeyedEntry* one = first; one != last; ++one)
        ++ends[bucket_of(*one)];
    for (std::size_t bucket = 1; bucket < buckets; ++bucket) {
        next[bucket] = ends[bucket - 1];
        ends[bucket] += next[bucket];
    }
    for (std::size_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++]) {
        // Each swap puts one entry in its bucket, and does not wait for the swap before it.
        while (next[bucket] != ends[bucket]) {
            for (std::size_t at = next[bucket]; at != ends[bucket]; ++at)
                std::swap(first[at], first[next[bucket_of(first[at])]++]);
        }
        if (ends[bucket] - start > 1)
            sort_by_rank(first + start, first + ends[bucket], breaks_tie);
    }
}

/// Sorts the sets and the maps inside the saved form of a key.
void sort_inside(Node& form) {
    if (Node::Record* record = form.record()) {
        for (Node::Member& member : record->members)
            sort_inside(member.value);
    }
    Node::List* const list = form.list();
    if (!list)
        return;
    std::vector<Node>& items = list->items;
    for (Node& item : items)
        sort_inside(item);
    if (list->origin != Kind::Set && list->origin != Kind::Map)
        return;
    const auto is_less = [&](std::size_t left, std::size_t right) {
        return compare(items[left], items[right]) < 0;
    };
    std::vector<Node> sorted;
    sorted.reserve(items.size());
    for (const std::size_t at : sorted_positions(items.size(), is_less))
        sorted.push_back(std::move(items[at]));
    items = std::move(sorted);
}

} // namespace

MIRRORC_NOINLINE bool Saver::sort_entries(const Plan& plan, const void* from,
                                          Buffer<KeyedEntry>& sorted, bool& are_names,
                                          const Place& place) {
    const Plan& keys = *plan.key;
    bool are_text = is_viewed_in_place(keys);
    // The keys' common prefix says nothing about their order, so ranks start after it.
    std::string_view common;
    // The entries before this index were ranked with a longer prefix, and must be ranked again.
    std::size_t ranked_from = 0;
    sorted.reserve(plan.count(from));
    const auto collect = [&](const void* key, const void* element) {
        sorted.push_back({0, key, element});
    };
    static_cast<void>(plan.container().each(offset_by(from, 0), collect));
    if (maps_entities_in(keys) && !drop_dead_keys(keys, sorted, place))
        return false;
    for (KeyedEntry& one : sorted) {
        prefetch_ahead(one, sorted.end(), 0);
        const void* const key = one.key;
        const auto position = static_cast<std::size_t>(&one - sorted.begin());
        one.rank = has_integer_keys(plan) ? rank_of_integer(keys, key) : 0;
        if (entities_ && is_entity(keys))
            one.rank = *entities_->map(keys, key);
        are_names = are_names && can_be_a_name(keys, key);
        if (are_text) {
            const std::string_view text = view_string(keys, key);
            std::size_t same = position == 0 ? text.size() : 0;
            while (same < common.size() && same < text.size() && common[same] == text[same])
                ++same;
            ranked_from = same != common.size() ? position : ranked_from;
            common = text.substr(0, same);
            one.rank = rank_of_text(text.substr(same));
            are_text = are_names || is_utf8(text);
        }
    }
    // Sorting keys inside keys here would double the number of saves of the inner ones with each
    // level.
    if (is_preview() && keys.coding > Coding::Enum)
        return true;
    if (!are_text && !has_integer_keys(plan))
        return sorted.size() == 1 || sort_by_saved_form(plan, sorted, place);

    for (std::size_t at = 0; at < ranked_from; ++at)
        sorted[at].rank = rank_of_text(view_string(keys, sorted[at].key).substr(common.size()));
    const auto is_less = [&](const KeyedEntry& left, const KeyedEntry& right) {
        return are_text && view_string(keys, left.key) < view_string(keys, right.key);
    };
    sort_by_rank(sorted.begin(), sorted.end(), is_less);
    for (std::size_t at = 1; at < sorted.size(); ++at) {
        if (sorted[at - 1].rank == sorted[at].rank && !is_less(sorted[at - 1], sorted[at]))
            return sort_by_saved_form(plan, sorted, place);
    }
    return true;
}

bool Saver::sort_by_saved_form(const Plan& plan, Buffer<KeyedEntry>& sorted, const Place& place) {
    Node forms;
    const Report saved = build_node(forms, [&](Sink& sink) {
        const Scoped<Sink*> outer_sink(sink_, &sink);
        const Scoped outer(enclosing_, enclosing_);
        enclosing_.preview_depth = 1;
        enclosing_.previews_ids = pass_ == Pass::Write && !plan.is(Plan::HasOwners);
        sink.begin_list(plan, sorted.size());
        for (const KeyedEntry& one : sorted) {
            if (!value(*plan.key, one.key, place))
                return report;
        }
        sink.end_list();
        return sink.failure;
    });
    if (!saved)
        return fail(saved.error, place, {saved.reason});

    std::vector<Node>& keys = forms.list()->items;
    for (Node& key : keys)
        sort_inside(key);
    const Buffer<std::size_t> order =
        sorted_positions(keys.size(), [&](std::size_t left, std::size_t right) {
            const int difference = compare(keys[left], keys[right]);
            return difference != 0 ? difference < 0 : left < right;
        });
    const Buffer<KeyedEntry> unsorted = sorted;
    for (std::size_t at = 0; at < order.size(); ++at) {
        sorted[at] = unsorted[order[at]];
        // A load would merge two such keys, unless they contain pointers, which differ.
        if (at != 0 && !plan.key->is(Plan::HasPointers) && keys[order[at - 1]] == keys[order[at]]) {
            return fail(Error::Ambiguous, place.entry(keys[order[at]]),
                        {"two keys are saved alike; make what tells them apart a PROPERTY"});
        }
    }
    return true;
}

} // namespace mirrorc::saving
