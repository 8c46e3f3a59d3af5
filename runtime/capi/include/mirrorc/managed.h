/* The part of the C ABI with which a garbage-collected language follows the manual's rules of
 * lifetimes. A C program needs none of it.
 *
 * When C++ is given a raw pointer to one of the language's objects, the receiver is its *keeper*:
 * it keeps that object alive. A *site* is any address that identifies the parameter or the property
 * through which the pointer came. A *key* is any address that identifies one of the language's
 * objects. */
#ifndef MIRRORC_MANAGED_H
#define MIRRORC_MANAGED_H

#include <mirrorc/capi.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The copy of a script that the copies of one `std::function` share. */
typedef struct mirrorc_bound_script {
    /** The script, as it was given to `mirrorc_bind_managed`. */
    mirrorc_script script;
    /** The number of functions that share it. */
    const volatile uint32_t* holders;
} mirrorc_bound_script;

/** The location of a value that an object owns outside its own bytes. */
typedef struct mirrorc_location {
    /** The container or the smart pointer, which is within the object's own bytes. */
    mirrorc_ref holder;
    /** The index of the element. */
    size_t index;
    /** The key of the element in a map or in a set of values, and otherwise null. */
    const void* key;
    /** The smart pointer, if `is_behind_pointer`. It is the holder or one of its elements. */
    mirrorc_ref slot;
    /** The element, or the target of the pointer. */
    mirrorc_ref value;
    /** The value is the target of the smart pointer in `slot`. */
    bool is_behind_pointer;
} mirrorc_location;

/** Identifies a language whose collector decides when objects are destroyed. */
typedef struct mirrorc_owner {
    /** How many claims wait for `mirrorc_take_released`. */
    volatile uint32_t released;
} mirrorc_owner;

/** An object that such a language has to destroy. */
typedef struct mirrorc_claim {
    /** The object's `mirrorc_kept::key`, or null if it has never been kept. */
    void* key;
    /** The object to destroy. */
    mirrorc_ref value;
    /** Its `_delete` function, or null for a box. */
    const mirrorc_error* (*destroy)(void* object);
    /** The language may use this as it likes. */
    intptr_t context;
    /** Set this if `mirrorc_describe` says that the class is not polymorphic and owns no objects.
     * It saves a search of the properties. */
    bool owns_nothing;
} mirrorc_claim;

/** The object that was given a pointer. If its `data` is null, the pointer is kept forever. */
typedef struct mirrorc_keeper {
    /** The outermost object that contains the receiver by value. */
    mirrorc_ref object;
    /** The key of the language's object that alone owns it through a pointer, or null. */
    void* root;
    /** C++ may destroy it without telling the runtime. */
    bool may_vanish;
} mirrorc_keeper;

/** An object to which C++ has been given a pointer that it may keep. */
typedef struct mirrorc_kept {
    /** The key of the language's object that is the target or contains it, or null. */
    void* key;
    /** The object that the pointer refers to. */
    mirrorc_ref target;
    /** A container or a smart pointer stores the target. */
    bool is_element;
    /** It replaces whatever was kept at the same site. */
    bool replaces;
} mirrorc_kept;

/** A value that a running call on this thread is using, while that call may run a script. */
typedef struct mirrorc_use {
    /** The use that was innermost before this one, or null. */
    const struct mirrorc_use* outer;
    /** The address of the value. */
    const void* address;
    /** The value's shape if the call may be looping over its containers, and otherwise null. */
    const mirrorc_shape* walked;
} mirrorc_use;

/** Works like `mirrorc_bind`, but `is_same` compares two contexts for `mirrorc::same_callback`, and
 * the script may be released while it runs. */
MIRRORC_API mirrorc_status mirrorc_bind_managed(mirrorc_ref function, const mirrorc_script* script,
                                                bool (*is_same)(void* left, void* right),
                                                mirrorc_bound_script** result);
/** Works like `mirrorc_find`, for a key that is a string of any kind. */
MIRRORC_API mirrorc_status mirrorc_find_text(mirrorc_ref keyed, mirrorc_text key, void** result);
/** Works like `mirrorc_watch`, but also notices the destruction of a `mirrorc::Tracked`. */
MIRRORC_API mirrorc_watcher* mirrorc_watch_value(mirrorc_ref value);
/** Works like `mirrorc_watch_value`, but keeps nothing alive. It returns null unless the class is a
 * `mirrorc::Tracked`. */
MIRRORC_API mirrorc_watcher* mirrorc_watch_tracked(mirrorc_ref value);
/** Looks for a value among those that the object's properties own directly. */
MIRRORC_API bool mirrorc_find_owner(mirrorc_ref object, mirrorc_ref wanted,
                                    mirrorc_location* result);
/** Returns the element of a container of pointers that points to `target`, or null. It tries the
 * index `hint` first, and updates that. */
MIRRORC_API void* mirrorc_find_element(mirrorc_ref container, const void* target, size_t* hint);
/** Returns the pointer of this shape that points to `target`, at any depth in `value`, or null. */
MIRRORC_API void* mirrorc_find_pointer(mirrorc_ref value, const mirrorc_shape* pointer,
                                       const void* target);
/** Creates an owner, which lives as long as the process. */
MIRRORC_API mirrorc_owner* mirrorc_new_owner(void);
/** Keeps an object alive while the keeper may point to it. Call it after C++ was given the
 * pointer. */
MIRRORC_API void mirrorc_keep(mirrorc_owner* owner, const mirrorc_keeper* keeper, const void* site,
                              const mirrorc_kept* kept);
/** Releases the objects to which the keeper no longer points, and all that it was given at
 * `site`. */
MIRRORC_API void mirrorc_review(mirrorc_ref keeper, const void* site);
/** Makes a copy of an object keep all that the original keeps. */
MIRRORC_API void mirrorc_copy_keeps(mirrorc_ref from, const mirrorc_keeper* to);
/** Destroys an object. If something keeps it, the claim waits until nothing does. */
MIRRORC_API mirrorc_status mirrorc_abandon(mirrorc_owner* owner, const mirrorc_claim* claim);
/** Takes a waiting claim whose object is no longer kept, or returns false. Pass it to
 * `mirrorc_abandon` again. */
MIRRORC_API bool mirrorc_take_released(mirrorc_owner* owner, mirrorc_claim* result);
/** Reports that a C++ smart pointer has taken ownership of an object. Its keepers then keep
 * `heir`. */
MIRRORC_API void mirrorc_handed_over(mirrorc_owner* owner, void* key, void* heir);
/** Returns the head of this thread's list of uses. Callers link and unlink their own. */
MIRRORC_API const mirrorc_use** mirrorc_uses(void);
/** Returns true if a call on this thread is using this value, or something that it owns. */
MIRRORC_API bool mirrorc_is_in_use(mirrorc_ref value);
/** Returns the functions that turn classes into reflected types. Only C#'s support code calls
 * them. */
MIRRORC_API const mirrorc_function* mirrorc_class_functions(void);

#ifdef __cplusplus
}
#endif

#endif
