// All that a host and a game library know of each other. It is C99, for any language to follow.
//
// Text is UTF-8. Whatever a function is handed lasts until it returns. No exception may leave one.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It changes with any layout or rule in this file.
#define MCB_VERSION 1

/// The one symbol of a game library, an `mcb_entry`.
#define MCB_ENTRY_NAME "mirrorc_game_table"

// Fields hold a kind as a `uint32_t`. Under Microsoft's ABI a plain enum is signed, and would
// narrow.
#ifdef __cplusplus
enum mcb_kind : uint32_t {
#else
enum mcb_kind {
#endif
    MCB_NIL,
    MCB_BOOL,
    MCB_INT,
    MCB_REAL,
    MCB_TEXT,
    MCB_VECTOR2,
    MCB_VECTOR3,
    MCB_VECTOR4,
    MCB_VECTOR2I,
    MCB_VECTOR3I,
    MCB_VECTOR4I,
    MCB_COLOR,
    /// The host's id of an object. None is `MCB_NIL`, never an id of zero.
    MCB_OBJECT,
    MCB_LIST,
    MCB_MAP,
    /// Only in saved state: `integer` holds the bits of a `uint64_t`.
    MCB_UNSIGNED,
    /// Only in a type: values of more than one kind.
    MCB_ANY
};

/// This kind and those above it are the host's own types. `text` and `count` hold their bytes.
#define MCB_NATIVE 256u

typedef struct mcb_value {
    uint32_t kind;
    /// The bytes of a text, the elements of a list, or the entries of a map.
    uint32_t count;
    union {
        // The widest comes first, so that `{0}` clears them all.
        float reals[4];
        int32_t integers[4];
        uint8_t boolean;
        int64_t integer;
        double real;
        /// A zero follows it.
        const char* text;
        uint64_t object;
        /// In a map, keys and values take turns.
        const struct mcb_value* items;
    } as;
} mcb_value;

/// Takes the outcome of a call. A function that calls neither has succeeded, with no result.
typedef struct mcb_reply {
    void* context;
    void (*value)(void* context, const mcb_value* value);
    void (*fail)(void* context, const char* message);
} mcb_reply;

/// `self` is null for a static method. The callee checks the count and the kinds.
typedef void (*mcb_call)(const void* data, void* self, const mcb_value* arguments, uint32_t count,
                         const mcb_reply* reply);

/// The same call with every argument given, in its declared kind. Each pointer leads to that kind's
/// member of `mcb_value::as`, and after a failure the result there is zero. Text is the exception:
/// an argument is a whole `mcb_value`, and a result goes to `reply`.
typedef void (*mcb_direct)(void* self, const void* const* arguments, void* result,
                           const mcb_reply* reply);

typedef struct mcb_function {
    mcb_call call;
    const void* data;
    /// Optional, and only where every kind is a `bool`, a number, text, a vector or a colour.
    mcb_direct direct;
} mcb_function;

typedef struct mcb_metadata {
    const char* key;
    const char* value;
} mcb_metadata;

/// The loader reads one key, `FormerName`: earlier names, separated by commas.
typedef struct mcb_named {
    const char* name;
    const mcb_metadata* metadata;
    size_t metadata_count;
} mcb_named;

enum {
    MCB_NO_ALPHA = 1,
    /// The game reads native values here, also those that could be given as a text or a list.
    MCB_TAKES_NATIVE = 2,
    /// `name` is a class of the host's own, which the game checks for.
    MCB_HOST_CLASS = 4
};

typedef struct mcb_type {
    uint32_t kind;
    uint32_t flags;
    /// The class of an object or the enum of an integer, or null.
    const char* name;
    /// Of a list, or null.
    const struct mcb_type* element;
} mcb_type;

typedef struct mcb_parameter {
    const char* name;
    mcb_type type;
    /// For people to read, or null.
    const char* default_text;
    /// `MCB_NIL` where only the callee can work it out.
    mcb_value default_value;
} mcb_parameter;

enum { MCB_STATIC = 1, MCB_CONST = 2 };

typedef struct mcb_method {
    mcb_named named;
    uint32_t flags;
    /// How many arguments a call must give.
    uint32_t required;
    const mcb_parameter* parameters;
    size_t parameter_count;
    mcb_type result;
    mcb_function function;
} mcb_method;

typedef struct mcb_signal {
    mcb_named named;
    const mcb_parameter* parameters;
    size_t parameter_count;
} mcb_signal;

typedef struct mcb_property {
    mcb_named named;
    mcb_type type;
    mcb_function get;
    /// Its `call` is null if the host may only read.
    mcb_function set;
} mcb_property;

typedef struct mcb_constant {
    mcb_named named;
    int64_t value;
} mcb_constant;

typedef struct mcb_enum {
    mcb_named named;
    const mcb_constant* constants;
    size_t constant_count;
} mcb_enum;

/// Its members are its own. Their functions take a `self` of this class, never a derived one's.
typedef struct mcb_class {
    mcb_named named;
    /// The name of a class before it in the table, or null.
    const char* parent;
    const void* data;
    /// Gives null if it fails. The function is null for an abstract class.
    void* (*create)(const void* data, uint64_t id, const mcb_reply* reply);
    void (*destroy)(const void* data, void* self);
    /// Gives the parent's `self`. If the function is null, that is the same.
    void* (*upcast)(const void* data, void* self);
    /// Optional. For a reload, `load` gets what the earlier version's `save` gave, inherited state
    /// included. Without them the loader copies each property that can be set.
    mcb_call save;
    mcb_call load;
    const mcb_property* properties;
    size_t property_count;
    const mcb_method* methods;
    size_t method_count;
    const mcb_signal* signals;
    size_t signal_count;
    const mcb_enum* enums;
    size_t enum_count;
} mcb_class;

/// What a signal is connected to. It ends with its receiver.
typedef struct mcb_listener {
    uint64_t receiver;
    /// A method of the receiver. If that is null, the rest is used, until the next reload.
    const char* method;
    mcb_call call;
    const void* data;
    /// Called once, even if the connection fails.
    void (*release)(const void* data);
} mcb_listener;

enum mcb_level { MCB_INFO, MCB_WARNING, MCB_ERROR };

/// It lasts until the library stops.
typedef struct mcb_host {
    void* context;
    void (*log)(void* context, uint32_t level, const char* message);
    int32_t (*is_reloading)(void* context);
    int32_t (*is_alive)(void* context, uint64_t object);
    /// An object whose id has one of these bits lives for as long as it is referred to.
    uint64_t counted_bits;
    /// Adds a reference to such an object, and says whether it could.
    int32_t (*retain)(void* context, uint64_t object);
    void (*release)(void* context, uint64_t object);
    /// Replies with the object that has this global name.
    void (*find)(void* context, const char* name, const mcb_reply* reply);
    void (*call)(void* context, uint64_t object, const char* method, const mcb_value* arguments,
                 uint32_t count, const mcb_reply* reply);
    void (*emit)(void* context, uint64_t object, const char* signal, const mcb_value* arguments,
                 uint32_t count, const mcb_reply* reply);
    /// Replies with an integer, the token of the connection.
    void (*connect)(void* context, uint64_t object, const char* signal,
                    const mcb_listener* listener, const mcb_reply* reply);
    void (*disconnect)(void* context, uint64_t receiver, int64_t token);
} mcb_host;

/// The loader copies it, with all that it leads to, before it calls anything but `enter_thread`.
/// Each function is optional.
typedef struct mcb_game {
    /// `MCB_VERSION`. It comes first in every version.
    uint32_t version;
    const mcb_class* classes;
    size_t class_count;
    /// In a reload the new version starts before the old one stops. One that fails is not stopped.
    void (*start)(const mcb_host* host, int32_t is_reload, const mcb_reply* reply);
    void (*stop)(int32_t is_reload);
    /// Called once on each thread, before its first call. A library that has it is never unloaded.
    void (*enter_thread)(void);
    /// Called on such a thread as it exits.
    void (*leave_thread)(void);
    /// Writes text for a crash report and gives its length. It runs in a signal handler.
    size_t (*crash_note)(char* buffer, size_t capacity);
} mcb_game;

typedef const mcb_game* (*mcb_entry)(void);

#ifdef __cplusplus
}
#endif
