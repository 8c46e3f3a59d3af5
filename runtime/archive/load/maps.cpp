// Loads sets and maps.
//
// An insertion may move the other entries, so an entry is loaded in one of three ways:
//
// - Most are built in a temporary, and inserted whole.
// - A value that must keep its address is skipped, and loaded once all keys are inserted.
// - A key that contains a reference is known only at the commit, so its entry is inserted then.
#include "../loader.h"
#include "../values.h"

#include <memory>

namespace mirrorc::saving {

/// Storage for one value at a time.
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch&) = delete;
    ~Scratch() { clear(); }

    /// Replaces the value with a default one or a copy of `original`. It returns null if the type
    /// does not allow that.
    void* renew(const Plan& plan, Arena& arena, const void* original = nullptr) {
        clear();
        if (!memory_)
            memory_ = arena.allocate(plan.size + sizeof(std::uint64_t), plan.shape->alignment_);
        if (plan.coding <= Coding::F64 && !original)
            write_as(memory_, std::uint64_t{0});
        else if (!(original ? plan.shape->copy_construct(memory_, original)
                            : plan.shape->construct(memory_)))
            return nullptr;
        live_ = detail::has(*plan.shape, Shape::TriviallyCopyable) ? nullptr : plan.shape;
        return memory_;
    }

private:
    void clear() {
        if (const Shape* shape = std::exchange(live_, nullptr))
            static_cast<void>(shape->destroy(memory_));
    }

    void* memory_ = nullptr;
    const Shape* live_ = nullptr;
};

struct Loader::Entries {
    /// An entry that is not finished.
    struct Later {
        void* key;
        /// It is null in a set, and if the value was skipped.
        void* value;
        /// The position of a skipped value, or of a waiting key whose saved form identifies it.
        Mark mark;
    };

    const Plan& plan;
    void* container;
    bool skips_values;
    std::size_t inserted = 0;
    Scratch key_room = {};
    Scratch value_room = {};
    Buffer<Later> skipped = {};
    Buffer<Later> waiting = {};

    // The remaining members describe the entry that is being loaded.
    Item pair = {};
    Item key_item = {};
    void* key = nullptr;
    void* value = nullptr;
    bool waits = false;
};

MIRRORC_NOINLINE bool Loader::load_keyed(Item& item, const Target& to, const Place& place) {
    const Plan& plan = *to.plan;
    const bool is_map = plan.coding == Coding::Map;
    if (item.form != Item::List && (!is_map || item.form != Item::Record || !item.label().empty()))
        return unexpected(is_map ? "a record or a list of pairs" : "a list", item, place);
    if (!renew(to, 0, place))
        return false;
    if (item.count != 0)
        plan.container().resize(to.value, item.count);
    const bool must_stay = plan.element->is(Plan::HasPointers | Plan::HasSetters) ||
                           (plan.element->struct_bits != 0 && source_->may_have_inner_ids());
    // This state is on the heap, since maps may nest deeply.
    const auto entries = std::unique_ptr<Entries>(new Entries{plan, to.value, is_map && must_stay});
    const std::size_t outer_levels = nesting_.levels++;
    if (nesting_.levels > max_depth)
        return too_deep(place);
    while (source_->advance(item)) {
        if (!begin_entry(item, *entries, place) || !load_entry(*entries, place) ||
            !end_entry(item, *entries, place))
            return false;
    }
    if (source_->has_failed())
        return source_failed(place);
    if (!load_skipped_values(*entries, place) || !finish_waiting_keys(*entries, place))
        return false;
    nesting_.levels = outer_levels;
    return true;
}

/// Loads the key, and moves on to the value.
MIRRORC_NOINLINE bool Loader::begin_entry(const Item& container, Entries& entries,
                                          const Place& place) {
    if (container.form == Item::Record || entries.plan.coding == Coding::Set)
        return load_key(container.form == Item::Record, entries, place);
    Item& pair = entries.pair;
    if (!source_->next(pair))
        return source_failed(place);
    if (pair.form != Item::List || !source_->advance(pair))
        return not_a_pair(container, entries, place);
    return load_key(false, entries, place) &&
           (source_->advance(pair) || not_a_pair(container, entries, place));
}

MIRRORC_NOINLINE bool Loader::not_a_pair(const Item& container, const Entries& entries,
                                         const Place& place) {
    const Place inner = place.element(container.parts_read - 1);
    return source_->has_failed() ? source_failed(inner)
                                 : unexpected("a key and a value", entries.pair, inner);
}

bool Loader::load_key(bool is_name, Entries& entries, const Place& place) {
    const Plan& plan = *entries.plan.key;
    const bool must_last = plan.is(Plan::HasPointers) || entries.skips_values;
    entries.key = must_last ? transaction.temporaries.make(plan)
                            : entries.key_room.renew(plan, transaction.temporaries);
    if (!entries.key)
        return make_temporary(plan, place);
    const Target to{&plan, entries.key, true};
    entries.waits = entries.skips_values && !plan.shape->can(Shape::CopyConstructible);
    Item& item = entries.key_item;
    if (is_name) {
        item = {};
        item.form = Item::Text;
        item.text = source_->key;
    } else if (item.start = source_->cursor; plan.is(Plan::Simple) && !plan.is(Plan::HasPostLoad) &&
                                             !entries.waits && load_simple(to)) {
        return true;
    } else if (!source_->next(item)) {
        return source_failed(place);
    }
    const Place inner = place.entry(item);
    if (plan.coding <= Coding::Enum && !item.is_open() && item.form != Item::Document)
        return store_scalar(item, plan, entries.key, inner);

    const std::size_t first_deferred = transaction.deferred_count();
    const std::size_t first_link = links_.size();
    const Scoped aside(will_move_, true);
    if (!(is_name ? load_name(to, inner) : load_item(item, to, inner)))
        return false;
    transaction.post_load_later(plan, entries.key);
    entries.waits = entries.waits || links_.size() != first_link;
    return links_.size() != first_link || transaction.run_deferred(first_deferred) ||
           not_stored(inner);
}

/// The keys were strings when the map was saved.
MIRRORC_NOINLINE bool Loader::load_name(const Target& to, const Place& place) {
    const Node name(source_->key);
    Item document;
    document.container = &name;
    return load_from_document(document, to, place);
}

bool Loader::load_entry(Entries& entries, const Place& place) {
    const Plan& element = *entries.plan.element;
    const Place inner = place.entry(*entries.plan.key, entries.key);
    entries.value = nullptr;
    if (entries.plan.coding == Coding::Set)
        return true;
    const bool is_skipped = entries.skips_values && !entries.waits;
    entries.value = entries.waits ? transaction.temporaries.make(element)
                                  : entries.value_room.renew(element, transaction.temporaries);
    if (!entries.value)
        return make_temporary(element, inner);
    if (is_skipped) {
        entries.skipped.push_back({entries.key, nullptr, source_->cursor});
        return skip(inner);
    }
    const Scoped aside(will_move_, true);
    return load({&element, entries.value, true}, inner);
}

MIRRORC_NOINLINE bool Loader::end_entry(const Item& container, Entries& entries,
                                        const Place& place) {
    const Plan& plan = entries.plan;
    const bool is_pair = container.form == Item::List && plan.coding == Coding::Map;
    if (is_pair && (source_->advance(entries.pair) || source_->has_failed()))
        return not_a_pair(container, entries, place);
    if (!plan.container().insert) {
        return fail(Error::Unsupported, place.entry(*plan.key, entries.key),
                    {"the key cannot be inserted"});
    }
    if (entries.waits) {
        const bool has_identity =
            entries.key_item.form == Item::Link || !plan.key->is(Plan::HasOwners);
        entries.waiting.push_back(
            {entries.key, entries.value, has_identity ? entries.key_item.start : Mark()});
        return true;
    }

    // An insertion moves from the key, which a skipped value needs again.
    void* const key = entries.skips_values
                          ? entries.key_room.renew(*plan.key, transaction.temporaries, entries.key)
                          : entries.key;
    plan.container().insert(entries.container, key, entries.value);
    return plan.count(entries.container) == ++entries.inserted ||
           repeated_key(container, entries, place);
}

MIRRORC_NOINLINE bool Loader::repeated_key(const Item& container, Entries& entries,
                                           const Place& place) {
    // The insertion may have moved from the key, so it is read again.
    Item& key = entries.key_item;
    if (container.form == Item::Record) {
        Item again;
        source_->cursor = container.start;
        source_->next(again);
        while (source_->advance(again) && again.parts_read != container.parts_read && skip(place)) {
        }
        key.text = source_->key;
    } else {
        source_->cursor = key.start;
        source_->next(key);
    }
    return fail(Error::Ambiguous, place.entry(key), {"the key is given twice"});
}

MIRRORC_NOINLINE bool Loader::load_skipped_values(Entries& entries, const Place& place) {
    const Plan& plan = entries.plan;
    const Mark end = source_->cursor;
    // An insertion at the commit could move them all.
    const Scoped aside(will_move_, will_move_ || !entries.waiting.empty());
    for (const Entries::Later& later : entries.skipped) {
        const Place inner = place.entry(*plan.key, later.key);
        const void* value = plan.container().find(entries.container, later.key);
        if (!value)
            return fail(Error::Unsupported, inner, {"the key cannot be inserted"});
        source_->cursor = later.mark;
        if (!load({plan.element, offset_by(value, 0), true}, inner))
            return false;
    }
    source_->cursor = end;
    return true;
}

MIRRORC_NOINLINE bool Loader::finish_waiting_keys(const Entries& entries, const Place& place) {
    const Mark end = source_->cursor;
    Buffer<Node> keys;
    for (const Entries::Later& later : entries.waiting) {
        transaction.insert_later(entries.plan, entries.container, later.key, later.value);
        if (!later.mark.position && !later.mark.upcoming)
            continue;
        source_->cursor = later.mark;
        if (const Report done = read_node(keys.emplace_back(), *source_); !done)
            return fail(done.error, place, {done.reason});
    }
    source_->cursor = end;
    const Buffer<std::size_t> order =
        sorted_positions(keys.size(), [&](std::size_t left, std::size_t right) {
            return compare(keys[left], keys[right]) < 0;
        });
    for (std::size_t at = 1; at < order.size(); ++at) {
        if (keys[order[at - 1]] == keys[order[at]])
            return fail(Error::Ambiguous, place.entry(keys[order[at]]), {"the key is given twice"});
    }
    return true;
}

} // namespace mirrorc::saving
