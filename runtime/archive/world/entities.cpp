// Finds the entities in a value, and renumbers them.
#include "entities.h"

#include "../index_table.h"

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
    bool continues = true;
    each_part(plan, value, Plan::HasEntities, [&](const Plan& inner, void* part) {
        continues = continues && each_entity(inner, part, visit);
    });
    return continues;
}

} // namespace

std::size_t EntityIndex::assign(std::vector<Entity> entities) {
    entities_ = std::move(entities);
    earlier_.resize(entities_.size());
    unsigned bits = 1;
    while (std::size_t{1} << bits < entities_.size())
        ++bits;
    shift_ = 64 - bits;

    // Most worlds number their entities densely in the low bits, which then are a perfect hash.
    multiplier_ = std::uint64_t{1} << shift_;
    if (const std::optional<std::size_t> twin = fill(entities_.size()))
        return *twin;
    multiplier_ = NumberKey(multiplier_).hash() | 1;
    return *fill(SIZE_MAX);
}

std::optional<std::size_t> EntityIndex::fill(std::size_t patience) {
    buckets_.assign(std::size_t{1} << (64 - shift_), {});
    for (std::size_t at = 0; at < entities_.size(); ++at) {
        Bucket& bucket = buckets_[bucket_of(entities_[at])];
        for (std::uint32_t link = bucket.newest; link != 0; link = earlier_[link - 1]) {
            if (entities_[link - 1] == entities_[at])
                return at;
            if (patience-- == 0)
                return std::nullopt;
        }
        earlier_[at] = std::exchange(bucket.newest, static_cast<std::uint32_t>(at + 1));
        bucket.shortcut =
            entities_[at] < no_shortcut ? static_cast<std::uint32_t>(entities_[at]) : no_shortcut;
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
