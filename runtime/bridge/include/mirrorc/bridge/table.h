// The interface between an engine, called the host, and a game library. It is C99, so that any
// language can implement it.
//
// A game library exports `mirrorc_game_table`, which returns its table of classes. mirrorc
// generates that for C++. The folder `tests/fixtures/bridge/foreign` of mirrorc's repository has
// one game in C and one in Crystal.
//
// Text is UTF-8. A function's arguments are valid until it returns. No function may throw.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The version of this interface. It changes with any layout or rule in this file.
#define MCB_VERSION 1

/// The name of the only symbol that a game library exports, which is an `mcb_entry`.
#define MCB_ENTRY_NAME "mirrorc_game_table"

// Fields store a kind as a `uint32_t`. Under Microsoft's ABI a plain enum is signed, so
// initialising such a field would be a narrowing conversion.
#ifdef __cplusplus
/// Says which member of `mcb_value::as` is in use.
enum mcb_kind : uint32_t {
#else
enum mcb_kind {
#endif
    /// No value.
    MCB_NIL,
    /// True or false, in `boolean`.
    MCB_BOOL,
    /// A signed number, in `integer`.
    MCB_INT,
    /// A floating-point number, in `real`.
    MCB_REAL,
    /// A string, in `text`.
    MCB_TEXT,
    /// Two floats, in `reals`.
    MCB_VECTOR2,
    /// Three floats, in `reals`.
    MCB_VECTOR3,
    /// Four floats, in `reals`.
    MCB_VECTOR4,
    /// Two integers, in `integers`.
    MCB_VECTOR2I,
    /// Three integers, in `integers`.
    MCB_VECTOR3I,
    /// Four integers, in `integers`.
    MCB_VECTOR4I,
    /// Red, green, blue and alpha, in `reals`.
    MCB_COLOR,
    /// The host's id of an object. A null object is `MCB_NIL`, and never an id of zero.
    MCB_OBJECT,
    /// A sequence of values, in `items`.
    MCB_LIST,
    /// Keys and their values, in `items`.
    MCB_MAP,
    /// The bits of a `uint64_t`, in `integer`. This occurs only in saved state.
    MCB_UNSIGNED,
    /// Any of several kinds. This occurs only in an `mcb_type`.
    MCB_ANY
};

/// The first kind for the host's own types. The bytes of such a value are in `text` and `count`.
#define MCB_NATIVE 256u

/// A value that passes between the host and the game. It owns nothing.
typedef struct mcb_value {
    /// Its `mcb_kind`.
    uint32_t kind;
    /// The number of bytes in a text, elements in a list, or entries in a map.
    uint32_t count;
    union {
        // The widest member comes first, so that `{0}` clears them all.

        /// The components of a vector of floats, or of a colour.
        float reals[4];
        /// The components of a vector of integers.
        int32_t integers[4];
        /// Zero for false, and one for true.
        uint8_t boolean;
        /// The number of an `MCB_INT`.
        int64_t integer;
        /// The number of an `MCB_REAL`.
        double real;
        /// The bytes of a text, which are null-terminated.
        const char* text;
        /// The id of an `MCB_OBJECT`.
        uint64_t object;
        /// The elements of a list. In a map, keys and values alternate.
        const struct mcb_value* items;
    } as; ///< The contents, in the member that `kind` selects.
} mcb_value;

/// Receives the outcome of a call. A callee that calls neither function has succeeded, with no
/// result.
typedef struct mcb_reply {
    /// This pointer is passed to both functions.
    void* context;
    /// Receives the result of the call.
    void (*value)(void* context, const mcb_value* value);
    /// Receives the reason why the call has failed.
    void (*fail)(void* context, const char* message);
} mcb_reply;

/// Calls a function of the game. `self` is null for a static method. The callee checks the count
/// and the kinds of the arguments.
typedef void (*mcb_call)(const void* data, void* self, const mcb_value* arguments, uint32_t count,
                         const mcb_reply* reply);

/// Calls a function of the game without checks. Every argument must be given, in its declared kind.
/// `result` and each argument point to that kind's member of `mcb_value::as`, and the result is
/// zero after a failure. Text is the exception: an argument is a whole `mcb_value`, and a result
/// goes to `reply`.
typedef void (*mcb_direct)(void* self, const void* const* arguments, void* result,
                           const mcb_reply* reply);

/// A method, a getter or a setter that the host can call.
typedef struct mcb_function {
    /// The general way to call it, which checks the arguments.
    mcb_call call;
    /// Pass this as the first argument of `call`.
    const void* data;
    /// A faster way to call it, or null. A function can have one only if it takes and returns
    /// nothing but `bool`s, numbers, text, vectors and colours.
    mcb_direct direct;
} mcb_function;

/// One specifier of a class or a member.
typedef struct mcb_metadata {
    /// The specifier's name.
    const char* key;
    /// The specifier's value.
    const char* value;
} mcb_metadata;

/// The name and the specifiers of a class or a member. The loader reads `FormerName`, which lists
/// earlier names separated by commas, and `NoSerialize`.
typedef struct mcb_named {
    /// The name by which the host knows the class or the member.
    const char* name;
    /// Its specifiers.
    const mcb_metadata* metadata;
    /// The length of `metadata`.
    size_t metadata_count;
} mcb_named;

enum {
    /// The colour has no alpha channel.
    MCB_NO_ALPHA = 1,
    /// The game accepts the host's native values here, even those that could be passed as a text or
    /// a list.
    MCB_TAKES_NATIVE = 2,
    /// `name` is one of the host's own classes, and the game checks that an object has it.
    MCB_HOST_CLASS = 4
};

/// The type of a property, a parameter or a result.
typedef struct mcb_type {
    /// The `mcb_kind` of its values.
    uint32_t kind;
    /// Flags such as `MCB_NO_ALPHA`.
    uint32_t flags;
    /// The class of an object or the enum of an integer, or null.
    const char* name;
    /// The type of a list's elements, or null.
    const struct mcb_type* element;
} mcb_type;

/// A parameter of a method or a signal.
typedef struct mcb_parameter {
    /// The name in the declaration.
    const char* name;
    /// The type of the argument.
    mcb_type type;
    /// The default argument as text for people to read, or null.
    const char* default_text;
    /// The default argument, or `MCB_NIL` if only the callee can compute it.
    mcb_value default_value;
} mcb_parameter;

enum {
    /// The method needs no object.
    MCB_STATIC = 1,
    /// The method does not change its object.
    MCB_CONST = 2
};

/// A method that the host can call.
typedef struct mcb_method {
    /// Its name and its specifiers.
    mcb_named named;
    /// A combination of `MCB_STATIC` and `MCB_CONST`.
    uint32_t flags;
    /// The number of arguments that a call must pass.
    uint32_t required;
    /// Its parameters, in order.
    const mcb_parameter* parameters;
    /// The length of `parameters`.
    size_t parameter_count;
    /// The type of its result.
    mcb_type result;
    /// The host calls the method through this.
    mcb_function function;
} mcb_method;

/// A signal that the objects of a class can emit.
typedef struct mcb_signal {
    /// Its name and its specifiers.
    mcb_named named;
    /// The parameters of the signal.
    const mcb_parameter* parameters;
    /// The length of `parameters`.
    size_t parameter_count;
} mcb_signal;

/// A property that the host can read, and perhaps write.
typedef struct mcb_property {
    /// Its name and its specifiers.
    mcb_named named;
    /// The type of its value.
    mcb_type type;
    /// It takes no arguments, and replies with the value.
    mcb_function get;
    /// It takes the new value. Its `call` is null if the property is read-only.
    mcb_function set;
} mcb_property;

/// One named value of an enum.
typedef struct mcb_constant {
    /// Its name and its specifiers.
    mcb_named named;
    /// The number that the name stands for.
    int64_t value;
} mcb_constant;

/// An enum that belongs to a class.
typedef struct mcb_enum {
    /// Its name and its specifiers.
    mcb_named named;
    /// Its named values.
    const mcb_constant* constants;
    /// The length of `constants`.
    size_t constant_count;
} mcb_enum;

/// A class of the game. It lists only its own members, whose functions take a `self` of this class
/// and never of a derived one.
typedef struct mcb_class {
    /// Its name and its specifiers.
    mcb_named named;
    /// The name of its base class, which must come earlier in the table, or null.
    const char* parent;
    /// Pass this as the first argument of each function below.
    const void* data;
    /// Creates an object, and returns null if that fails. An abstract class has no such function.
    void* (*create)(const void* data, uint64_t id, const mcb_reply* reply);
    /// Destroys an object that `create` has made.
    void (*destroy)(const void* data, void* self);
    /// Converts `self` to the parent class. If this function is null, the address is the same.
    void* (*upcast)(const void* data, void* self);
    /// Replies with the object's state for a reload, including inherited state. `save` and `load`
    /// are optional. Without them, the loader copies each writable property by name.
    mcb_call save;
    /// Restores the state that the earlier version's `save` replied with.
    mcb_call load;
    /// The properties that it declares.
    const mcb_property* properties;
    /// The length of `properties`.
    size_t property_count;
    /// The methods that it declares.
    const mcb_method* methods;
    /// The length of `methods`.
    size_t method_count;
    /// The signals that it declares.
    const mcb_signal* signals;
    /// The length of `signals`.
    size_t signal_count;
    /// The enums that it declares.
    const mcb_enum* enums;
    /// The length of `enums`.
    size_t enum_count;
} mcb_class;

/// The receiving end of a connection to a signal. The connection ends when the receiver is freed.
typedef struct mcb_listener {
    /// The id of the game's object that listens.
    uint64_t receiver;
    /// The name of a method of the receiver. If it is null, the fields below are used instead, and
    /// the connection ends at the next reload.
    const char* method;
    /// The function to call if there is no `method`.
    mcb_call call;
    /// This pointer is passed to `call` and `release`.
    const void* data;
    /// Frees `data`. The loader calls it once, even if the connection fails.
    void (*release)(const void* data);
} mcb_listener;

/// Says how serious a message in the log is.
enum mcb_level {
    /// An ordinary message.
    MCB_INFO,
    /// Something may be wrong.
    MCB_WARNING,
    /// Something has failed.
    MCB_ERROR
};

/// The functions that a host provides to the game. They are valid until the library stops.
typedef struct mcb_host {
    /// Pass this as the first argument of each function.
    void* context;
    /// Writes a message to the host's log, at an `mcb_level`.
    void (*log)(void* context, uint32_t level, const char* message);
    /// Says whether objects are moving from one version of the library to the next.
    int32_t (*is_reloading)(void* context);
    /// Says whether the object with this id still exists.
    int32_t (*is_alive)(void* context, uint64_t object);
    /// An object is reference-counted if its id has one of these bits.
    uint64_t counted_bits;
    /// Adds a reference to such an object, and returns whether it could.
    int32_t (*retain)(void* context, uint64_t object);
    /// Drops a reference that `retain` has added.
    void (*release)(void* context, uint64_t object);
    /// Replies with the object that has this global name.
    void (*find)(void* context, const char* name, const mcb_reply* reply);
    /// Calls a method of an object by its name, and replies with the result.
    void (*call)(void* context, uint64_t object, const char* method, const mcb_value* arguments,
                 uint32_t count, const mcb_reply* reply);
    /// Emits a signal of an object.
    void (*emit)(void* context, uint64_t object, const char* signal, const mcb_value* arguments,
                 uint32_t count, const mcb_reply* reply);
    /// Replies with an integer, the token of the connection.
    void (*connect)(void* context, uint64_t object, const char* signal,
                    const mcb_listener* listener, const mcb_reply* reply);
    /// Ends the connection whose token `connect` replied with.
    void (*disconnect)(void* context, uint64_t receiver, int64_t token);
} mcb_host;

/// The table that a game library provides to its host. The loader makes a deep copy of it before it
/// calls anything but `enter_thread`. Each function is optional.
typedef struct mcb_game {
    /// `MCB_VERSION`. It comes first in every version.
    uint32_t version;
    /// The game's classes, with each parent before its children.
    const mcb_class* classes;
    /// The length of `classes`.
    size_t class_count;
    /// Starts the library. In a reload, the new version starts before the old one stops. If `start`
    /// fails, `stop` is not called.
    void (*start)(const mcb_host* host, int32_t is_reload, const mcb_reply* reply);
    /// The loader calls it after this version's last object has been destroyed.
    void (*stop)(int32_t is_reload);
    /// The loader calls it once on each thread, before that thread's first call. A
    /// garbage-collected language needs this. A library that has it can be reloaded, but its old
    /// versions stay in memory.
    void (*enter_thread)(void);
    /// The loader calls it on each such thread when the thread exits.
    void (*leave_thread)(void);
    /// Writes text for a crash report and returns its length. It runs in a signal handler.
    size_t (*crash_note)(char* buffer, size_t capacity);
} mcb_game;

/// The type of the function that a game library exports under `MCB_ENTRY_NAME`.
typedef const mcb_game* (*mcb_entry)(void);

#ifdef __cplusplus
}
#endif
