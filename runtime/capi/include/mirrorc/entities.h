/* The entities and components of a `mirrorc::World`, for C. */
#ifndef MIRRORC_ENTITIES_H
#define MIRRORC_ENTITIES_H

#include <mirrorc/capi.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A `mirrorc::World`. */
typedef struct mirrorc_world mirrorc_world;
/** A world's components of one type. It lives as long as the world. */
typedef struct mirrorc_pool mirrorc_pool;
/** The number inside the engine's entity type. Every function takes any number. */
typedef uint64_t mirrorc_entity;

/** The most rows that a batch has. */
#define MIRRORC_LOOP_ROWS 256
/** The most pools that one loop can have. */
#define MIRRORC_LOOP_POOLS 4

/** A loop over entities, and its latest batch of rows. It can be read until its thread ends. */
typedef struct mirrorc_loop {
    /** It changes when the loop ends. */
    uint64_t serial;
    /** It drops to `used` when the engine has run. */
    size_t rows;
    /** The caller counts a row here as it comes to it. */
    size_t used;
    /** The entity of each row. */
    const mirrorc_entity* entities;
    /** The component of a row in the loop's pool `p` is at `p * MIRRORC_LOOP_ROWS + row`. */
    void* const* components;
    /** The caller copies the components of its row here. When the engine has run they are found
     * again, and one that is gone turns null. */
    void* current[MIRRORC_LOOP_POOLS];
    /** Always null. They stand in for `current` where the caller must not write. */
    void* none[MIRRORC_LOOP_POOLS];
} mirrorc_loop;

/** The component in which an address lies. */
typedef struct mirrorc_component {
    /** The pool that stores the component. */
    mirrorc_pool* pool;
    /** The entity that has the component. */
    mirrorc_entity entity;
    /** The whole component. */
    mirrorc_ref value;
} mirrorc_component;

/** The number that stands for no entity. */
MIRRORC_API mirrorc_entity mirrorc_null_entity(const mirrorc_world* world);
/** Null if the type is not a component of this world. */
MIRRORC_API mirrorc_pool* mirrorc_pool_of(const mirrorc_world* world, const mirrorc_shape* type);
/** Returns the number of entities that have this component. */
MIRRORC_API size_t mirrorc_pool_size(const mirrorc_pool* pool);

/** Creates an entity that has no components. */
MIRRORC_API mirrorc_status mirrorc_create_entity(mirrorc_world* world, mirrorc_entity* result);
/** Returns true if this is the number of an entity that exists now. */
MIRRORC_API bool mirrorc_is_alive(const mirrorc_world* world, mirrorc_entity entity);
/** Null if the entity has none. The component may move whenever the engine runs. */
MIRRORC_API void* mirrorc_find_component(const mirrorc_pool* pool, mirrorc_entity entity);
/** Says whether the value lies in a component of this world. */
MIRRORC_API bool mirrorc_find_enclosing(const mirrorc_world* world, mirrorc_ref value,
                                        mirrorc_component* result);

/* These three fail if they could move or destroy a component that a call under way is using. */

/** `result` says whether it was alive. */
MIRRORC_API mirrorc_status mirrorc_destroy_entity(mirrorc_world* world, mirrorc_entity entity,
                                                  bool* result);
/** Gives the entity a copy of `value`, in place of the component that it has. If `value` is null,
 * it keeps that, or gets a default one. The bytes of a value struct need not be aligned. */
MIRRORC_API mirrorc_status mirrorc_add_component(mirrorc_world* world, mirrorc_pool* pool,
                                                 mirrorc_entity entity, const void* value);
/** `result` says whether the entity had one. */
MIRRORC_API mirrorc_status mirrorc_remove_component(mirrorc_world* world, mirrorc_pool* pool,
                                                    mirrorc_entity entity, bool* result);

/** Starts a loop over the entities that have a component in each pool. It belongs to this thread,
 * and must end before the callback that began it does. `world` has the shape of its `_typeid`.
 */
MIRRORC_API mirrorc_status mirrorc_begin_loop(mirrorc_ref world, mirrorc_pool* const* pools,
                                              size_t count, mirrorc_loop** result);
/** Finds the batch that follows the rows which are used. It returns false at the end. */
MIRRORC_API bool mirrorc_next_rows(mirrorc_loop* loop);
/** Ends a loop, and keeps its memory for another. */
MIRRORC_API void mirrorc_end_loop(mirrorc_loop* loop);

/** A number that turns zero when the engine has run. So the address of a component that was found
 * under a stamp holds for as long as that does. */
MIRRORC_API volatile uint64_t* mirrorc_stamp(void);
/** Gives the present stamp, after replacing a zero with a number that has never been one. */
MIRRORC_API uint64_t mirrorc_take_stamp(void);
/** Says that the engine has run. Each C function that can fail does that by itself. */
MIRRORC_API void mirrorc_refresh(void);

#ifdef __cplusplus
}
#endif

#endif
