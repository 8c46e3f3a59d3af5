// Saving sets and maps, in the order of their keys as those are saved.
#include "../numbers/bits.h"
#include "../saver.h"
#include "../values.h"

#include <algorithm>

namespace mirrorc::saving {

namespace {

bool has_integer_keys(const Plan& plan) {
    return plan.key->coding <= Coding::U64;
}

std::uint64_t rank_of_integer(const Plan& plan, const void* key) {
    return read_integer(key, plan.number) ^ (is_signed(plan.number) ? std::uint64_t{1} << 63 : 0);
}

/// Its first eight bytes, as a number that orders as they do.
std::uint64_t rank_of_text(std::string_view text) {
    std::uint64_t rank = 0;
    for (std::size_t at = 0; at < 8; ++at)
        rank = rank << 8 | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0);
    return rank;
}

/// Is shown keys one by one, and says whether they come in the order in which they are saved.
class OrderCheck {
public:
    explicit OrderCheck(const Plan& container)
        : keys_(*container.key), are_integers_(has_integer_keys(container)) {}

    bool accepts(const void* key) {
        const bool is_first = std::exchange(is_first_, false);
        if (are_integers_) {
            const std::uint64_t rank = rank_of_integer(keys_, key);
            return std::exchange(last_rank_, rank) < rank || is_first;
        }
        if (keys_.coding != Coding::String)
            return false;
        const std::string_view text = view_string(keys_, key);
        return (std::exchange(last_text_, text) < text || is_first) && is_utf8(text) &&
               !is_reserved(text);
    }

private:
    const Plan& keys_;
    bool are_integers_;
    bool is_first_ = true;
    std::uint64_t last_rank_ = 0;
    std::string_view last_text_;
};

/// Looks at no more than `limit` keys.
MIRRORC_NOINLINE bool is_in_order(const Plan& plan, const void* from, std::size_t limit) {
    OrderCheck order(plan);
    bool is_accepted = true;
    each_entry(plan, from, [&](const void* key, void*) {
        is_accepted = order.accepts(key);
        return is_accepted && --limit != 0;
    });
    return is_accepted;
}

/// The entries of a large map lie all over memory.
template <class Entry>
void prefetch_ahead([[maybe_unused]] const Entry& one, [[maybe_unused]] const Entry* end,
                    [[maybe_unused]] std::size_t value_size) {
#if defined(__GNUC__) || defined(__clang__)
    if (end - &one > 8) {
        __builtin_prefetch((&one)[8].key);
        __builtin_prefetch(offset_by((&one)[8].value, value_size));
    }
#endif
}

/// As `each_entry`. A short loop that only collects addresses lets the processor wait for several
/// nodes at once. It says false if `checks_order` and a key is out of order.
MIRRORC_NOINLINE bool each_in_batches(const Plan& plan, const void* from, bool checks_order,
                                      Callback<bool(const void* key, const void* element)> visit) {
    constexpr std::size_t batch_size = 256;
    OrderCheck order(plan);
    Buffer<std::pair<const void*, const void*>> batch;
    batch.reserve(batch_size);
    const auto finish_batch = [&] {
        for (const auto& [key, element] : batch) {
            if ((checks_order && !order.accepts(key)) || !visit(key, element))
                return false;
        }
        batch.clear();
        return true;
    };
    const auto collect = [&](const void* key, const void* element) {
        batch.push_back({key, element});
        return going_on(batch.size() < batch_size || finish_batch());
    };
    return plan.container().each(offset_by(from, 0), collect) && finish_batch();
}

bool can_be_a_name(const Plan& plan, const void* key) {
    std::string scratch;
    if (plan.coding == Coding::Enum)
        return !enum_name(plan, key, scratch).empty();
    return plan.coding == Coding::String && is_utf8(view_string(plan, key)) &&
           !is_reserved(view_string(plan, key));
}

/// A template only so that it can take the saver's own entries. It has one instance.
template <class Entry>
void sort_by_rank(Entry* first, Entry* last,
                  Callback<bool(const Entry&, const Entry&)> breaks_tie) {
    std::uint64_t varying = 0;
    for (const Entry* one = first; one != last; ++one)
        varying |= one->rank ^ first->rank;
    if (last - first < 48 || varying == 0) {
        return std::sort(first, last, [&](const Entry& left, const Entry& right) {
            return left.rank != right.rank ? left.rank < right.rank : breaks_tie(left, right);
        });
    }
    // Comparisons would mispredict half of their branches. So the entries are first swapped into
    // buckets, by the highest bits in which they differ.
    constexpr std::size_t buckets = 256;
    const unsigned shift = 56 - leading_zeros(varying | (buckets - 1));
    const auto bucket_of = [&](const Entry& one) {
        return static_cast<std::size_t>(one.rank >> shift) % buckets;
    };
    Buffer<std::size_t> bounds;
    bounds.extend(2 * buckets);
    std::size_t* const next = bounds.begin();
    std::size_t* const ends = next + buckets;
    for (const Entry* one = first; one != last; ++one)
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

} // namespace

MIRRORC_NOINLINE bool Saver::entries(const Plan& plan, const void* from, const Place& place) {
    const std::size_t count = around_.preview_depth > 1 ? 0 : plan.count(from);
    if (count != 0 && !plan.can_be_filled && !cannot_be_filled(plan, place))
        return false;
    // The other walks need the order only to meet owned objects in it.
    const bool needs_order = pass_ == Pass::Write || is_preview() || plan.is(Plan::HasOwners) ||
                             (plan.struct_bits & sought_bits_) != 0;
    // To walk a large map costs more than to write it, so its order is checked while it is written.
    const bool may_guess = guessing_ && count >= Sample::least_count &&
                           !plan.is(Plan::HasPointers) && !is_preview() && !around_.in_serializer;
    const bool needs_sorting =
        count != 0 && needs_order && !is_in_order(plan, from, may_guess ? Sample::size : count);
    Buffer<Entry> sorted;
    bool are_names = true;
    if (needs_sorting && !sort_entries(plan, from, sorted, are_names, place))
        return false;

    const bool is_map = plan.coding == Coding::Map;
    const bool by_name = is_map &&
                         (plan.key->coding == Coding::String || plan.key->coding == Coding::Enum) &&
                         are_names;
    const std::size_t levels = is_map && !by_name && count != 0 ? 2 : 1;
    if (!fits(levels, place))
        return false;
    is_map ? sink_->begin_map(count, by_name) : sink_->begin_list(plan, count);
    nesting_.levels += levels;

    const Scoped outer(around_, around_);
    around_.is_checked = false;
    // A load may have to insert such a key last, and its value with it.
    around_.will_move = around_.will_move || !is_map || plan.key->is(Plan::HasPointers) ||
                        !plan.key->shape->can(Shape::CopyConstructible);
    Place inner = place.element(0);
    const auto save = [&](const void* key, const void* element) {
        if (is_map) {
            inner.map_key = key;
            inner.key_plan = plan.key;
        }
        const bool is_saved = entry(plan, key, element, by_name, inner);
        ++inner.index;
        return is_saved;
    };
    for (const Entry& one : sorted) {
        prefetch_ahead(one, sorted.end(), plan.element->size);
        if (!save(one.key, one.value))
            return false;
    }
    const bool is_guessed = may_guess && sink_ == guessing_ && guess_size(plan, from, save);
    if (count != 0 && !needs_sorting && !is_guessed &&
        !(may_guess ? each_in_batches(plan, from, needs_order, save)
                    : each_entry(plan, from, save)))
        return false;
    nesting_.levels -= levels;
    is_map ? sink_->end_map(by_name) : sink_->end_list();
    return true;
}

/// Measures the first entries, and says whether they tell the size of all.
MIRRORC_NOINLINE bool
Saver::guess_size(const Plan& plan, const void* from,
                  Callback<bool(const void* key, const void* element)> measure) {
    const std::size_t start = guessing_->total;
    Sample sample;
    std::size_t left = Sample::size;
    each_entry(plan, from, [&](const void* key, const void* element) {
        const std::size_t before = guessing_->total;
        const bool goes_on = measure(key, element) && --left != 0;
        sample.add(guessing_->total - before);
        return goes_on;
    });
    const std::optional<std::size_t> size =
        left == 0 ? sample.guess(plan.count(from)) : std::nullopt;
    // The first keys are the smallest, and may be the shortest.
    guessing_->total = start + (size ? *size + *size / 12 : 0);
    guessing_->has_guessed = guessing_->has_guessed || size;
    return size.has_value();
}

bool Saver::entry(const Plan& plan, const void* key, const void* element, bool by_name,
                  const Place& place) {
    if (plan.coding == Coding::Set)
        return value(*plan.key, key, place);
    if (by_name) {
        sink_->key_name(*plan.key, key);
        return value(*plan.element, element, place);
    }
    sink_->begin_entry();
    const bool will_move = std::exchange(around_.will_move, true);
    if (!value(*plan.key, key, place))
        return false;
    around_.will_move = will_move;
    if (!value(*plan.element, element, place))
        return false;
    sink_->end_entry();
    return true;
}

MIRRORC_NOINLINE bool Saver::sort_entries(const Plan& plan, const void* from, Buffer<Entry>& sorted,
                                          bool& are_names, const Place& place) {
    const Plan& keys = *plan.key;
    bool are_text = keys.coding == Coding::String;
    // What all the keys start with tells nothing of their order.
    std::string_view common;
    // The entries before this one were ranked while they seemed to have more in common.
    std::size_t ranked_from = 0;
    sorted.reserve(plan.count(from));
    const auto collect = [&](const void* key, const void* element) {
        sorted.push_back({0, key, element});
    };
    static_cast<void>(plan.container().each(offset_by(from, 0), collect));
    for (Entry& one : sorted) {
        prefetch_ahead(one, sorted.end(), 0);
        const void* const key = one.key;
        const auto position = static_cast<std::size_t>(&one - sorted.begin());
        one.rank = has_integer_keys(plan) ? rank_of_integer(keys, key) : 0;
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
    if (!are_text && !has_integer_keys(plan))
        return sort_by_saved_form(plan, sorted, place);

    for (std::size_t at = 0; at < ranked_from; ++at)
        sorted[at].rank = rank_of_text(view_string(keys, sorted[at].key).substr(common.size()));
    const auto is_less = [&](const Entry& left, const Entry& right) {
        return are_text && view_string(keys, left.key) < view_string(keys, right.key);
    };
    sort_by_rank<Entry>(sorted.begin(), sorted.end(), is_less);
    for (std::size_t at = 1; at < sorted.size(); ++at) {
        if (sorted[at - 1].rank == sorted[at].rank && !is_less(sorted[at - 1], sorted[at]))
            return sort_by_saved_form(plan, sorted, place);
    }
    return true;
}

bool Saver::sort_by_saved_form(const Plan& plan, Buffer<Entry>& sorted, const Place& place) {
    Node forms;
    Report saved = build_node(forms, [&](Sink& sink) {
        const Scoped<Sink*> outer_sink(sink_, &sink);
        const Scoped outer(around_, around_);
        around_.preview_depth = 1;
        around_.previews_ids = pass_ == Pass::Write && !plan.is(Plan::HasOwners);
        sink.begin_list(plan, sorted.size());
        for (const Entry& one : sorted) {
            if (!value(*plan.key, one.key, place))
                return report;
        }
        sink.end_list();
        return sink.failure;
    });
    if (!saved)
        return fail(saved.error, place, {saved.reason});

    const std::vector<Node>& keys = forms.list()->items;
    const Buffer<std::size_t> order =
        sorted_positions(keys.size(), [&](std::size_t left, std::size_t right) {
            const int difference = compare(keys[left], keys[right]);
            return difference != 0 ? difference < 0 : left < right;
        });
    const Buffer<Entry> unsorted = sorted;
    for (std::size_t at = 0; at < order.size(); ++at) {
        sorted[at] = unsorted[order[at]];
        // A load would take two such keys for one, unless they hold pointers, which differ.
        if (at != 0 && !plan.key->is(Plan::HasPointers) && keys[order[at - 1]] == keys[order[at]]) {
            return fail(Error::Ambiguous, place.entry(keys[order[at]]),
                        {"two keys are saved alike; make what tells them apart a PROPERTY"});
        }
    }
    return true;
}

} // namespace mirrorc::saving
