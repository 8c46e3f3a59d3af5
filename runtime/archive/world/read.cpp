// Reads the outermost record of a saved world, and its entities.
#include "world_loader.h"

namespace mirrorc::saving {

WorldLoader::WorldLoader(World& world, Loader& loader, Numbers numbers)
    : map(world, EntityMap::Others::BecomeNull), world_(world), loader_(loader),
      source_(*loader.source_), plans_(loader.plans_), numbers_(numbers),
      number_plan_(number_plan(world, plans_)) {}

bool WorldLoader::read() {
    // A patch compares saved numbers with those in the components, so they must not be mapped.
    loader_.entities_ = existing ? nullptr : &map;
    Item outermost;
    if (!source_.next(outermost))
        return loader_.source_failed({});
    if (outermost.form == Item::Graph) {
        Item record;
        if (!open(record, Item::Record, {}) || !read_root(record) ||
            !loader_.skip_deep_objects(outermost))
            return false;
    } else if (outermost.form != Item::Record) {
        return loader_.unexpected("a world", outermost, {});
    } else if (!read_root(outermost)) {
        return false;
    }
    return source_.finish() || loader_.source_failed({});
}

bool WorldLoader::read_root(Item& record) {
    const Place root;
    const Scoped inside(loader_.nesting_.levels, loader_.nesting_.levels + 1);
    // A tool that sorts keys puts the components first, and they must wait for the entities.
    Buffer<std::pair<std::string_view, Mark>> waiting;
    Buffer<std::string_view> seen;
    while (source_.advance(record)) {
        std::string_view key;
        for (const auto known : {version_key, entities_key, components_key, properties_key})
            key = source_.key == known ? known : key;
        if (any_in(seen, [&](std::string_view other) { return other == key; }))
            return loader_.fail(Error::Ambiguous, root.member(key), {"it is given twice"});
        if (key.empty()) {
            if (!loader_.skip_unmatched(root))
                return false;
            continue;
        }
        seen.push_back(key);
        const bool waits = !has_entities_ && key != version_key && key != entities_key;
        if (waits)
            waiting.push_back({key, source_.cursor});
        if (!(waits ? loader_.skip(root.member(key)) : read_member(key)))
            return false;
    }
    if (source_.has_failed())
        return loader_.source_failed(root);
    if (!has_entities_)
        return loader_.fail(Error::WrongType, root, {"it is not a world: it has no Entities"});

    const Mark end = source_.cursor;
    for (const auto& [key, mark] : waiting) {
        source_.cursor = mark;
        if (!read_member(key))
            return false;
    }
    source_.cursor = end;
    return true;
}

bool WorldLoader::read_member(std::string_view key) {
    const Place root;
    const Place place = root.member(key);
    if (key == version_key)
        return read_version(place);
    if (key == entities_key)
        return read_entities(place);
    return key == components_key ? read_components(place) : read_properties(place);
}

bool WorldLoader::read_version(const Place& place) {
    Entity version = 0;
    return read_number(plans_.of(shape_of<std::uint32_t>()), version, place) &&
           (version == world_version ||
            loader_.fail(Error::Unsupported, place,
                         {"the world was saved in version ", std::to_string(version),
                          " of its format, and this runtime reads version 1"}));
}

bool WorldLoader::read_entities(const Place& place) {
    Item list;
    if (!open(list, Item::List, place))
        return false;
    std::vector<Entity> saved;
    saved.resize(list.count);
    if (!source_.read_rows(list, {list.count, number_plan_, saved.data()}))
        saved.clear();
    for (Place inner = place.element(0); source_.advance(list); ++inner.index) {
        if (!read_number(number_plan_, saved.emplace_back(), inner))
            return false;
    }
    if (source_.has_failed())
        return loader_.source_failed(place);
    if (const std::size_t twin = map.from.assign(std::move(saved)); twin != EntityIndex::absent)
        return loader_.fail(Error::Ambiguous, place.element(twin), {"the entity is listed twice"});
    if (const std::size_t null = map.from.find(world_.null()); null != EntityIndex::absent)
        return loader_.fail(Error::OutOfRange, place.element(null),
                            {"the null entity cannot be listed"});
    has_entities_ = true;

    if (numbers_ == Numbers::SavedIfPossible)
        numbers_ = check_slots(place, false) ? Numbers::Saved : Numbers::New;
    else if (numbers_ == Numbers::Saved)
        return check_slots(place, true);
    return numbers_ != Numbers::New || create_entities(place);
}

/// Returns whether the saved numbers can all be alive in this world at once.
bool WorldLoader::check_slots(const Place& place, bool reports) {
    const auto refuse = [&](std::size_t at, std::string_view reason) {
        return reports && loader_.fail(Error::OutOfRange, place.element(at), {reason});
    };
    // Slots are mostly dense, but a file may name any.
    const std::vector<Entity>& saved = map.from.entities();
    std::vector<bool> low_slots(16 * saved.size());
    IndexTable<KeyCount> high_slots;
    for (std::size_t at = 0; at < saved.size(); ++at) {
        const Result<std::size_t> slot = WorldAccess::slot_of(world_, saved[at]);
        if (!slot)
            return refuse(at, "no entity of this world can have this number");
        const bool is_low = *slot < low_slots.size();
        if (is_low ? low_slots[*slot] : high_slots[std::uint64_t{*slot}].count++ != 0)
            return refuse(at, "another version of this entity has taken its place");
        if (is_low)
            low_slots[*slot] = true;
    }
    return true;
}

/// The new numbers must be known before any component is read, because entities may be keys.
bool WorldLoader::create_entities(const Place& place) {
    const std::size_t count = map.from.entities().size();
    map.to.reserve(count);
    while (map.to.size() < count) {
        const Entity entity = world_.create();
        if (entity == world_.null()) {
            return loader_.fail(Error::OutOfRange, place,
                                {"the world has no room for ", std::to_string(count), " more"});
        }
        map.to.push_back(entity);
    }
    return true;
}

bool WorldLoader::read_properties(const Place& place) {
    if (!is_whole_world)
        return loader_.skip(place);
    const Object own = own_properties(world_, plans_);
    if (!own.plan) {
        loader_.note_unmatched(properties_key, {});
        return loader_.skip(place);
    }
    if (existing)
        return existing->update_properties(own, place);
    properties_ = own;
    return loader_.load({own.plan, own.address, false}, place);
}

/// The plan may be narrower than `number`, so `number` must start as zero.
bool WorldLoader::read_number(const Plan& plan, Entity& number, const Place& place) {
    return loader_.load({&plan, &number, true}, place);
}

bool WorldLoader::open(Item& item, Item::Form form, const Place& place) {
    if (!source_.next(item))
        return loader_.source_failed(place);
    return item.form == form ||
           loader_.unexpected(form == Item::List ? "a list" : "a record", item, place);
}

} // namespace mirrorc::saving
