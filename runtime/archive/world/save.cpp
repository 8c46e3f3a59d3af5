// Walks a world for a save, and maps each entity that its components refer to.
#include "../save/keys.h"
#include "../saver.h"

namespace mirrorc::saving {

Saver::Saver(Plans& plans, WorldToSave& world) : plans_(plans), options_(plans.options()) {
    start_with(world);
}

void Saver::start_with(const World& world) {
    own_world_ = std::make_unique<WorldToSave>(world, EntityMap::Others::Stay);
    report = gather(world, plans_, own_world_->contents);
    start_with(*own_world_);
}

void Saver::start_with(WorldToSave& world) {
    const Plan& number = number_plan(world.map.world, plans_);
    world.layout = std::make_unique<WorldLayout>(world.contents, number, plans_);
    world_ = &world;
    entities_ = world.maps_entities ? &world.map : nullptr;
    root_ = {&world.layout->root, &world};
}

bool Saver::whole_world() {
    const WorldLayout& layout = *world_->layout;
    const WorldContents& contents = world_->contents;
    const Place root;
    const Field* next = layout.root.fields.begin();
    const auto begin_member = [&] {
        sink_->field(*next);
        return root.member(next++->key);
    };

    sink_->begin_object(layout.root, {}, true);
    sink_->begin_struct(layout.root, 0);
    ++nesting_.levels;
    const Plan& version = *next->plan;
    if (!value(version, &world_version, begin_member()) || !entity_list(begin_member()) ||
        !components(begin_member()) ||
        (contents.properties.plan &&
         !value(*contents.properties.plan, contents.properties.address, begin_member())))
        return false;
    --nesting_.levels;
    sink_->end_struct();
    sink_->end_contents();
    return true;
}

/// Calls `save` for each index. A pass that only measures may use a sample instead.
template <class Save>
bool Saver::each_row(std::size_t count, bool has_pointers, const Save& save) {
    if (sink_ == estimator_ && count >= Sample::least_count && !has_pointers) {
        const std::size_t start = estimator_->total;
        bool is_saved = true;
        const std::optional<std::size_t> size = estimator_->guess(count, [&](std::size_t index) {
            estimator_->total = 0;
            is_saved = is_saved && save(index);
            return estimator_->total;
        });
        estimator_->total = start + size.value_or(0);
        if (size || !is_saved)
            return is_saved;
    }
    for (std::size_t index = 0; index < count; ++index) {
        if (!save(index))
            return false;
    }
    return true;
}

/// Writes an entity's own number, which is not mapped. The plan may cover only its low bytes.
MIRRORC_INLINE void Saver::bare_number(const Plan& plan, const Entity& entity) {
    if (!sink_->simple(plan, &entity))
        sink_->scalar(plan, &entity);
}

bool Saver::entity_list(const Place& place) {
    const Plan& list = world_->layout->entities;
    const std::vector<Entity>& entities = world_->contents.entities;
    sink_->begin_list(list, entities.size());
    each_row(entities.size(), false, [&](std::size_t index) {
        bare_number(*list.key, entities[index]);
        return true;
    });
    sink_->end_list();
    return sink_->failure || sink_failed(place);
}

bool Saver::components(const Place& place) {
    const Plan& record = world_->layout->components;
    const Scoped deeper(nesting_.levels, nesting_.levels + levels_above_component - 1);
    const Field* field = record.fields.begin();
    sink_->begin_struct(record, 0);
    for (const Column& column : world_->contents.columns) {
        sink_->field(*field);
        if (!rows(column, *field->plan->key, place.member(field->key)))
            return false;
        ++field;
    }
    sink_->end_struct();
    return true;
}

bool Saver::rows(const Column& column, const Plan& number, const Place& place) {
    const Scoped outer(enclosing_, enclosing_);
    // A pool moves its components, so no raw pointer may point into one.
    enclosing_.will_move = true;
    enclosing_.in_serializer = enclosing_.in_pinned_component = is_pinned(*column.plan);

    const Plan& plan = *column.plan;
    const bool is_simple = pass_ == Pass::Write && takes_fast_path(plan);
    Place inner = place.entry(number, nullptr);
    const auto save_row = [&](std::size_t index) {
        if (is_simple &&
            (!plan.is(Plan::HasEntities) || keeps_entities(plan, column.values[index])) &&
            sink_->simple_entry(number, &column.entities[index], plan, column.values[index]))
            return true;
        inner.map_key = &column.entities[index];
        sink_->begin_entry();
        bare_number(number, column.entities[index]);
        if (!value(plan, column.values[index], inner))
            return false;
        sink_->end_entry();
        return true;
    };
    sink_->begin_map(column.entities.size(), false);
    if (!each_row(column.entities.size(), plan.is(Plan::HasPointers), save_row))
        return false;
    sink_->end_map(false);
    return sink_->failure || sink_failed(place);
}

bool Saver::refuse_link(const Place& place) {
    if (!enclosing_.in_pinned_component)
        return links_in_serializer(place);
    return fail(Error::Unsupported, place,
                {"a component that cannot be moved can share or point to only objects that a "
                 "resolver names"});
}

bool Saver::keeps_entities(const Plan& plan, const void* from) const {
    return !entities_ || (pass_ != Pass::Write && !is_preview()) ||
           entities_->keeps_all(plan, from);
}

bool Saver::entity(const Plan& plan, const void* from, const Place& place) {
    if (enclosing_.in_union) {
        return fail(Error::Unsupported, place,
                    {"nothing tells whether this entity is the member of its union in use; use a "
                     "std::variant, or give the type a serializer"});
    }
    const Entity held = read_integer(from, plan.number);
    const Result<Entity> saved = entities_->map(plan, from);
    if (!saved)
        return fail_to_map(*this, saved.error(), held, place);
    if (*saved != held && *saved == entities_->null_of(plan))
        world_->has_dead_references = true;
    sink_->scalar(plan, &*saved);
    return true;
}

/// Several dead entities would all become the same null key, so their entries are left out.
bool Saver::drop_dead_keys(const Plan& key, Buffer<KeyedEntry>& entries, const Place& place) {
    Sink nothing;
    const Scoped<Sink*> outer_sink(sink_, &nothing);
    const Scoped outer(enclosing_, enclosing_);
    enclosing_.preview_depth = 1;

    bool& is_dead = world_->has_dead_references;
    bool has_any = is_dead;
    std::size_t kept = 0;
    for (const KeyedEntry& one : entries) {
        is_dead = false;
        if (!value(key, one.key, place))
            return false;
        if (!is_dead)
            entries[kept++] = one;
        has_any = has_any || is_dead;
    }
    is_dead = has_any;
    entries.truncate(kept);
    return true;
}

} // namespace mirrorc::saving
