/* The types and functions that every `<Module>.capi.h` shares. This header is C99, and C++ too.
 *
 * A container, an optional, a smart pointer or a `std::function` stays a C++ value, which C sees
 * only by its address. Such a value is called a box. Pair its address with its shape, which
 * describes its type, in a `mirrorc_ref`.
 *
 * An edit that destroys or moves objects expires scripts' references to them. It fails with
 * `MIRRORC_INVALID` while a call is using one of them, or while C++ keeps a pointer to one that a
 * script gave it. */
#ifndef MIRRORC_CAPI_H
#define MIRRORC_CAPI_H

#include <mirrorc/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The version of the ABI. It changes whenever a declaration in this header or in
 * <mirrorc/managed.h> does. */
#define MIRRORC_CAPI_VERSION 3

/** UTF-8 text, which may contain zeros. An argument must be followed by one more zero. A result has
 * one too, and is valid until the thread's next call. */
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
    /** An index is past the end, or a value does not fit. */
    MIRRORC_OUT_OF_RANGE,
    /** The operation is not valid for these arguments, or at this time. */
    MIRRORC_INVALID,
    /** The bindings and the library were generated from different headers. */
    MIRRORC_MISMATCH
};

/** A failure. It is valid until the thread's next failure. */
typedef struct mirrorc_error {
    /** Describes the failure, in UTF-8. */
    const char* message;
    /** The token that a script gave to `mirrorc_fail`, or zero if the error is not from a
     * script. */
    uint64_t token;
    /** The kind of failure, such as `MIRRORC_THROWN`. */
    int32_t code;
} mirrorc_error;

/** The run-time description of a C++ type. */
typedef struct mirrorc_shape mirrorc_shape;

/** A C++ value. */
typedef struct mirrorc_ref {
    /** The address of the value. */
    void* data;
    /** The type of the value. */
    const mirrorc_shape* shape;
} mirrorc_ref;

/** The facts about a C++ type that `mirrorc_describe` returns. */
typedef struct mirrorc_info {
    /** A number that is equal for two shapes of one C++ type. */
    uint64_t cpp_id;
    /** The type's `sizeof`. */
    size_t size;
    /** The type that it contains or points to, such as a map's value or a pair's second, or null.
     * For an atomic, a multimap, a multiset or a span, it is the type that `mirrorc_assign`
     * converts it to and from. */
    const mirrorc_shape* element;
    /** The type of a map's or a set's key, or of a pair's first, or null. */
    const mirrorc_shape* key;
    /** The offset of two adjacent pointers to the start and the end of a `std::vector`, or -1. */
    int32_t bounds_offset;
    /** Its elements are contiguous in memory. */
    bool is_contiguous;
    /** It is an array, whose length cannot change. */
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
    /** It is a number, a `bool` or an enum. */
    bool is_number;
    /** It is a pointer of any kind, or a handle. */
    bool is_pointer;
    /** It is a raw pointer, or a wrapper of one that owns nothing. */
    bool is_borrowed;
    /** It is a handle, whose target may move. */
    bool is_handle;
    /** It has a copy constructor. */
    bool is_copyable;
    /** It owns objects or containers outside its own bytes. */
    bool owns_objects;
    /** It contains a variant within its own bytes. */
    bool holds_variant;
    /** The size of a string's code units: 1, 2 or 4. */
    uint8_t unit_size;
} mirrorc_info;

/** Code in another language that C++ calls: a callback, or the overrides of one object.
 *
 * - `mirrorc_bind` stores a callback in a `std::function`, and `mirrorc_subscribe` connects it to a
 *   `mirrorc::Event`. `mirrorc::same_callback` compares `context` and `invoke`.
 * - The constructors of a `Scriptable` class take a script, or null, that overrides its virtual
 *   functions. The module's header lists the slot of each function `F`. `_base_F` calls the C++
 *   version, `_virtual_F` makes a virtual call, and `_delete_scripted` destroys the object. */
typedef struct mirrorc_script {
    /** This pointer is passed to `invoke` and `release`. */
    void* context;
    /** Runs the code. It receives the address of each C++ argument, and of a default result to
     * assign to. It returns null, or else the result of `mirrorc_fail`. */
    const mirrorc_error* (*invoke)(void* context, uint32_t slot, void* const* arguments,
                                   void* result);
    /** C++ calls this once, when it no longer needs `context`. It may be null. */
    void (*release)(void* context);
    /** A flag that outlives the script, or null. Once it is zero, neither function is called. */
    const volatile int32_t* loaded;
} mirrorc_script;

/** Tells whether the host has invalidated an object. */
typedef struct mirrorc_watcher {
    /** The address of the object, or null once that is gone. */
    void* volatile address;
} mirrorc_watcher;

/** The address of any C function. Cast it to its real type before you call it. */
typedef void (*mirrorc_function)(void);

/** The functions of one type, for a language that resolves no symbols. */
typedef struct mirrorc_table {
    /** The type's name, and then an indented line for each fact that a caller relies on. */
    const char* manifest;
    /** A hash of the manifest, with which stale bindings are detected. */
    uint64_t checksum;
    /** The functions, in the order of the module's header. */
    const mirrorc_function* functions;
    /** The offset of each property that has an address. */
    const uint32_t* offsets;
    /** The `mirrorc::script::NativeBase` of a scriptable class, or null. */
    const void* subclass;
} mirrorc_table;

/** The result of `mirrorc_bindings_<Module>()`. A host that gives another language the address of
 * that function need not export any symbol. `api` has the runtime's functions, and
 * `mirrorc_find_table` returns each type's functions and field offsets. */
typedef struct mirrorc_bindings {
    /** The `MIRRORC_CAPI_VERSION` with which the library was built. */
    uint32_t version;
    /** The name of the module. */
    const char* module;
    /** The functions of this header and of <mirrorc/managed.h>, in the order in which the runtime's
     * `capi/api.cpp` lists them. */
    const mirrorc_function* api;
} mirrorc_bindings;

/** The result of a function that can fail. It is null on success. */
typedef const mirrorc_error* mirrorc_status;

/** Fails with a list of the differences, unless `checksum` is the library's. The `parts`, joined
 * together, are the caller's manifests. */
MIRRORC_API mirrorc_status mirrorc_check(const mirrorc_bindings* bindings, uint64_t checksum,
                                         const char* const* parts, size_t count);
/** Returns the table of the type with this name, or null. */
MIRRORC_API const mirrorc_table* mirrorc_find_table(const mirrorc_bindings* bindings,
                                                    const char* name);
/** Creates the error that a script returns. The `token` comes back in `mirrorc_error::token`. */
MIRRORC_API mirrorc_status mirrorc_fail(mirrorc_text message, uint64_t token);
/** Starts to watch an object, so that you can tell when the host has invalidated it. */
MIRRORC_API mirrorc_watcher* mirrorc_watch(void* object);
/** Stops watching, and frees the watcher. It ignores null. */
MIRRORC_API void mirrorc_unwatch(mirrorc_watcher* watcher);
/** Invalidates every watched object that starts within these bytes. */
MIRRORC_API void mirrorc_invalidate(const void* object, size_t size);

/* Any value */

/** Fills `info` with the facts about a type. */
MIRRORC_API void mirrorc_describe(const mirrorc_shape* shape, mirrorc_info* info);
/** Creates a box with a copy of `source`, or with a default value if that is null. */
MIRRORC_API mirrorc_status mirrorc_create(const mirrorc_shape* shape, const void* source,
                                          void** result);
/** Destroys a box that `mirrorc_create` created, or that a function returned by value. */
MIRRORC_API mirrorc_status mirrorc_destroy(mirrorc_ref value);
/** Assigns `source` to `value`. If `move` is true, it may move from the source. To read or write an
 * atomic, a multimap or a multiset, pair it with a value whose shape is the `element` of its
 * `mirrorc_info`. */
MIRRORC_API mirrorc_status mirrorc_assign(mirrorc_ref value, mirrorc_ref source, bool move);
/** Empties a container, a string, a pointer or a function. */
MIRRORC_API mirrorc_status mirrorc_clear(mirrorc_ref value);
/** Returns a string's text. That points into the string itself, and may lack a final zero. For a
 * wide string it is a copy in UTF-8, which is valid until the thread's next call. */
MIRRORC_API mirrorc_status mirrorc_get_text(mirrorc_ref string, mirrorc_text* result);
/** Assigns a string. A string view then points to `text` itself, so a wide view must be given its
 * own code units in place of UTF-8. */
MIRRORC_API mirrorc_status mirrorc_set_text(mirrorc_ref string, mirrorc_text text);

/* Containers. A key or an element must have exactly the type that the container stores. */

/** Returns the number of elements in a container. An optional has none or one, a pair has two, and
 * a tuple works like a pair. A span that a function returned has become a vector. */
MIRRORC_API size_t mirrorc_count(mirrorc_ref container);
/** Returns the address of an element, or null past the end. An element of a `std::vector<bool>` may
 * only be read. For a variant, pass the index that `mirrorc_alternative` returns. */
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
/** Fills `keys` with the address of each key of a set or a map. It must have room for
 * `mirrorc_count` of them. */
MIRRORC_API mirrorc_status mirrorc_keys(mirrorc_ref keyed, void** keys);
/** Finds the address of a map's value or a set's element, or null. */
MIRRORC_API mirrorc_status mirrorc_find(mirrorc_ref keyed, const void* key, void** result);
/** Adds a missing key. In a map it also assigns `element`, which for a set is null. */
MIRRORC_API mirrorc_status mirrorc_insert(mirrorc_ref keyed, const void* key, void* element,
                                          bool move);
/** Removes a key from a map or a set. */
MIRRORC_API mirrorc_status mirrorc_erase(mirrorc_ref keyed, const void* key);

/* Tuples and variants */

/** Returns the shape of a tuple's element or a variant's alternative. It returns null for a
 * `std::monostate`, and past the end. */
MIRRORC_API const mirrorc_shape* mirrorc_part(const mirrorc_shape* whole, size_t index);
/** Returns the index of the alternative that a variant has now. */
MIRRORC_API size_t mirrorc_alternative(mirrorc_ref variant);
/** Switches a variant to the alternative at `index`. Its value is `element`, or a default one if
 * that is null. */
MIRRORC_API mirrorc_status mirrorc_choose(mirrorc_ref variant, size_t index, void* element,
                                          bool move);

/* Objects, pointers and handles */

/** Changes `object` to the whole object, as its most derived reflected class, and returns that
 * type's id. */
MIRRORC_API uint64_t mirrorc_real(mirrorc_ref* object);
/** Finds the address of an object, a pointer's target or an optional's value. If `type` is not
 * null, the address is cast to that class. It is null if there is no value, or the cast fails. */
MIRRORC_API mirrorc_status mirrorc_target(mirrorc_ref holder, const mirrorc_shape* type,
                                          void** result);
/** Stores a new value in an optional or an owning pointer. */
MIRRORC_API mirrorc_status mirrorc_fill(mirrorc_ref holder, void* element, bool move);
/** Points a pointer at an object. The pointer must be a borrowed one, or one whose target counts
 * its own references. */
MIRRORC_API mirrorc_status mirrorc_point_to(mirrorc_ref pointer, mirrorc_ref object);
/** Gives an owning pointer an object that a `_new` function created. Set `scripted` if that
 * function was given a script. */
MIRRORC_API mirrorc_status mirrorc_adopt(mirrorc_ref pointer, mirrorc_ref object, bool scripted);

/* std::function */

/** Returns the shape of a parameter of a function or an event. The index after the last parameter
 * is that of the result. */
MIRRORC_API const mirrorc_shape* mirrorc_parameter(const mirrorc_shape* function, size_t index);
/** Returns true if the function is set. */
MIRRORC_API bool mirrorc_is_callable(mirrorc_ref function);
/** Stores a copy of the script in a function. If this fails, the script is not released. */
MIRRORC_API mirrorc_status mirrorc_bind(mirrorc_ref function, const mirrorc_script* script);
/** Calls a function with the address of each argument. Any result is a box, which you must pass to
 * `mirrorc_destroy`. */
MIRRORC_API mirrorc_status mirrorc_call(mirrorc_ref function, void* const* arguments,
                                        void** result);
/** Returns the script that `mirrorc_bind` stored, or null. The script must still be loaded, and the
 * function's type must have `target<T>()`. */
MIRRORC_API const mirrorc_script* mirrorc_bound(mirrorc_ref function);

/* mirrorc::Event */

/** Connects a copy of the script to an event. If this fails, the script is not released. `is_same`
 * tells whether two contexts are the same script. If it is null, their `context` and `invoke` must
 * be equal. */
MIRRORC_API mirrorc_status mirrorc_subscribe(mirrorc_ref event, const mirrorc_script* script,
                                             bool (*is_same)(void* left, void* right));
/** Disconnects the last subscription of the same script, if there is one. `is_same` works as in
 * `mirrorc_subscribe`. */
MIRRORC_API mirrorc_status mirrorc_unsubscribe(mirrorc_ref event, const mirrorc_script* script,
                                               bool (*is_same)(void* left, void* right));

#ifdef __cplusplus
}
#endif

#endif
