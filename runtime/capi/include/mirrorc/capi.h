/* What every `<Module>.capi.h` has in common. It is C99, and C++ too. */
#ifndef MIRRORC_CAPI_H
#define MIRRORC_CAPI_H

#include <mirrorc/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** It changes whenever anything in this header or in <mirrorc/managed.h> does. */
#define MIRRORC_CAPI_VERSION 3

/** UTF-8, which may hold zeros. One more zero must follow that of an argument. That of a result
 * has one too, and lasts until the thread's next call. */
typedef struct mirrorc_text {
    /** The first byte of the text. */
    const char* data;
    /** The number of bytes, without the zero that follows them. */
    size_t size;
} mirrorc_text;

enum {
    /** C++ or a script threw. */
    MIRRORC_THROWN = 1,
    /** The type lacks what the operation needs. */
    MIRRORC_UNSUPPORTED,
    /** An index lies past the end, or a value does not fit. */
    MIRRORC_OUT_OF_RANGE,
    /** The operation is not valid for these arguments, or at this time. */
    MIRRORC_INVALID,
    /** The bindings were generated from other headers than the library was. */
    MIRRORC_MISMATCH
};

/** Whatever can fail returns one, or null. It lasts until the thread's next failure. */
typedef struct mirrorc_error {
    /** Describes the failure, in UTF-8. */
    const char* message;
    /** What a script gave `mirrorc_fail`, if the error is that script's. Otherwise zero. */
    uint64_t token;
    /** The kind of failure, such as `MIRRORC_THROWN`. */
    int32_t code;
} mirrorc_error;

/** Describes a C++ type. */
typedef struct mirrorc_shape mirrorc_shape;

/** A C++ value. */
typedef struct mirrorc_ref {
    /** The address of the value. */
    void* data;
    /** The type of the value. */
    const mirrorc_shape* shape;
} mirrorc_ref;

/** The facts about a C++ type that `mirrorc_describe` gives. */
typedef struct mirrorc_info {
    /** Equal for two shapes of one C++ type. */
    uint64_t cpp_id;
    /** The type's `sizeof`. */
    size_t size;
    /** What it holds or points to: a map's value, a pair's second. For an atomic, a multimap, a
     * multiset or a span, the value that `mirrorc_assign` converts it to and from. Or null. */
    const mirrorc_shape* element;
    /** A map's or set's key, a pair's first. Or null. */
    const mirrorc_shape* key;
    /** Where a `std::vector` has the pointers to its start and to its end, side by side. Or -1. */
    int32_t bounds_offset;
    /** Its elements lie side by side in memory. */
    bool is_contiguous;
    /** An array, whose length cannot change. */
    bool is_fixed;
    /** It is a plain `T*`. */
    bool is_raw_pointer;
    /** It is a pointer that alone owns its target, like `std::unique_ptr`. */
    bool is_unique;
    /** It is a pointer that shares its target, like `std::shared_ptr`. */
    bool is_shared;
    /** It is a pointer whose target must not be changed. */
    bool points_to_const;
    /** It is a class that has virtual functions. */
    bool is_polymorphic;
    /** A number, a `bool` or an enum. */
    bool is_number;
    /** A pointer of any kind, or a handle. */
    bool is_pointer;
    /** A raw pointer, or a wrapper of one that owns nothing. */
    bool is_borrowed;
    /** What it names may move. */
    bool is_handle;
    /** It has a copy constructor. */
    bool is_copyable;
    /** It holds objects or containers outside its own bytes. */
    bool owns_objects;
    /** A variant lies in its own bytes. */
    bool holds_variant;
    /** Of a string's own code units: 1, 2 or 4. */
    uint8_t unit_size;
} mirrorc_info;

/** Code of another language that C++ calls: a callback, or the overrides of one object. */
typedef struct mirrorc_script {
    /** This pointer is passed to `invoke` and `release`. */
    void* context;
    /** Is given the address of each C++ argument, and of a default result to assign to. */
    const mirrorc_error* (*invoke)(void* context, uint32_t slot, void* const* arguments,
                                   void* result);
    /** Null, or called once when C++ has no more use for `context`. */
    void (*release)(void* context);
    /** Null, or a flag that outlives the script. Once it is zero, neither function is called. */
    const volatile int32_t* loaded;
} mirrorc_script;

/** `address` turns null when the host invalidates the object. */
typedef struct mirrorc_watcher {
    /** The address of the object, or null once that is gone. */
    void* volatile address;
} mirrorc_watcher;

/** The address of any C function. Cast it to its real type before you call it. */
typedef void (*mirrorc_function)(void);

/** The functions of one type, for a language that resolves no symbols. */
typedef struct mirrorc_table {
    /** Its name, then an indented line for each fact that a caller relies on. */
    const char* manifest;
    /** A hash of the manifest, with which stale bindings are detected. */
    uint64_t checksum;
    /** In the order of the module's header. */
    const mirrorc_function* functions;
    /** Of each property that has an address. */
    const uint32_t* offsets;
    /** The `mirrorc::script::NativeBase` of a scriptable class, or null. */
    const void* subclass;
} mirrorc_table;

/** What `mirrorc_bindings_<Module>()` returns. */
typedef struct mirrorc_bindings {
    /** The `MIRRORC_CAPI_VERSION` with which the library was built. */
    uint32_t version;
    /** The name of the module. */
    const char* module;
    /** Each function below and then those of <mirrorc/managed.h>, in their order there. */
    const mirrorc_function* api;
} mirrorc_bindings;

/** The result of a function that can fail. It is null on success. */
typedef const mirrorc_error* mirrorc_status;

/** Fails, naming the differences, unless `checksum` is the library's. The `parts` are the caller's
 * manifests, end to end. */
MIRRORC_API mirrorc_status mirrorc_check(const mirrorc_bindings* bindings, uint64_t checksum,
                                         const char* const* parts, size_t count);
/** Returns the table of the type with this name, or null. */
MIRRORC_API const mirrorc_table* mirrorc_find_table(const mirrorc_bindings* bindings,
                                                    const char* name);
/** Makes the error that a script returns. */
MIRRORC_API mirrorc_status mirrorc_fail(mirrorc_text message, uint64_t token);
/** Starts to watch an object, so that you can tell when the host has invalidated it. */
MIRRORC_API mirrorc_watcher* mirrorc_watch(void* object);
/** Stops watching, and frees the watcher. It ignores null. */
MIRRORC_API void mirrorc_unwatch(mirrorc_watcher* watcher);
/** Tells the watchers of every object that starts within these bytes. */
MIRRORC_API void mirrorc_invalidate(const void* object, size_t size);

/* Any value. An edit that destroys or moves something tells its watchers, and is refused while a
 * raw pointer to it is kept or a call uses it. */

/** Fills `info` with the facts about a type. */
MIRRORC_API void mirrorc_describe(const mirrorc_shape* shape, mirrorc_info* info);
/** A copy of `source`, or a default value if that is null. */
MIRRORC_API mirrorc_status mirrorc_create(const mirrorc_shape* shape, const void* source,
                                          void** result);
/** Of what `mirrorc_create` made, or a function returned in a box. */
MIRRORC_API mirrorc_status mirrorc_destroy(mirrorc_ref value);
/** Assigns `source` to `value`. If `move` is true, it may move from the source. */
MIRRORC_API mirrorc_status mirrorc_assign(mirrorc_ref value, mirrorc_ref source, bool move);
/** Empties a container, a string, a pointer or a function. */
MIRRORC_API mirrorc_status mirrorc_clear(mirrorc_ref value);
/** The text lies in the string itself, and no zero need follow it. That of a wide string is a copy
 * in UTF-8, which lasts until the thread's next call. */
MIRRORC_API mirrorc_status mirrorc_get_text(mirrorc_ref string, mirrorc_text* result);
/** A view comes to point at `text` itself, so a wide view must be given its own code units. */
MIRRORC_API mirrorc_status mirrorc_set_text(mirrorc_ref string, mirrorc_text text);

/* Containers. An optional holds none or one, and a pair two. A key or an element is of exactly the
 * container's own type. */

/** Returns the number of elements in a container. */
MIRRORC_API size_t mirrorc_count(mirrorc_ref container);
/** Null past the end. An element of a `std::vector<bool>` may only be read. */
MIRRORC_API void* mirrorc_at(mirrorc_ref sequence, size_t index);
/** Gives a sequence this many elements. New ones have their default value. */
MIRRORC_API mirrorc_status mirrorc_resize(mirrorc_ref sequence, size_t count);
/** Replaces the element at `index`. If `move` is true, it may move from `element`. */
MIRRORC_API mirrorc_status mirrorc_set_at(mirrorc_ref sequence, size_t index, void* element,
                                          bool move);
/** Inserts an element before `index`. If `move` is true, it may move from `element`. */
MIRRORC_API mirrorc_status mirrorc_insert_at(mirrorc_ref sequence, size_t index, void* element,
                                             bool move);
/** Removes the element at `index`, and closes the gap. */
MIRRORC_API mirrorc_status mirrorc_erase_at(mirrorc_ref sequence, size_t index);
/** Gives the address of each key of a set or a map, in an array of `mirrorc_count` places. */
MIRRORC_API mirrorc_status mirrorc_keys(mirrorc_ref keyed, void** keys);
/** Gives a map's value or a set's element, or null. */
MIRRORC_API mirrorc_status mirrorc_find(mirrorc_ref keyed, const void* key, void** result);
/** Adds a missing key. In a map it also assigns `element`, which for a set is null. */
MIRRORC_API mirrorc_status mirrorc_insert(mirrorc_ref keyed, const void* key, void* element,
                                          bool move);
/** Removes a key from a map or a set. */
MIRRORC_API mirrorc_status mirrorc_erase(mirrorc_ref keyed, const void* key);

/* Tuples and variants. `mirrorc_at` gives a variant's value only for the index of its alternative.
 */

/** Of an element or an alternative. Null for a `std::monostate`, and past the end. */
MIRRORC_API const mirrorc_shape* mirrorc_part(const mirrorc_shape* whole, size_t index);
/** Returns the index of the alternative that a variant has now. */
MIRRORC_API size_t mirrorc_alternative(mirrorc_ref variant);
/** Makes it hold that alternative: `element`, or a default value if that is null. */
MIRRORC_API mirrorc_status mirrorc_choose(mirrorc_ref variant, size_t index, void* element,
                                          bool move);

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
/** Returns true if the function is set. */
MIRRORC_API bool mirrorc_is_callable(mirrorc_ref function);
/** The script is copied, and is not released if this fails. */
MIRRORC_API mirrorc_status mirrorc_bind(mirrorc_ref function, const mirrorc_script* script);
/** Any result comes in a box, for `mirrorc_destroy`. */
MIRRORC_API mirrorc_status mirrorc_call(mirrorc_ref function, void* const* arguments,
                                        void** result);
/** The script that `mirrorc_bind` stored, if it is still loaded and the function can tell. */
MIRRORC_API const mirrorc_script* mirrorc_bound(mirrorc_ref function);

/* mirrorc::Event. `mirrorc_parameter` gives the shapes of its arguments. Two scripts are the same
 * if `is_same` says so of their contexts. If that is null, their contexts and `invoke` must be
 * equal. */

/** The script is copied, and is not released if this fails. */
MIRRORC_API mirrorc_status mirrorc_subscribe(mirrorc_ref event, const mirrorc_script* script,
                                             bool (*is_same)(void* left, void* right));
/** Ends the last subscription of the same script, if there is one. */
MIRRORC_API mirrorc_status mirrorc_unsubscribe(mirrorc_ref event, const mirrorc_script* script,
                                               bool (*is_same)(void* left, void* right));

#ifdef __cplusplus
}
#endif

#endif
