// The entities and components of a world, for C.
#include "internal.h"

#include <mirrorc/entities.h>
#include <mirrorc/script/components.h>

namespace mirrorc::capi {
namespace {

World& world_of(const mirrorc_world* world) {
    return *pointer<World*>(world);
}

Pool& pool_of(const mirrorc_pool* pool) {
    return *pointer<Pool*>(pool);
}

/// Fails if the edit may move a component that a running call is using.
Result<> require_idle(const World& world, const Pool& edited, script::PoolEdit edit) {
    const Pool* busy = nullptr;
    const bool is_endangered = any_use([&](const void* used) {
        return detail::any_in(world.pools(), [&](const Pool* pool) {
            busy = pool;
            return script::may_move(*pool, edited, edit) && pool->owner_of(used);
        });
    });
    if (!is_endangered)
        return {};
    return refuse("C++ is using a component " + std::string(busy->type().name) +
                  " that this could move or destroy; make the change after that call has returned");
}

Result<> require_removable(const World& world, const Pool& pool, Entity entity) {
    const Ref component(pool.find(entity), pool.type());
    if (!component)
        return {};
    const Result<> idle = require_idle(world, pool, script::PoolEdit::Removes);
    return idle ? require_unpinned(component, script::Edit::Removes) : idle;
}

Result<> require_addable(const World& world, const Pool& pool, Entity entity, Ref value) {
    if (!world.is_alive(entity))
        return refuse("the entity is not alive");
    const Ref present(pool.find(entity), pool.type());
    if (!present)
        return require_idle(world, pool, script::PoolEdit::Adds);
    if (!value)
        return {};
    const Result<> unwalked = require_unwalked(present);
    return unwalked ? require_unpinned(present, script::Edit::Destroys) : unwalked;
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::attempt;
using capi::pool_of;
using capi::world_of;

mirrorc_pool* mirrorc_pool_of(const mirrorc_world* world, const mirrorc_shape* type) {
    const Type* const described = capi::shape_of(type).type();
    return described ? capi::pointer<mirrorc_pool*>(world_of(world).pool(*described)) : nullptr;
}

std::size_t mirrorc_pool_size(const mirrorc_pool* pool) {
    return pool_of(pool).size();
}

mirrorc_entity mirrorc_null_entity(const mirrorc_world* world) {
    return world_of(world).null();
}

mirrorc_status mirrorc_create_entity(mirrorc_world* world, mirrorc_entity* result) {
    return attempt([&] {
        *result = world_of(world).create();
        return *result != world_of(world).null() ? Result<>() : capi::refuse("the world is full");
    });
}

bool mirrorc_is_alive(const mirrorc_world* world, mirrorc_entity entity) {
    return world_of(world).is_alive(entity);
}

void* mirrorc_find_component(const mirrorc_pool* pool, mirrorc_entity entity) {
    return pool_of(pool).find(entity);
}

bool mirrorc_find_enclosing(const mirrorc_world* world, mirrorc_ref value,
                            mirrorc_component* result) {
    const script::Enclosing found = script::find_enclosing(world_of(world), capi::ref_to(value));
    if (found.pool) {
        *result = {capi::pointer<mirrorc_pool*>(found.pool), found.entity,
                   capi::erased(found.component)};
    }
    return found.pool != nullptr;
}

mirrorc_status mirrorc_destroy_entity(mirrorc_world* world, mirrorc_entity entity, bool* result) {
    return attempt([&]() -> Result<> {
        for (const Pool* const pool : world_of(world).pools()) {
            if (const Result<> allowed = capi::require_removable(world_of(world), *pool, entity);
                !allowed)
                return allowed;
        }
        *result = world_of(world).destroy(entity);
        return {};
    });
}

mirrorc_status mirrorc_add_component(mirrorc_world* world, mirrorc_pool* pool,
                                     mirrorc_entity entity, const void* value) {
    return attempt([&]() -> Result<> {
        const Type& type = pool_of(pool).type();
        std::optional<capi::Allocation> aligned;
        if (reinterpret_cast<std::uintptr_t>(value) % type.alignment() != 0) {
            aligned.emplace(capi::box_heap(), type.size(), type.alignment());
            value = std::memcpy(aligned->storage(), value, type.size());
        }

        const Ref source = value ? Ref(value, type) : Ref();
        const Result<> allowed =
            capi::require_addable(world_of(world), pool_of(pool), entity, source);
        return allowed ? world_of(world).add(entity, pool_of(pool), source).error() : allowed;
    });
}

mirrorc_status mirrorc_remove_component(mirrorc_world* world, mirrorc_pool* pool,
                                        mirrorc_entity entity, bool* result) {
    return attempt([&] {
        const Result<> allowed = capi::require_removable(world_of(world), pool_of(pool), entity);
        *result = allowed && world_of(world).remove(entity, pool_of(pool));
        return allowed;
    });
}
