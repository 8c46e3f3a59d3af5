// The host's interface to the Luau bindings. Call these functions only on the thread that runs the
// VM. Like Luau's own API, they raise Luau errors.
//
// First open a module with `mirrorc_open_luau_<Module>(L)`, which the generated `<Module>.luau.h`
// declares. Call it before `luaL_sandbox`, and before loading scripts. It also opens the module's
// dependencies, and installs a `useratom` callback if the VM has none. If one of the module's
// globals is already taken, it raises an error and adds nothing. If several VMs have the same class
// open, `new()` is fastest in the first.
//
// The global `mirrorc` exists once the VM has opened a module with a hookable function or a
// `Scriptable` class.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau/raw.h>
#include <mirrorc/type.h>

#include <cstddef>
#include <lua.h>
#include <lualib.h>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace mirrorc {
class World;
}

namespace mirrorc::luau {

/// Thrown when a script fails while C++ is calling it. If the exception reaches a script that
/// called C++, it becomes a Luau error again, and an error value that is not a string is preserved.
/// A program built without exceptions prints the error and aborts instead.
///
/// Once its VM has closed, a script's callback does nothing and returns a default value. It throws
/// this only if the result type has no default. The same happens if a destructor calls it during
/// garbage collection, and `Options::report` is told of that afterwards.
struct ScriptError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The settings of one Luau VM. Pass them to `configure`.
struct Options {
    /// The first userdata tag that the bindings may take. They take two tags that all types share,
    /// for views and borrowed objects. They take one for each class when a script first creates an
    /// object of it, and one when a script first gets it as a component. They skip a tag that has a
    /// metatable or a destructor. A class that gets no tag works the same, but more slowly.
    int first_tag = LUA_UTAG_LIMIT / 2;
    /// The last userdata tag that the bindings may take. See `first_tag`.
    int last_tag = LUA_UTAG_LIMIT - 1;
    /// Chooses the types that get a tag of their own. If it is null, every type does.
    bool (*wants_tag)(const Type& type) = nullptr;
    /// Receives the failures that nobody can catch: those of hooks, of task callbacks and of
    /// loading scripts. If it is null, they go to standard error. A message looks like `before
    /// Game.CPlayer:Jump/1 (mods/moon:3): bad result #1 (expected number): got string`.
    void (*report)(lua_State* L, const char* message) = nullptr;
};

/// Sets the options of a VM. Those about tags apply to the types that have not been used yet.
void configure(lua_State* L, const Options& options);

/// Pushes an object that C++ still owns, so scripts only borrow it. A `const` object is read-only,
/// and an empty `Ref` is nil.
void push(lua_State* L, Ref object);
/// Pushes a world that C++ still owns. If its own class is not reflected, as `EnttWorld` is not,
/// scripts see a `World`.
template <class T, class = std::enable_if_t<std::is_convertible_v<T*, const World*>>>
void push(lua_State* L, T& world) {
    std::conditional_t<std::is_const_v<T>, const World, World>& base = world;
    push(L, Ref(world).type() ? Ref(world) : Ref(base));
}
/// Pushes a copy of any value, which Luau owns. An rvalue is moved from.
void push_copy(lua_State* L, Ref value);
/// Calls `mirrorc::invalidate`, which expires the references to the object in every VM.
void invalidate(lua_State* L, Ref object);

/// Returns the object at `index`, or an empty `Ref` if there is none or it has expired.
Ref to_ref(lua_State* L, int index);

/// Returns the `T` at `index`, or null if there is none. A read-only object needs a `const T`.
template <class T>
T* to(lua_State* L, int index) {
    return to_ref(L, index).as<T>();
}

/// Runs the callbacks of the tasks that are done, and returns the number that are still waiting.
/// Call it once a frame. An error in a callback goes to `Options::report`.
std::size_t poll_tasks(lua_State* L);

/// Makes the VM's hooks run for calls on this thread. They run on only one thread, which at first
/// is the one that added the VM's first hook. On any other thread, the function runs without them.
///
/// If several VMs hook one function, the hooks of the VM that started last run outermost, and
/// priorities apply within each VM. No hook runs while the garbage collector destroys a bound
/// object. The destructors of your own userdata must not call a hookable function.
void move_hooks_to_this_thread(lua_State* L);

/// Starts to keep a list in memory of the script functions that C++ is currently calling: hooks,
/// `std::function`s, overrides and task callbacks. A crash handler can read it with
/// `describe_callbacks`. Each line says where a function is defined, and the innermost comes last:
///
///     before Game.CPlayer:Jump/1 (mods/moon:3)
///     callback (mods/moon:8)
void record_callbacks(lua_State* L);
/// Keeps that list in a file too, so that the next run can tell which script was running in a
/// crash. This needs no signal handler, so it survives a kill. It costs two writes for each
/// callback. The file is deleted when the VM closes. Give each VM its own file.
///
/// Returns the file's earlier contents, which are empty unless the last run died in a script.
/// Returns `std::nullopt` if the file cannot be written.
[[nodiscard]] std::optional<std::string> record_callbacks(lua_State* L, const char* path);
/// Copies the calling thread's list from `record_callbacks`, without a terminating zero, and
/// returns its length. A signal handler may call it on the thread that crashed.
std::size_t describe_callbacks(char* buffer, std::size_t capacity);

// These add hand-written members. Call them before you open the type's module, which freezes the
// type. <mirrorc/luau/lambdas.h> has overloads for lambdas that take C++ types.

/// Adds a method that scripts call as `object:name(...)`, on derived types too. The object is
/// argument 1.
void add_method(lua_State* L, const Type& type, const char* name, lua_CFunction method);
/// Adds a function that scripts call as `Type.name(...)`.
void add_function(lua_State* L, const Type& type, const char* name, lua_CFunction function);
/// Adds a property. Both functions get the object and the name, and `set` gets the value after
/// them. `set` may be null.
void add_property(lua_State* L, const Type& type, const char* name, lua_CFunction get,
                  lua_CFunction set = nullptr);

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
