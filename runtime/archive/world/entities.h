// Maps the entities that a save or a load of a world meets to the numbers that replace them.
#pragma once

#include "../values.h"

#include <mirrorc/world.h>

namespace mirrorc::saving {

/// Finds the position of an entity in a list.
class EntityIndex {
public:
    static constexpr std::size_t absent = SIZE_MAX;

    /// Builds the index. It returns the position of an entity that is listed twice, or `absent`.
    std::size_t assign(std::vector<Entity> entities);

    std::size_t find(Entity entity) const {
        if (buckets_.empty())
            return absent;
        const Bucket& bucket = buckets_[bucket_of(entity)];
        std::uint32_t link = bucket.newest;
        if (bucket.shortcut != entity || entity == no_shortcut) {
            while (link != 0 && entities_[link - 1] != entity)
                link = earlier_[link - 1];
        }
        return std::size_t{link} - 1;
    }
    bool contains(Entity entity) const { return find(entity) != absent; }
    const std::vector<Entity>& entities() const { return entities_; }

private:
    static constexpr std::uint32_t no_shortcut = UINT32_MAX;

    /// A chain of positions, which are counted from one.
    struct Bucket {
        std::uint32_t newest = 0;
        /// The newest entity itself, if it fits. This spares most searches a second cache miss.
        std::uint32_t shortcut = no_shortcut;
    };

    std::size_t bucket_of(Entity entity) const {
        return static_cast<std::size_t>(entity * multiplier_ >> shift_);
    }
    /// Works like `assign`, but gives up and returns nothing after `patience` collisions.
    std::optional<std::size_t> fill(std::size_t patience);

    std::vector<Entity> entities_;
    std::vector<Bucket> buckets_;
    std::vector<std::uint32_t> earlier_;
    std::uint64_t multiplier_ = 0;
    unsigned shift_ = 0;
};

struct EntityMap {
    /// What becomes of an entity that `from` does not list. A dead one always becomes null.
    enum class Others : std::uint8_t { BecomeNull, Stay, AreRefused };

    EntityMap(const World& its_world, Others fate) : world(its_world), others(fate) {}

    /// Returns the number that replaces the entity at `value`. The error is `NotFound` if it is
    /// refused, and `OutOfRange` if the new number does not fit.
    Result<Entity> map(const Plan& plan, const void* value) const;
    Entity null_of(const Plan& plan) const {
        return plan.cpp_id == cpp_id<EntityField> ? Entity(EntityField::None) : world.null();
    }

    /// Returns whether `map` changes none of the entities in a `Plan::Simple` value.
    bool keeps_all(const Plan& plan, const void* value) const;
    /// Maps the entities in a simple value in place. If it returns false, only some of them are
    /// mapped.
    bool map_all(const Plan& plan, void* value) const;

    const World& world;
    Others others;
    EntityIndex from;
    /// The new number of each entity of `from`. If it is empty, they keep their numbers.
    std::vector<Entity> to;
};

inline bool is_entity(const Plan& plan) {
    return plan.is(Plan::HasEntities) && plan.coding <= Coding::U64;
}

/// Reports an error of `EntityMap::map`.
bool fail_to_map(Walk& walk, Error error, Entity entity, const Place& place);

} // namespace mirrorc::saving
