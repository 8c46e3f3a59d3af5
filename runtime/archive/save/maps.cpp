// Saves sets and maps, sorted by the saved form of their keys.
#include "../saver.h"
#include "keys.h"

namespace mirrorc::saving {

namespace {

/// Checks, one key at a time, whether a container already iterates in the saved order.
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
        if (!is_viewed_in_place(keys_))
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

/// Works like `each_entry`, but collects addresses in a short loop, which lets the processor load
/// several nodes at once. It returns false if `checks_order` is set and a key is out of order.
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
        return as_result(batch.size() < batch_size || finish_batch());
    };
    return plan.container().each(offset_by(from, 0), collect) && finish_batch();
}

} // namespace

MIRRORC_NOINLINE bool Saver::entries(const Plan& plan, const void* from, const Place& place) {
    std::size_t count = enclosing_.preview_depth > 1 ? 0 : plan.count(from);
    if (count != 0 && !plan.can_be_filled && !cannot_be_filled(plan, place))
        return false;
    // The other passes need the order only to visit owned objects and pointers' targets in it.
    const bool needs_order = pass_ == Pass::Write || is_preview() || plan.is(Plan::HasOwners) ||
                             (plan.struct_bits & sought_bits_) != 0;
    // Iterating a large map costs more than writing it, so its order is checked while it is
    // written.
    const bool may_guess = estimator_ && count >= Sample::least_count &&
                           !plan.is(Plan::HasPointers) && !maps_entities_in(*plan.key) &&
                           !is_preview() && !enclosing_.in_serializer;
    const bool needs_sorting =
        count != 0 && (maps_entities_in(*plan.key) ||
                       (needs_order && !is_in_order(plan, from, may_guess ? Sample::size : count)));
    Buffer<KeyedEntry> sorted;
    bool are_names = true;
    if (needs_sorting && !sort_entries(plan, from, sorted, are_names, place))
        return false;
    count = needs_sorting ? sorted.size() : count;

    const bool is_map = plan.coding == Coding::Map;
    const bool by_name = is_map &&
                         (plan.key->coding == Coding::String || plan.key->coding == Coding::Enum) &&
                         are_names;
    const std::size_t levels = is_map && !by_name && count != 0 ? 2 : 1;
    if (!fits(levels, place))
        return false;
    is_map ? sink_->begin_map(count, by_name) : sink_->begin_list(plan, count);
    nesting_.levels += levels;

    const Scoped outer(enclosing_, enclosing_);
    enclosing_.is_checked = false;
    // A load may have to insert such a key last, and its value with it.
    enclosing_.will_move = enclosing_.will_move || !is_map || plan.key->is(Plan::HasPointers) ||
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
    for (const KeyedEntry& one : sorted) {
        prefetch_ahead(one, sorted.end(), plan.element->size);
        if (!save(one.key, one.value))
            return false;
    }
    const bool is_guessed = may_guess && sink_ == estimator_ && guess_size(plan, from, save);
    if (count != 0 && !needs_sorting && !is_guessed &&
        !(may_guess ? each_in_batches(plan, from, needs_order, save)
                    : each_entry(plan, from, save)))
        return false;
    nesting_.levels -= levels;
    is_map ? sink_->end_map(by_name) : sink_->end_list();
    return true;
}

/// Measures the first entries, and returns whether they predict the size of all.
MIRRORC_NOINLINE bool
Saver::guess_size(const Plan& plan, const void* from,
                  Callback<bool(const void* key, const void* element)> measure) {
    const std::size_t start = estimator_->total;
    Sample sample;
    std::size_t left = Sample::size;
    each_entry(plan, from, [&](const void* key, const void* element) {
        const std::size_t before = estimator_->total;
        const bool continues = measure(key, element) && --left != 0;
        sample.add(estimator_->total - before);
        return continues;
    });
    const std::optional<std::size_t> size =
        left == 0 ? sample.guess(plan.count(from)) : std::nullopt;
    // The first keys are the smallest, and may be the shortest.
    estimator_->total = start + (size ? *size + *size / 12 : 0);
    estimator_->has_guessed = estimator_->has_guessed || size;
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
    const bool will_move = std::exchange(enclosing_.will_move, true);
    if (!value(*plan.key, key, place))
        return false;
    enclosing_.will_move = will_move;
    if (!value(*plan.element, element, place))
        return false;
    sink_->end_entry();
    return true;
}

} // namespace mirrorc::saving
