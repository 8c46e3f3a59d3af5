/* What every <Module>.capi.h has in common. It is C99, and C++ too. */
#ifndef MIRRORC_CAPI_H
#define MIRRORC_CAPI_H

#include <mirrorc/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** It changes whenever anything in this header does. */
#define MIRRORC_CAPI_VERSION 2

/** UTF-8, which may hold zeros. One more zero must follow that of an argument. That of a result
 * has one too, and lasts until the thread's next call. */
typedef struct mirrorc_text {
    const char* data;
    size_t size;
} mirrorc_text;

enum {
    /** C++ or a script threw. */
    MIRRORC_THROWN = 1,
    /** The type lacks what the operation needs. */
    MIRRORC_UNSUPPORTED,
    MIRRORC_OUT_OF_RANGE,
    MIRRORC_INVALID,
    /** The bindings were generated from other headers than the library was. */
    MIRRORC_MISMATCH
};

/** Whatever can fail returns one, or null. It lasts until the thread's next failure. */
typedef struct mirrorc_error {
    const char* message;
    /** What a script gave `mirrorc_fail`, if the error is that script's. Otherwise zero. */
    uint64_t token;
    int32_t code;
} mirrorc_error;

/** Describes a C++ type. */
typedef struct mirrorc_shape mirrorc_shape;

/** A C++ value. */
typedef struct mirrorc_ref {
    void* data;
    const mirrorc_shape* shape;
} mirrorc_ref;

typedef struct mirrorc_info {
    /** Equal for two shapes of one C++ type. */
    uint64_t cpp_id;
    size_t size;
    /** What it holds or points to: a map's value, a pair's second. Or null. */
    const mirrorc_shape* element;
    /** A map's or set's key, a pair's first. Or null. */
    const mirrorc_shape* key;
    /** Where a `std::vector` has the pointers to its start and to its end, side by side. Or -1. */
    int32_t bounds_offset;
    bool is_contiguous;
    /** An array, whose length cannot change. */
    bool is_fixed;
    bool is_raw_pointer;
    bool is_unique;
    bool is_shared;
    bool points_to_const;
    bool is_polymorphic;
    /** A number, a `bool` or an enum. */
    bool is_number;
    /** A pointer of any kind, or a handle. */
    bool is_pointer;
    /** A raw pointer, or a wrapper of one that owns nothing. */
    bool is_borrowed;
    /** What it names may move. */
    bool is_handle;
    bool is_copyable;
    /** It holds objects or containers outside its own bytes. */
    bool owns_objects;
} mirrorc_info;

/** Code of another language that C++ calls: a callback, or the overrides of one object. */
typedef struct mirrorc_script {
    void* context;
    /** Is given the address of each C++ argument, and of a default result to assign to. */
    const mirrorc_error* (*invoke)(void* context, uint32_t slot, void* const* arguments,
                                   void* result);
    /** Null, or called once when C++ has no more use for `context`. */
    void (*release)(void* context);
    /** Null, or a flag that outlives the script. Once it is zero, neither function is called. */
    const volatile int32_t* loaded;
} mirrorc_script;

/** The copy of a script that the copies of one `std::function` share. */
typedef struct mirrorc_bound_script {
    mirrorc_script script;
    /** How many functions hold it. */
    const volatile uint32_t* holders;
} mirrorc_bound_script;

/** `address` turns null when the host invalidates the object. */
typedef struct mirrorc_watcher {
    void* volatile address;
} mirrorc_watcher;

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
    mirrorc_ref value;
    /** Its `_delete` function, or null for a box. */
    const mirrorc_error* (*destroy)(void* object);
    /** For the language's own use. */
    intptr_t context;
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

typedef struct mirrorc_kept {
    /** Names the language's own object that the target is or lies in. Or null. */
    void* key;
    mirrorc_ref target;
    /** A container or a smart pointer holds the target. */
    bool is_element;
    /** It takes the place of what was kept at the same site. */
    bool replaces;
} mirrorc_kept;

/** A value that a call under way on this thread uses, while that call may run a script. */
typedef struct mirrorc_use {
    const struct mirrorc_use* outer;
    const void* address;
    /** The value's shape, if the call may be walking the containers in it. Otherwise null. */
    const mirrorc_shape* walked;
} mirrorc_use;

typedef void (*mirrorc_function)(void);

/** The functions of one type, for a language that resolves no symbols. */
typedef struct mirrorc_table {
    /** Its name, then an indented line for each fact that a caller relies on. */
    const char* manifest;
    uint64_t checksum;
    /** In the order of the module's header. */
    const mirrorc_function* functions;
    /** Of each property that has an address. */
    const uint32_t* offsets;
} mirrorc_table;

/** What `mirrorc_bindings_<Module>()` returns. */
typedef struct mirrorc_bindings {
    uint32_t version;
    const char* module;
    /** Each function below, in their order here. */
    const mirrorc_function* api;
} mirrorc_bindings;

typedef const mirrorc_error* mirrorc_status;

/** Fails, naming the differences, unless `checksum` is the library's. The `parts` are the caller's
 * manifests, end to end. */
MIRRORC_API mirrorc_status mirrorc_check(const mirrorc_bindings* bindings, uint64_t checksum,
                                         const char* const* parts, size_t count);
MIRRORC_API const mirrorc_table* mirrorc_find_table(const mirrorc_bindings* bindings,
                                                    const char* name);
/** Makes the error that a script returns. */
MIRRORC_API mirrorc_status mirrorc_fail(mirrorc_text message, uint64_t token);
MIRRORC_API mirrorc_watcher* mirrorc_watch(void* object);
MIRRORC_API void mirrorc_unwatch(mirrorc_watcher* watcher);
/** Tells the watchers of every object that starts within these bytes. */
MIRRORC_API void mirrorc_invalidate(const void* object, size_t size);

/* Any value. An edit that destroys or moves something tells its watchers, and is refused while a
 * raw pointer to it is kept or a call uses it. */

MIRRORC_API void mirrorc_describe(const mirrorc_shape* shape, mirrorc_info* info);
/** A copy of `source`, or a default value if that is null. */
MIRRORC_API mirrorc_status mirrorc_create(const mirrorc_shape* shape, const void* source,
                                          void** result);
/** Of what `mirrorc_create` made, or a function returned in a box. */
MIRRORC_API mirrorc_status mirrorc_destroy(mirrorc_ref value);
MIRRORC_API mirrorc_status mirrorc_assign(mirrorc_ref value, mirrorc_ref source, bool move);
/** Empties a container, a string, a pointer or a function. */
MIRRORC_API mirrorc_status mirrorc_clear(mirrorc_ref value);
/** The text lies in the string itself, and no zero need follow it. */
MIRRORC_API mirrorc_status mirrorc_get_text(mirrorc_ref string, mirrorc_text* result);
/** A view comes to point at `text` itself. */
MIRRORC_API mirrorc_status mirrorc_set_text(mirrorc_ref string, mirrorc_text text);

/* Containers. An optional holds none or one, and a pair two. A key or an element is of exactly the
 * container's own type. */

MIRRORC_API size_t mirrorc_count(mirrorc_ref container);
/** Null past the end. An element of a `std::vector<bool>` may only be read. */
MIRRORC_API void* mirrorc_at(mirrorc_ref sequence, size_t index);
MIRRORC_API mirrorc_status mirrorc_resize(mirrorc_ref sequence, size_t count);
MIRRORC_API mirrorc_status mirrorc_set_at(mirrorc_ref sequence, size_t index, void* element,
                                          bool move);
MIRRORC_API mirrorc_status mirrorc_insert_at(mirrorc_ref sequence, size_t index, void* element,
                                             bool move);
MIRRORC_API mirrorc_status mirrorc_erase_at(mirrorc_ref sequence, size_t index);
/** Gives the address of each key of a set or a map, in an array of `mirrorc_count` places. */
MIRRORC_API mirrorc_status mirrorc_keys(mirrorc_ref keyed, void** keys);
/** Gives a map's value or a set's element, or null. */
MIRRORC_API mirrorc_status mirrorc_find(mirrorc_ref keyed, const void* key, void** result);
/** Adds a missing key. In a map it also assigns `element`, which for a set is null. */
MIRRORC_API mirrorc_status mirrorc_insert(mirrorc_ref keyed, const void* key, void* element,
                                          bool move);
MIRRORC_API mirrorc_status mirrorc_erase(mirrorc_ref keyed, const void* key);

/* Objects, pointers and handles */

/** Turns `object` into the whole of its most derived reflected class, and gives that type's id. */
MIRRORC_API uint64_t mirrorc_real(mirrorc_ref* object);
/** Gives an object, or what a pointer or an optional holds, as the class `type` if that is not
 * null. Gives null if it holds nothing, or nothing of that class. */
MIRRORC_API mirrorc_status mirrorc_target(mirrorc_ref holder, const mirrorc_shape* type,
                                          void** result);
/** Makes an optional or an owning pointer hold a new value. */
MIRRORC_API mirrorc_status mirrorc_fill(mirrorc_ref holder, void* element, bool move);
/** For a borrowed pointer, or one whose target counts its own references. */
MIRRORC_API mirrorc_status mirrorc_point_to(mirrorc_ref pointer, mirrorc_ref object);
/** Hands an object that a `_new` function made to an owning pointer. */
MIRRORC_API mirrorc_status mirrorc_adopt(mirrorc_ref pointer, mirrorc_ref object, bool scripted);

/* std::function */

/** Of a parameter, or one past the last of the result. */
MIRRORC_API const mirrorc_shape* mirrorc_parameter(const mirrorc_shape* function, size_t index);
MIRRORC_API bool mirrorc_is_callable(mirrorc_ref function);
/** The script is copied, and is not released if this fails. */
MIRRORC_API mirrorc_status mirrorc_bind(mirrorc_ref function, const mirrorc_script* script);
/** Any result comes in a box, for `mirrorc_destroy`. */
MIRRORC_API mirrorc_status mirrorc_call(mirrorc_ref function, void* const* arguments,
                                        void** result);
/** The script that `mirrorc_bind` stored, if it is still loaded and the function can tell. */
MIRRORC_API const mirrorc_script* mirrorc_bound(mirrorc_ref function);

/* For a language with a garbage collector. A C program needs none of these. */

/** As `mirrorc_bind`, but `is_same` compares two contexts for `mirrorc::same_callback`, and the
 * script may be released while it runs. */
MIRRORC_API mirrorc_status mirrorc_bind_managed(mirrorc_ref function, const mirrorc_script* script,
                                                bool (*is_same)(void* left, void* right),
                                                mirrorc_bound_script** result);
/** As `mirrorc_find`, where the key is a string of any kind. */
MIRRORC_API mirrorc_status mirrorc_find_text(mirrorc_ref keyed, mirrorc_text key, void** result);
/** As `mirrorc_watch`, but it also notices the end of a `mirrorc::Tracked`. */
MIRRORC_API mirrorc_watcher* mirrorc_watch_value(mirrorc_ref value);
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
/** These three are those of <mirrorc/script/keep.h>. */
MIRRORC_API void mirrorc_keep(mirrorc_owner* owner, const mirrorc_keeper* keeper, const void* site,
                              const mirrorc_kept* kept);
MIRRORC_API void mirrorc_review(mirrorc_ref keeper, const void* site);
MIRRORC_API void mirrorc_copy_keeps(mirrorc_ref from, const mirrorc_keeper* to);
/** Destroys an object, unless something keeps it. Then the claim waits until nothing does. */
MIRRORC_API mirrorc_status mirrorc_abandon(mirrorc_owner* owner, const mirrorc_claim* claim);
/** Gives a claim that has waited, to be abandoned again. */
MIRRORC_API bool mirrorc_take_released(mirrorc_owner* owner, mirrorc_claim* result);
/** Says that a smart pointer of C++'s has taken an object over. */
MIRRORC_API void mirrorc_handed_over(void* key);
/** Where this thread has its innermost use. Callers link and unlink their own. */
MIRRORC_API const mirrorc_use** mirrorc_uses(void);
/** Whether a use is of this value, or of something that it owns. */
MIRRORC_API bool mirrorc_is_in_use(mirrorc_ref value);

#ifdef __cplusplus
}
#endif

#endif
