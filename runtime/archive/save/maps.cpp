// Saving sets and maps, in the order of their keys as those are saved.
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

/// Whether the container's own order is already the one in which it is saved.
bool is_in_order(const Plan& plan, const void* from) {
    if (!has_integer_keys(plan) && plan.key->coding != Coding::String)
        return false;
    const void* previous = nullptr;
    return each_entry(plan, from, [&](const void* key, void*) {
        const void* before = std::exchange(previous, key);
        if (has_integer_keys(plan))
            return !before || rank_of_integer(*plan.key, before) < rank_of_integer(*plan.key, key);
        const std::string_view text = view_string(*plan.key, key);
        return is_utf8(text) && !is_reserved(text) &&
               (!before || view_string(*plan.key, before) < text);
    });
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
void sort_by_rank(Buffer<Entry>& entries, Callback<bool(const Entry&, const Entry&)> breaks_tie) {
    std::sort(entries.begin(), entries.end(), [&](const Entry& left, const Entry& right) {
        return left.rank != right.rank ? left.rank < right.rank : breaks_tie(left, right);
    });
}

} // namespace

MIRRORC_NOINLINE bool Saver::entries(const Plan& plan, const void* from, const Place& place) {
    const std::size_t count = around_.preview_depth > 1 ? 0 : plan.count(from);
    if (count != 0 && !plan.can_be_filled && !cannot_be_filled(plan, place))
        return false;
    // The other walks need the order only to meet owned objects in it.
    const bool needs_order = pass_ == Pass::Write || is_preview() || plan.is(Plan::HasOwners) ||
                             (plan.struct_bits & sought_bits_) != 0;
    const bool needs_sorting = count != 0 && needs_order && !is_in_order(plan, from);
    Buffer<Entry> sorted;
    if (needs_sorting && !sort_entries(plan, from, sorted, place))
        return false;

    const bool is_map = plan.coding == Coding::Map;
    const bool by_name =
        is_map && (plan.key->coding == Coding::String || plan.key->coding == Coding::Enum) &&
        !any_in(sorted, [&](const Entry& one) { return !can_be_a_name(*plan.key, one.key); });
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
        if (!save(one.key, one.value))
            return false;
    }
    if (count != 0 && !needs_sorting && !each_entry(plan, from, save))
        return false;
    nesting_.levels -= levels;
    is_map ? sink_->end_map(by_name) : sink_->end_list();
    return true;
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
                                          const Place& place) {
    const Plan& keys = *plan.key;
    bool are_text = keys.coding == Coding::String;
    // What all the keys start with tells nothing of their order.
    std::string_view common;
    sorted.reserve(plan.count(from));
    each_entry(plan, from, [&](const void* key, void* element) {
        if (are_text) {
            const std::string_view text = view_string(keys, key);
            std::size_t same = sorted.empty() ? text.size() : 0;
            while (same < common.size() && same < text.size() && common[same] == text[same])
                ++same;
            common = text.substr(0, same);
            are_text = is_utf8(text);
        }
        sorted.push_back({has_integer_keys(plan) ? rank_of_integer(keys, key) : 0, key, element});
        return true;
    });
    if (!are_text && !has_integer_keys(plan))
        return sort_by_saved_form(plan, sorted, place);

    for (std::size_t at = 0; are_text && at < sorted.size(); ++at)
        sorted[at].rank = rank_of_text(view_string(keys, sorted[at].key).substr(common.size()));
    const auto is_less = [&](const Entry& left, const Entry& right) {
        return are_text && view_string(keys, left.key) < view_string(keys, right.key);
    };
    sort_by_rank<Entry>(sorted, is_less);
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
