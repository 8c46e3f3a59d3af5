/* The part of the C ABI for a language with a garbage collector. A C program needs none of it. */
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
    /** How many functions hold it. */
    const volatile uint32_t* holders;
} mirrorc_bound_script;

/** Where an object holds something outside its own bytes. */
typedef struct mirrorc_location {
    /** The container or the smart pointer, which lies in the object's own bytes. */
    mirrorc_ref holder;
    /** Of the element. */
    size_t index;
    /** Of the element, in a map or in a set of values. Otherwise null. */
    const void* key;
    /** The smart pointer, if `is_behind_pointer`. It is the holder or one of its elements. */
    mirrorc_ref slot;
    /** The element, or the target of the pointer. */
    mirrorc_ref value;
    /** The value is the target of the smart pointer in `slot`. */
    bool is_behind_pointer;
} mirrorc_location;

/** Stands for a language whose collector decides when objects are destroyed. */
typedef struct mirrorc_owner {
    /** How many claims wait for `mirrorc_take_released`. */
    volatile uint32_t released;
} mirrorc_owner;

/** An object that such a language has to destroy. */
typedef struct mirrorc_claim {
    /** What `mirrorc_kept` calls it, or null if it has never been kept. */
    void* key;
    /** The object to destroy. */
    mirrorc_ref value;
    /** Its `_delete` function, or null for a box. */
    const mirrorc_error* (*destroy)(void* object);
    /** For the language's own use. */
    intptr_t context;
    /** `mirrorc_describe` says that its class is not polymorphic and owns no objects. That spares
     * a look through its properties. */
    bool owns_nothing;
} mirrorc_claim;

/** The object that was given a pointer. If its `data` is null, the pointer is kept for good. */
typedef struct mirrorc_keeper {
    /** The outermost object around the receiver that holds it by value. */
    mirrorc_ref object;
    /** The key of the language's own object that alone owns it through a pointer. Or null. */
    void* root;
    /** C++ may destroy it without a word. */
    bool may_vanish;
} mirrorc_keeper;

/** An object to which C++ has been given a pointer that it may keep. */
typedef struct mirrorc_kept {
    /** Names the language's own object that the target is or lies in. Or null. */
    void* key;
    /** The object that the pointer refers to. */
    mirrorc_ref target;
    /** A container or a smart pointer holds the target. */
    bool is_element;
    /** It takes the place of what was kept at the same site. */
    bool replaces;
} mirrorc_kept;

/** A value that a call under way on this thread uses, while that call may run a script. */
typedef struct mirrorc_use {
    /** The use that was innermost before this one, or null. */
    const struct mirrorc_use* outer;
    /** The address of the value. */
    const void* address;
    /** The value's shape, if the call may be walking the containers in it. Otherwise null. */
    const mirrorc_shape* walked;
} mirrorc_use;

/** As `mirrorc_bind`, but `is_same` compares two contexts for `mirrorc::same_callback`, and the
 * script may be released while it runs. */
MIRRORC_API mirrorc_status mirrorc_bind_managed(mirrorc_ref function, const mirrorc_script* script,
                                                bool (*is_same)(void* left, void* right),
                                                mirrorc_bound_script** result);
/** As `mirrorc_find`, where the key is a string of any kind. */
MIRRORC_API mirrorc_status mirrorc_find_text(mirrorc_ref keyed, mirrorc_text key, void** result);
/** As `mirrorc_watch`, but it also notices the end of a `mirrorc::Tracked`. */
MIRRORC_API mirrorc_watcher* mirrorc_watch_value(mirrorc_ref value);
/** The same, but it keeps nothing alive, and gives null unless the class is a `mirrorc::Tracked`.
 */
MIRRORC_API mirrorc_watcher* mirrorc_watch_tracked(mirrorc_ref value);
/** Looks for a value among what the object's properties own directly. */
MIRRORC_API bool mirrorc_find_owner(mirrorc_ref object, mirrorc_ref wanted,
                                    mirrorc_location* result);
/** The element of a container of pointers that points to `target`, or null. It tries the index
 * `hint` first, and updates that. */
MIRRORC_API void* mirrorc_find_element(mirrorc_ref container, const void* target, size_t* hint);
/** The pointer of this shape, at any depth in `value`, that points to `target`. Or null. */
MIRRORC_API void* mirrorc_find_pointer(mirrorc_ref value, const mirrorc_shape* pointer,
                                       const void* target);
/** It lasts as long as the process. */
MIRRORC_API mirrorc_owner* mirrorc_new_owner(void);
/** Keeps an object alive while the keeper may point to it, as in <mirrorc/script/keep.h>. */
MIRRORC_API void mirrorc_keep(mirrorc_owner* owner, const mirrorc_keeper* keeper, const void* site,
                              const mirrorc_kept* kept);
/** Releases what the keeper no longer points to, and all that it was given at `site`. */
MIRRORC_API void mirrorc_review(mirrorc_ref keeper, const void* site);
/** Makes a copy of an object keep all that the original keeps. */
MIRRORC_API void mirrorc_copy_keeps(mirrorc_ref from, const mirrorc_keeper* to);
/** Destroys an object, unless something keeps it. Then the claim waits until nothing does. */
MIRRORC_API mirrorc_status mirrorc_abandon(mirrorc_owner* owner, const mirrorc_claim* claim);
/** Gives a claim that has waited, to be abandoned again. */
MIRRORC_API bool mirrorc_take_released(mirrorc_owner* owner, mirrorc_claim* result);
/** Says that a smart pointer of C++'s has taken an object over. Its keepers then keep `heir`. */
MIRRORC_API void mirrorc_handed_over(mirrorc_owner* owner, void* key, void* heir);
/** Where this thread has its innermost use. Callers link and unlink their own. */
MIRRORC_API const mirrorc_use** mirrorc_uses(void);
/** Whether a use is of this value, or of something that it owns. */
MIRRORC_API bool mirrorc_is_in_use(mirrorc_ref value);
/** The functions that make run-time types of classes, which only C#'s support code calls. */
MIRRORC_API const mirrorc_function* mirrorc_class_functions(void);

#ifdef __cplusplus
}
#endif

#endif
