// Reading the entities of a save, and building its components aside.
#include "world_loader.h"

namespace mirrorc::saving {

WorldLoader::WorldLoader(World& world, Loader& loader, Numbers numbers)
    : map(world, EntityMap::Others::BecomeNull), world_(world), loader_(loader),
      source_(*loader.source_), plans_(loader.plans_), numbers_(numbers),
      number_plan_(number_plan(world, plans_)) {}

bool WorldLoader::read() {
    // A patch compares saved numbers with those in the components, so it must see them as they are.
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
    while (source_.step(record)) {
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
    saved.reserve(list.count);
    for (Place inner = place.element(0); source_.step(list); ++inner.index) {
        if (!read_number(number_plan_, saved.emplace_back(), inner))
            return false;
        if (saved.back() == world_.null())
            return loader_.fail(Error::OutOfRange, inner, {"the null entity cannot be listed"});
    }
    if (source_.has_failed())
        return loader_.source_failed(place);
    if (const std::size_t twin = map.from.assign(std::move(saved)); twin != EntityIndex::absent)
        return loader_.fail(Error::Ambiguous, place.element(twin), {"the entity is listed twice"});
    has_entities_ = true;
    last_list_.resize(map.from.entities().size());

    if (numbers_ == Numbers::SavedIfPossible)
        numbers_ = check_slots(place, false) ? Numbers::Saved : Numbers::New;
    else if (numbers_ == Numbers::Saved)
        return check_slots(place, true);
    return numbers_ != Numbers::New || create_entities(place);
}

/// Whether the saved numbers can all be alive in this world at once.
bool WorldLoader::check_slots(const Place& place, bool reports) {
    const auto refuse = [&](std::size_t at, std::string_view reason) {
        return reports && loader_.fail(Error::OutOfRange, place.element(at), {reason});
    };
    std::vector<Entity> slots;
    slots.reserve(map.from.entities().size());
    bool are_rising = true;
    for (const Entity entity : map.from.entities()) {
        const Result<std::size_t> slot = WorldAccess::slot_of(world_, entity);
        if (!slot)
            return refuse(slots.size(), "no entity of this world can have this number");
        are_rising = are_rising && (slots.empty() || slots.back() < *slot);
        slots.push_back(*slot);
    }
    const std::size_t twin =
        are_rising ? EntityIndex::absent : EntityIndex().assign(std::move(slots));
    return twin == EntityIndex::absent ||
           refuse(twin, "another version of this entity has taken its place");
}

/// Their numbers must be known before any component is read, because they may be keys.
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
    contents.properties = own;
    return loader_.load({own.plan, own.address, false}, place);
}

bool WorldLoader::read_components(const Place& place) {
    Item record;
    if (!open(record, Item::Record, place))
        return false;
    const Scoped inside(loader_.nesting_.levels,
                        loader_.nesting_.levels + levels_above_component - 1);
    const Scoped aside(loader_.will_move_, true);
    while (source_.step(record)) {
        if (!read_column(place))
            return false;
    }
    return !source_.has_failed() || loader_.source_failed(place);
}

bool WorldLoader::read_column(const Place& components) {
    const Place place = components.member(source_.lasting_key());
    Pool* const pool = pool_named(world_, source_.key);
    if (!pool) {
        // The type has not been removed, so to go on without it would lose data by mistake.
        if (const Type* type = find_saved_type(source_.key); type && type->is(Type::Component)) {
            return loader_.fail(Error::NotFound, place,
                                {"the world has no pool for this component; add its module with "
                                 "add_components"});
        }
    }
    if (!pool || !world_.saves(*pool))
        return loader_.skip_unmatched(components);

    std::size_t index = 0;
    while (index < contents.columns.size() && contents.columns[index].pool != pool)
        ++index;
    const bool is_present_name = pool->type().name == source_.key;
    if (index == contents.columns.size()) {
        contents.columns.push_back({pool, &plans_.of(pool->type())});
        origins_.emplace_back();
    } else if (origins_[index].has_present_name == is_present_name) {
        return loader_.fail(Error::Ambiguous, place, {pool->type().name, " is given twice"});
    } else if (!is_present_name) {
        return loader_.skip_unmatched(components);
    } else {
        // The present name wins over the former one that came first.
        loader_.note_unmatched(origins_[index].name, components);
        contents.columns[index] = {pool, contents.columns[index].plan};
    }
    origins_[index] = {place.name, is_present_name, is_pinned(*contents.columns[index].plan), {}};

    Item list;
    return open(list, Item::List, place) && read_rows(list, index, place);
}

bool WorldLoader::read_rows(Item& list, std::size_t index, const Place& place) {
    contents.columns[index].entities.reserve(list.count);
    contents.columns[index].values.reserve(list.count);
    ++list_count_;
    Entity saved = 0;
    const Place inner = place.entry(number_plan_, &saved);
    Item row;
    for (Place at = place.element(0); source_.step(list); ++at.index) {
        if (!source_.next(row))
            return loader_.source_failed(at);
        if (row.form != Item::List || !source_.step(row))
            return not_a_row(row, at);
        if (!read_number(number_plan_, saved, at))
            return false;
        if (!source_.step(row))
            return not_a_row(row, at);
        if (!read_component(index, saved, inner))
            return false;
        if (source_.step(row) || source_.has_failed())
            return not_a_row(row, at);
    }
    return !source_.has_failed() || loader_.source_failed(place);
}

bool WorldLoader::read_component(std::size_t index, Entity saved, const Place& place) {
    const std::size_t position = map.from.find(saved);
    if (position == EntityIndex::absent) {
        if (!is_patched)
            return loader_.fail(Error::NotFound, place, {"Entities does not list this entity"});
        loader_.report.unmatched.push_back(place.text());
        return loader_.skip(place);
    }
    if (std::exchange(last_list_[position], list_count_) == list_count_)
        return loader_.fail(Error::Ambiguous, place, {"the entity has this component twice"});

    Column& column = contents.columns[index];
    if (const auto updated = existing ? existing->update(column, saved, place) : std::nullopt)
        return *updated;
    if (origins_[index].is_pinned)
        origins_[index].marks.push_back(source_.cursor);
    void* const value = loader_.hold(*column.plan, place);
    column.entities.push_back(entities()[position]);
    column.values.push_back(value);
    return value && loader_.load({column.plan, value, true}, place);
}

/// The low bytes of `number` come first, and the others must be zero.
bool WorldLoader::read_number(const Plan& plan, Entity& number, const Place& place) {
    return loader_.load({&plan, &number, true}, place);
}

bool WorldLoader::open(Item& item, Item::Form form, const Place& place) {
    if (!source_.next(item))
        return loader_.source_failed(place);
    return item.form == form ||
           loader_.unexpected(form == Item::List ? "a list" : "a record", item, place);
}

bool WorldLoader::not_a_row(const Item& row, const Place& place) {
    return source_.has_failed() ? loader_.source_failed(place)
                                : loader_.unexpected("an entity and its component", row, place);
}

} // namespace mirrorc::saving
