// The binder's state for one VM.
#pragma once

#include "boxes.h"
#include "classes.h"

#include <mirrorc/detail/lookup.h>
#include <mirrorc/hook.h>
#include <mirrorc/script/keep.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace mirrorc::luau::binder {

using mirrorc::detail::Lookup;

inline constexpr std::size_t most_parameters = 32;
/// The most parameters that a plan can have. A function with more takes the general path.
inline constexpr std::size_t most_planned = 8;
/// The number of stack heights that can have a plan, from empty to an object and that many
/// arguments.
inline constexpr std::size_t planned_heights = most_planned + 2;

struct ContainerMarks;

/// A planned call's storage for a number, a pointer or a string view.
union ArgumentStorage {
    double number;
    void* address;
    void* words[2];
};

/// How to call an overload whose parameters and result each have a `FastPath`.
struct Plan {
    Overload overload;
    detail::Thunk thunk = nullptr;
    /// Whether it may keep a pointer that it is passed, or one inside an object that it copies.
    bool may_keep = false;
    /// Whether some parameter is an extra result.
    bool has_out_parameters = false;
    /// The tag, size and header of the box for a returned object. The tag is zero if the box needs
    /// more set-up than that.
    int result_tag = 0;
    std::size_t result_size = 0;
    Box result_box = {};
    /// This is null unless the method is called on Luau's own `vector`.
    const Class* vector_receiver = nullptr;
    Marshalling result = {};
    Marshalling parameters[most_planned] = {};
    /// Storage for arguments, by position. They keep their buffers from call to call.
    Buffer<std::string> strings = {};
    Buffer<Value> variants = {};
};

/// An active call from a script to C++.
struct CallFrame {
    const CallFrame* outer;
    /// This is null for a getter or a setter.
    const Overload* overload;
    /// The object called, or null.
    const Box* self;
    Span<const Box*> arguments;
};

/// One call from C++ into the VM.
struct Request {
    /// The address of the table whose function is called, if it is an override.
    const void* table = nullptr;
    Request* outer = nullptr;
    /// The script's call during which C++ makes this one, or null.
    const CallFrame* frame = nullptr;
    /// The position in `State::loans` of the first loan that expires with this request.
    std::size_t first_loan = 0;
    /// How many temporaries there were when the script began to run.
    std::size_t marks_end = 0;
    /// The values that C++ passes, and will go on to use.
    Ref self = {};
    const Signature* signature = nullptr;
    const void* const* arguments = nullptr;
    /// See `Anchor::pool`.
    const Pool* pool = nullptr;
    bool is_hook = false;
    /// Whether C++ has destroyed the object of an override during this call.
    bool is_self_destroyed = false;
    /// The containers most recently found safe to resize, so that a loop which fills one searches
    /// it once.
    std::array<const void*, 8> resizable = {};

    Span<Parameter> parameters() const {
        return signature ? signature->parameters : Span<Parameter>();
    }
};

/// A script-owned object to which C++ may have stored a raw pointer.
struct KeptObject {
    Box* box;
    /// The script's object that roots it, or null if the VM does.
    const Box* keeper;
    bool is_released;
};

/// A function that a script is calling through `base`, until its forwarder has seen this.
struct BaseCall {
    const void* object = nullptr;
    std::string_view function;
};

struct HookCallback {
    int reference = LUA_NOREF;
    /// Text for messages, such as `before Game.CPlayer:Jump/1` and `mods/moon:12`. `State::labels`
    /// owns it.
    const char* title = nullptr;
    const char* place = nullptr;
};

/// A hookable function on which this VM has had a hook.
struct HookSite : Interceptor {
    State* vm;
    const Method* method;
    const Type* owner;
    const Function* function;
    /// The class of every object that it is called on. It is null for a polymorphic class or a
    /// value.
    Class* exact_class;
    bool takes_objects;
    /// The serial numbers of the hooks, in the order in which their `before` callbacks run.
    Buffer<std::uint64_t> hooks;
};

struct Hook {
    HookSite* site = nullptr;
    double priority = 0;
    HookCallback before = {};
    HookCallback after = {};
    bool enabled = false;
};

/// The script functions that C++ is calling. Each has a line, and the innermost comes last.
struct CallbackLog {
    bool is_on = false;
    std::string text;
    std::FILE* file = nullptr;
    std::string path;
    /// The log of another VM, if one of its scripts caused this VM's call.
    const CallbackLog* outer = nullptr;
};

/// The data behind the metatable of a namespace or a class.
struct Scope {
    std::string path;
    /// This is null for a namespace or an enum.
    const Class* cls = nullptr;
    /// The static fields, by the address of the name that Luau has interned.
    Lookup<Variable*> variables;
    /// The static functions of its bases that its class hides.
    std::vector<std::string_view> hidden;
};

/// The components of one class in one world.
struct Column {
    Pool* pool;
    Class* cls;
};

/// A world whose components a script has used. Once that world is destroyed, the entry is reused.
struct WorldEntry : BorrowedBox {
    /// How many times the entry has been reused.
    std::uint16_t generation = 0;
    /// The columns, by the address of the class's table.
    Lookup<Column> columns;

    /// Returns the world, or null if it was destroyed.
    World* world() const { return static_cast<World*>(watch.address); }
};

/// Runs inside a protected call, on an empty stack.
using Work = void (*)(lua_State* L, Request& request);

struct State : script::Owner {
    State();
    ~State();

    /// Returns whether a C++ call is active beneath the script that is running.
    bool is_called_back() const { return running || frames; }

    /// The innermost call from a script to C++, and from C++ to a script.
    const CallFrame* frames = nullptr;
    Request* running = nullptr;
    /// The reference count of this state. It counts the VM, each `Anchor`, and each box with
    /// `NeedsEnding`.
    std::size_t users = 1;
    /// The Luau thread on which C++ calls scripts. It is null once the VM is closed.
    lua_State* thread = nullptr;
    /// Whether the collector is running a destructor, so that no script may run.
    bool is_collecting = false;
    /// Whether such a destructor has tried to call a script, and that is not yet reported.
    bool has_missed_call = false;
    /// Whether `Link::has` has left a table and its function on the stack of `thread`.
    bool has_pushed_override = false;
    bool is_polling = false;
    bool is_cleaning_up = false;
    /// Whether `released` or `dropped` has entries.
    bool needs_clean_up = false;
    bool unwinds_by_exception = false;
    /// Whether the runtime has been told of any pointer that C++ may keep.
    bool has_kept = false;
    /// Whether C++ has taken ownership of a kept object, whose new owner is not yet known.
    bool awaits_new_owner = false;
    bool is_closing = false;
    Options options;
    /// The work for the protected call that is starting.
    Work starting = nullptr;
    BaseCall base_call;
    /// The marks of the last container that an active call was given.
    const ContainerMarks* container_marks = nullptr;
    /// Copies of the shared pointers that scripts have dropped while C++ was using their objects.
    Buffer<Value> spared;
    /// The active loans. An entry is null if its box has been collected.
    Buffer<BorrowedBox*> loans;

    /// The kept objects, by address.
    Lookup<KeptObject> kept;
    /// The addresses of those that their last keeper has released, keepers first.
    Buffer<void*> released;
    /// The addresses of kept unique pointers that C++ has been offered, and may have emptied.
    Buffer<void*> offered;
    /// The boxes that own a keeper, by their own addresses.
    Lookup<Box*> keepers;

    /// The reflected classes, by C++ id. The next two use the same key.
    Lookup<Class> records;
    Lookup<const Maker*> makers;
    Lookup<Class> adapted;
    /// The bindings' shapes for types that the host has pushed and that C++ alone could not
    /// describe.
    Lookup<const Shape*> described;
    Buffer<const Method*> free_operators;
    Lookup<Buffer<Extension>> extensions;
    StableBuffer<Lambda> lambdas;
    /// The classes of all other shapes, by the address of the shape.
    Lookup<Class> shapes;
    /// The set of bindings that are open.
    Lookup<const Binding*> opened;
    /// The static functions and variables, by path.
    std::map<std::string, Member> statics;
    std::map<std::string, Variable> variables;
    /// The scopes, by the address of their table.
    Lookup<Scope> scopes_by_table;
    StableBuffer<Plan> plans;
    /// Each `Member::id`, by the address of the name that Luau has interned.
    Lookup<std::uint16_t> name_ids;
    bool is_own_tag[LUA_UTAG_LIMIT] = {};
    /// The tags for objects that lack their class's tag, and for all other boxes. They are zero for
    /// none, and negative until chosen.
    int object_tag = -1;
    int other_tag = -1;
    Class wide_integers;

    /// This is null unless a module reflects `World` through an alias.
    Class* world_class = nullptr;
    StableBuffer<WorldEntry> worlds;
    /// The world whose method a script called last, or null.
    WorldEntry* last_world = nullptr;
    /// A buffer for the entities of the loop that is starting.
    std::vector<Entity> entities;

    /// The hooked functions, by id.
    std::map<std::string, HookSite> sites;
    /// The hooks, by serial number.
    Lookup<Hook> hooks;
    /// The serial numbers of the hooks that were enabled when each active hooked call began.
    Buffer<std::uint64_t> due_hooks;
    std::set<std::string> labels;
    std::uint64_t hooks_added = 0;
    std::thread::id hook_thread;
    int hooked_calls = 0;
    /// Whether the stack has overflowed, so that no hook runs until the outermost hooked call ends.
    bool hooks_overflowed = false;
    CallbackLog callback_log;

    // The following members are references into the registry.
    int scopes = LUA_NOREF;
    /// A table of the kept objects that no single keeper roots.
    int roots = LUA_NOREF;
    /// A weak table from each box to whatever it keeps alive: its parent, its sources, or its kept
    /// objects.
    int parents = LUA_NOREF;
    /// A weak table that finds the boxes which scripts still have. See `WrapperKey`.
    int wrappers = LUA_NOREF;
    /// The function that each protected call begins in.
    int entrance = LUA_NOREF;
    /// The last error of a callback that was not a string.
    int thrown = LUA_NOREF;
    int container_metatable = LUA_NOREF;
    int event_metatable = LUA_NOREF;
    int equals = LUA_NOREF;
    int less = LUA_NOREF;
    int less_or_equal = LUA_NOREF;
    /// The value and the error of each task that is done.
    int outcomes = LUA_NOREF;
    /// A list of tasks and their callbacks, alternating.
    int waiting = LUA_NOREF;
    /// References that C++ dropped, perhaps while the collector ran.
    Buffer<int> dropped;

    StableBuffer<Value> temporaries;
    std::size_t temporary_count = 0;
    /// The bytes that `hasten_collector` has counted since its last step.
    std::size_t collector_debt = 0;
    /// The unique pointers that the current trial conversion would move from.
    Buffer<const Box*> consumed;
    std::string problem;
    /// The reasons why each overload so far was rejected.
    std::string reasons;
    /// A buffer for converting a wide string.
    std::string text;
};

/// Returns the `State` of a VM, and creates it on first use.
State& state_of(lua_State* L);
void drop_use(State& vm);

/// Queues a reference to be released. It does not call Luau, so the collector may be running.
inline void drop_reference(State& vm, int& reference) {
    if (vm.thread && reference != LUA_NOREF) {
        vm.dropped.push_back(reference);
        vm.needs_clean_up = true;
    }
    reference = LUA_NOREF;
}

/// Returns the members that the host has added to a class.
inline Span<Extension> extensions_of(const State& vm, const Shape& shape) {
    const Buffer<Extension>* const all = vm.extensions.find(shape.cpp_id);
    return all ? Span<Extension>(all->data(), all->size()) : Span<Extension>();
}

/// A script's function or table that C++ refers to.
struct Anchor : script::Callee {
    Anchor(State& state, const void* value) : Callee{}, vm(state), identity(value) { ++vm.users; }
    ~Anchor() {
        drop_reference(vm, reference);
        drop_use(vm);
    }

    State& vm;
    /// The address of the function or the table.
    const void* identity;
    /// The reference that keeps the value alive. A table that nothing keeps has none, and is found
    /// in `State::wrappers`.
    int reference = LUA_NOREF;
    /// For an object of a script's class, the reference to that class's table. `reference` is then
    /// the object's `self`.
    int methods = LUA_NOREF;
    const Signature* signature = nullptr;
    /// The pool of the component that was given the function, and so is likely to call it. It is
    /// only compared, since its world may have been destroyed.
    const Pool* pool = nullptr;
    bool constructs_result = false;
    /// For a table, the C++ object that forwards to it.
    Ref object = {};
};

/// Owns the C++ object that forwards to a table, unless a smart pointer owns that.
struct Implementation {
    Implementation() = default;
    Implementation(const Implementation&) = delete;
    ~Implementation() {
        if (anchor) {
            script::ending(anchor->object);
            subclass->destroy(anchor->object.data());
        }
    }

    const Subclass* subclass = nullptr;
    Anchor* anchor = nullptr;
};

} // namespace mirrorc::luau::binder
