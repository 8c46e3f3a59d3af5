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

/** A loop over entities, and its latest batch of rows. */
typedef struct mirrorc_loop {
    /** It changes with each batch, and when the loop ends. It can be read until the thread ends. */
    uint64_t serial;
    /** The addresses hold for as long as `mirrorc_stamp` points to this number. */
    uint64_t stamp;
    size_t rows;
    const mirrorc_entity* entities;
    /** The component of a row in the loop's pool `p` is at `p * MIRRORC_LOOP_ROWS + row`. */
    void* const* components;
} mirrorc_loop;

#define MIRRORC_LOOP_ROWS 256

/** The component in which an address lies. */
typedef struct mirrorc_component {
    mirrorc_pool* pool;
    mirrorc_entity entity;
    mirrorc_ref value;
} mirrorc_component;

/** The number that stands for no entity. */
MIRRORC_API mirrorc_entity mirrorc_null_entity(const mirrorc_world* world);
/** Null if the type is not a component of this world. */
MIRRORC_API mirrorc_pool* mirrorc_pool_of(const mirrorc_world* world, const mirrorc_shape* type);
MIRRORC_API size_t mirrorc_pool_size(const mirrorc_pool* pool);

MIRRORC_API mirrorc_status mirrorc_create_entity(mirrorc_world* world, mirrorc_entity* result);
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

/** Starts a loop over the entities that have a component in each pool. It belongs to this thread.
 */
MIRRORC_API mirrorc_status mirrorc_begin_loop(mirrorc_world* world, mirrorc_pool* const* pools,
                                              size_t count, mirrorc_loop** result);
/** Finds the next batch, which has no rows at the end. `unused` rows at the end of the last batch
 * are looked for again, as they must be once its stamp is out of date. */
MIRRORC_API void mirrorc_next_rows(mirrorc_loop* loop, size_t unused);
MIRRORC_API void mirrorc_end_loop(mirrorc_loop* loop);

/** A number that turns zero whenever a C function that can fail returns, because the engine may
 * have moved components in it. So an address that was found under a stamp holds while that does. */
MIRRORC_API volatile uint64_t* mirrorc_stamp(void);
/** Gives the present stamp, after replacing a zero with a number that has never been one. */
MIRRORC_API uint64_t mirrorc_take_stamp(void);

#ifdef __cplusplus
}
#endif

#endif
