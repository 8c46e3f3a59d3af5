// What a host needs beside `mirrorc_open_luau_<Module>`. Like Luau's own API, these raise Luau
// errors, and suit only the thread that runs the VM.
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

/// A script failed while C++ was calling it. If C++ was itself called by a script and lets this
/// pass, it becomes a Luau error again.
struct ScriptError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The settings of one Luau VM. Pass them to `configure`.
struct Options {
    /// The userdata tags that may be taken: two that all types share, and one for each type as it
    /// is first used, or two if it is used both as a component and otherwise. A tag that has a
    /// metatable or a destructor is left alone. Types that get none work alike, but more slowly.
    int first_tag = LUA_UTAG_LIMIT / 2;
    /// The last userdata tag that may be taken. See `first_tag`.
    int last_tag = LUA_UTAG_LIMIT - 1;
    /// Chooses the types that get a tag of their own. If it is null, every type does.
    bool (*wants_tag)(const Type& type) = nullptr;
    /// Hears of each hook, and each task's callback, that fails. Null prints to standard error.
    void (*report)(lua_State* L, const char* message) = nullptr;
};

/// Sets the options of a VM. Those about tags apply to the types that have not been used yet.
void configure(lua_State* L, const Options& options);

/// Lends an object to scripts, or pushes nil for an empty `Ref`. A constant stays constant.
void push(lua_State* L, Ref object);
/// Lends a world. If its own class is not reflected, as `EnttWorld` is not, scripts see a `World`.
template <class T, class = std::enable_if_t<std::is_convertible_v<T*, const World*>>>
void push(lua_State* L, T& world) {
    std::conditional_t<std::is_const_v<T>, const World, World>& base = world;
    push(L, Ref(world).type() ? Ref(world) : Ref(base));
}
/// Pushes a copy of any value, which Luau owns. An rvalue is moved from.
void push_copy(lua_State* L, Ref value);
/// Calls `mirrorc::invalidate`, which serves every VM and needs none.
void invalidate(lua_State* L, Ref object);

/// The object at `index`, or nothing if there is none or it is gone.
Ref to_ref(lua_State* L, int index);

/// Returns the `T` at `index`, or null if there is none. A constant needs a `const T`.
template <class T>
T* to(lua_State* L, int index) {
    return to_ref(L, index).as<T>();
}

/// Runs the callbacks of the tasks that are done, and gives how many still wait.
std::size_t poll_tasks(lua_State* L);

/// A VM's hooks fire only for calls on one thread, at first the one that added its first hook.
/// This makes it the calling thread.
void move_hooks_to_this_thread(lua_State* L);

/// From now on, keeps a record of the scripts that C++ is calling.
void record_callbacks(lua_State* L);
/// Keeps it in a file too, which so outlasts any crash. Gives what the file held, which is empty
/// unless the last run died in a script; or nothing, if it cannot be written.
[[nodiscard]] std::optional<std::string> record_callbacks(lua_State* L, const char* path);
/// Copies this thread's record, with no zero after it, and gives its length. A signal handler may
/// call it.
std::size_t describe_callbacks(char* buffer, std::size_t capacity);

// Hand-written members. Add them before the type's module is opened, which freezes it.
// <mirrorc/luau/lambdas.h> has the same for lambdas that take C++ types.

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
