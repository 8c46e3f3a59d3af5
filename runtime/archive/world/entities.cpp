// Finding the entities in a value, and giving them other numbers.
#include "entities.h"

namespace mirrorc::saving {

namespace {

/// Visits the entities in a simple value until `visit` returns false.
template <class Visit>
bool each_entity(const Plan& plan, const void* value, const Visit& visit) {
    if (is_entity(plan))
        return visit(plan, offset_by(value, 0));
    if (plan.coding == Coding::Struct) {
        return !any_in(plan.fields, [&](const Field& field) {
            return field.plan->is(Plan::HasEntities) &&
                   !each_entity(*field.plan, field.value_in(value), visit);
        });
    }
    if (plan.is_contiguous) {
        const std::size_t count = plan.count(value);
        for (std::size_t at = 0; at < count; ++at) {
            if (!each_entity(*plan.element, plan.at(value, at), visit))
                return false;
        }
        return true;
    }
    bool goes_on = true;
    each_part(plan, value, Plan::HasEntities, [&](const Plan& inner, void* part) {
        goes_on = goes_on && each_entity(inner, part, visit);
    });
    return goes_on;
}

} // namespace

std::size_t EntityIndex::assign(std::vector<Entity> entities) {
    entities_ = std::move(entities);
    // An odd count also spreads the numbers of a world that has the version in the low bits.
    bucket_count_ = static_cast<std::uint32_t>(entities_.size() + entities_.size() / 2) | 1;
    heads_.assign(bucket_count_, 0);
    earlier_.resize(entities_.size());
    for (std::size_t at = 0; at < entities_.size(); ++at) {
        if (contains(entities_[at]))
            return at;
        std::uint32_t& head = heads_[bucket_of(entities_[at])];
        earlier_[at] = std::exchange(head, static_cast<std::uint32_t>(at + 1));
    }
    return absent;
}

Result<Entity> EntityMap::map(const Plan& plan, const void* value) const {
    Entity entity = read_integer(value, plan.number);
    if (const std::size_t at = from.find(entity); at != EntityIndex::absent)
        entity = to.empty() ? entity : to[at];
    else if (others == Others::BecomeNull || !world.is_alive(entity))
        entity = null_of(plan);
    else if (others == Others::AreRefused)
        return Error::NotFound;
    if (!fits_in(entity, false, 8 * plan.size, false))
        return Error::OutOfRange;
    return entity;
}

bool EntityMap::keeps_all(const Plan& plan, const void* value) const {
    return each_entity(plan, value, [&](const Plan& inner, const void* entity) {
        const Result<Entity> mapped = map(inner, entity);
        return mapped && *mapped == read_integer(entity, inner.number);
    });
}

bool EntityMap::map_all(const Plan& plan, void* value) const {
    return each_entity(plan, value, [&](const Plan& inner, void* entity) {
        const Result<Entity> mapped = map(inner, entity);
        return mapped && write_integer(entity, inner.number, *mapped, false);
    });
}

bool fail_to_map(Walk& walk, Error error, Entity entity, const Place& place) {
    return walk.fail(error, place,
                     {"it refers to the entity ", std::to_string(entity),
                      error == Error::NotFound
                          ? ", which is no part of the prefab; add that entity, or set this to null"
                          : ", whose new number does not fit here"});
}

} // namespace mirrorc::saving
