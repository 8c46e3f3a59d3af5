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
/** The number inside the engine's entity type. It is safe to pass any number to any function. */
typedef uint64_t mirrorc_entity;

/** The most rows that a batch has. */
#define MIRRORC_LOOP_ROWS 256
/** The most pools that one loop can have. */
#define MIRRORC_LOOP_POOLS 4

/** A loop over entities, and its latest batch of rows. Its memory is valid until its thread
 * ends. */
typedef struct mirrorc_loop {
    /** A number that changes when the loop ends. */
    uint64_t serial;
    /** The number of rows in the batch. It drops to `used` after any call that runs the engine. */
    size_t rows;
    /** The number of rows that the caller has started. The caller increments it. */
    size_t used;
    /** The entity of each row. */
    const mirrorc_entity* entities;
    /** The component of a row in the loop's pool `p` is at `p * MIRRORC_LOOP_ROWS + row`. */
    void* const* components;
    /** The caller copies the components of its current row here. After any call that runs the
     * engine they are found again, and one that is gone becomes null. */
    void* current[MIRRORC_LOOP_POOLS];
    /** These are always null. A caller that must not write uses them in place of `current`. */
    void* none[MIRRORC_LOOP_POOLS];
} mirrorc_loop;

/** The component that contains an address. */
typedef struct mirrorc_component {
    /** The pool that stores the component. */
    mirrorc_pool* pool;
    /** The entity that has the component. */
    mirrorc_entity entity;
    /** The whole component. */
    mirrorc_ref value;
} mirrorc_component;

/** Returns the number that means no entity. */
MIRRORC_API mirrorc_entity mirrorc_null_entity(const mirrorc_world* world);
/** Returns the pool of a type, or null if the type is not a component of this world. */
MIRRORC_API mirrorc_pool* mirrorc_pool_of(const mirrorc_world* world, const mirrorc_shape* type);
/** Returns the number of entities that have this component. */
MIRRORC_API size_t mirrorc_pool_size(const mirrorc_pool* pool);

/** Creates an entity that has no components. */
MIRRORC_API mirrorc_status mirrorc_create_entity(mirrorc_world* world, mirrorc_entity* result);
/** Returns true if this is the number of an entity that exists now. */
MIRRORC_API bool mirrorc_is_alive(const mirrorc_world* world, mirrorc_entity entity);
/** Returns the entity's component, or null. The component may move whenever the engine runs. */
MIRRORC_API void* mirrorc_find_component(const mirrorc_pool* pool, mirrorc_entity entity);
/** Finds the component of this world that contains the value, and returns false if none does. */
MIRRORC_API bool mirrorc_find_enclosing(const mirrorc_world* world, mirrorc_ref value,
                                        mirrorc_component* result);

/* The next three fail if they could move or destroy a component that a running call is using. */

/** Destroys an entity. `result` says whether it was alive. */
MIRRORC_API mirrorc_status mirrorc_destroy_entity(mirrorc_world* world, mirrorc_entity entity,
                                                  bool* result);
/** Gives the entity a copy of `value`, in place of any such component that it has. If `value` is
 * null, the entity keeps its component or gets a default one. The bytes of a value struct need not
 * be aligned. */
MIRRORC_API mirrorc_status mirrorc_add_component(mirrorc_world* world, mirrorc_pool* pool,
                                                 mirrorc_entity entity, const void* value);
/** Removes a component. `result` says whether the entity had one. */
MIRRORC_API mirrorc_status mirrorc_remove_component(mirrorc_world* world, mirrorc_pool* pool,
                                                    mirrorc_entity entity, bool* result);

/** Starts a loop over the entities that have a component in each pool. The loop belongs to this
 * thread, and must end before the callback that began it returns. The shape of `world` is the
 * result of its `_typeid`. */
MIRRORC_API mirrorc_status mirrorc_begin_loop(mirrorc_ref world, mirrorc_pool* const* pools,
                                              size_t count, mirrorc_loop** result);
/** Fetches the batch that follows the rows which have been used. It returns false at the end. */
MIRRORC_API bool mirrorc_next_rows(mirrorc_loop* loop);
/** Ends a loop, and keeps its memory for another. */
MIRRORC_API void mirrorc_end_loop(mirrorc_loop* loop);

/** Returns the address of the stamp, which is a number that becomes zero whenever the engine runs.
 * A component's address is valid while the stamp has the value that `mirrorc_take_stamp` returned
 * when the address was found. */
MIRRORC_API volatile uint64_t* mirrorc_stamp(void);
/** Returns the current stamp. If that is zero, it first becomes a number that has never been a
 * stamp. */
MIRRORC_API uint64_t mirrorc_take_stamp(void);
/** Tells the runtime that the engine has run. Each C function that can fail does that by itself. */
MIRRORC_API void mirrorc_refresh(void);

#ifdef __cplusplus
}
#endif

#endif
