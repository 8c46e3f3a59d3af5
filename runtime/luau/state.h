// What the binder knows about one VM.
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
/// A function with more takes the general path.
inline constexpr std::size_t most_planned = 8;
/// From an empty stack to one with an object and that many arguments.
inline constexpr std::size_t planned_heights = most_planned + 2;

struct Given;

/// A plan's room for a number, a pointer or a view of text.
union ArgumentRoom {
    double number;
    void* address;
    void* words[2];
};

/// How to call an overload whose parameters and result each have a `Way`.
struct Plan {
    Overload overload;
    detail::Thunk thunk = nullptr;
    /// It may keep a pointer that it is passed, or one that lies in an object which it copies.
    bool may_keep = false;
    /// Some parameter is an extra result.
    bool gives_back = false;
    /// Of the userdata for an object that it returns. The tag is zero unless that is all it takes.
    int result_tag = 0;
    std::size_t result_size = 0;
    Box result_box = {};
    /// Null unless it is called on Luau's own `vector`.
    const Class* vector_receiver = nullptr;
    Passage result = {};
    Passage parameters[most_planned] = {};
    /// By position. They keep their buffers from call to call.
    Buffer<std::string> strings = {};
    Buffer<Value> variants = {};
};

/// A script's call of C++ that is under way.
struct Frame {
    const Frame* outer;
    /// Null for a getter or a setter.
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
    /// The script's call that has led to it, if one has.
    const Frame* frame = nullptr;
    /// Those of `State::loans` from this one on end with the request.
    std::size_t first_loan = 0;
    /// How many temporaries there were when the script began to run.
    std::size_t marks_end = 0;
    /// What C++ passes, and will go on to use.
    Ref self = {};
    const Signature* signature = nullptr;
    const void* const* arguments = nullptr;
    /// As `Anchor::pool`.
    const Pool* pool = nullptr;
    bool is_hook = false;
    /// C++ has destroyed the object of an override meanwhile.
    bool is_self_gone = false;
    /// The last containers that held none of it, so that a loop which fills one searches it once.
    std::array<const void*, 8> resizable = {};

    Span<Parameter> parameters() const {
        return signature ? signature->parameters : Span<Parameter>();
    }
};

/// An object of a script's that C++ may hold a raw pointer to.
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
    /// For people, such as `before Game.CPlayer:Jump/1` and `mods/moon:12`. They are in
    /// `State::labels`.
    const char* title = nullptr;
    const char* place = nullptr;
};

/// A hookable function on which this VM has had a hook.
struct Site : Interceptor {
    State* vm;
    const Method* method;
    const Type* owner;
    const Function* function;
    /// That of every object that it is called on, unless the class is polymorphic or a value.
    Class* exact_class;
    bool takes_objects;
    /// Their serial numbers, in the order in which `before`s run.
    Buffer<std::uint64_t> hooks;
};

struct Hook {
    Site* site = nullptr;
    double priority = 0;
    HookCallback before = {};
    HookCallback after = {};
    bool enabled = false;
};

/// Which scripts C++ is calling, a line for each, the innermost last.
struct Record {
    bool is_on = false;
    std::string text;
    std::FILE* file = nullptr;
    std::string path;
    /// That of another VM, whose script has led to this one's.
    const Record* outer = nullptr;
};

/// What the metatable of a namespace or a class answers from.
struct Scope {
    std::string path;
    /// Null unless it is that of a class.
    const Class* cls = nullptr;
    /// By the address of the text that Luau has interned.
    Lookup<Variable*> variables;
    /// The static functions of its bases that its class hides.
    std::vector<std::string_view> hidden;
};

/// The components of one class in one world.
struct Column {
    Pool* pool;
    Class* cls;
};

/// A world whose components a script has reached. Once that is gone, the entry serves another.
struct WorldEntry : Lent {
    /// How many worlds it has served before.
    std::uint16_t generation = 0;
    /// By the address of the class's table.
    Lookup<Column> columns;

    /// Null if it is gone.
    World* world() const { return static_cast<World*>(watch.address); }
};

/// Runs inside a protected call, on an empty stack.
using Work = void (*)(lua_State* L, Request& request);

struct State : script::Owner {
    State();
    ~State();

    /// Whether C++ is in the middle of something beneath the script that is running.
    bool is_called_back() const { return running || frames; }

    /// The innermost call from a script to C++, and from C++ to a script.
    const Frame* frames = nullptr;
    Request* running = nullptr;
    /// The VM, each `Anchor`, and each box that needs ending.
    std::size_t users = 1;
    /// Where C++ calls scripts. Null once the VM is closed.
    lua_State* thread = nullptr;
    /// The collector is running a destructor, so no script may run.
    bool is_collecting = false;
    /// Such a destructor has tried, and the host has yet to hear of it.
    bool has_missed_call = false;
    /// `Link::has` has left a table and its function on the stack of `thread`.
    bool has_pushed_override = false;
    bool is_polling = false;
    bool is_tidying = false;
    /// There is something in `released` or in `dropped`.
    bool is_untidy = false;
    bool unwinds_by_exception = false;
    /// The runtime has been told of a pointer that C++ may keep.
    bool has_kept = false;
    /// The keepers of an object that C++ has taken over are waiting to learn of its new owner.
    bool awaits_heir = false;
    bool is_closing = false;
    Options options;
    /// What the protected call that is starting is to run.
    Work starting = nullptr;
    BaseCall base_call;
    /// The last container that a call under way was given.
    const Given* given = nullptr;
    /// Copies of the shared pointers that scripts have dropped while C++ was using their objects.
    Buffer<Value> spared;
    /// Null where one has been collected.
    Buffer<Lent*> loans;

    /// By the address of the object.
    Lookup<KeptObject> kept;
    /// The addresses of those that the last keeper has let go of, keepers first.
    Buffer<void*> released;
    /// The addresses of kept unique pointers that C++ has been offered, and may have emptied.
    Buffer<void*> offered;
    /// The boxes that own a keeper, by their own addresses.
    Lookup<Box*> keepers;

    /// By C++ id.
    Lookup<Class> records;
    Lookup<const Maker*> makers;
    Lookup<Class> adapted;
    /// What the bindings know of the types that the host has pushed, and C++ could not describe.
    Lookup<const Shape*> described;
    Buffer<const Method*> free_operators;
    Lookup<Buffer<Extension>> extensions;
    StableBuffer<Lambda> lambdas;
    /// By the address of the shape.
    Lookup<Class> shapes;
    /// By their own addresses.
    Lookup<const Binding*> opened;
    /// By their paths.
    std::map<std::string, Member> statics;
    std::map<std::string, Variable> variables;
    /// By the address of the table.
    Lookup<Scope> scopes_by_table;
    StableBuffer<Plan> plans;
    /// By the address of the text that Luau has interned.
    Lookup<std::uint16_t> name_ids;
    bool is_own_tag[LUA_UTAG_LIMIT] = {};
    /// Of the objects that lack the tag of their class, and of all other boxes. Zero for none, and
    /// negative until that is decided.
    int object_tag = -1;
    int other_tag = -1;
    Class wide_integers;

    /// Null unless a module has an alias of `World`.
    Class* world_class = nullptr;
    StableBuffer<WorldEntry> worlds;
    /// The one whose method a script has called last, or null.
    WorldEntry* last_world = nullptr;
    /// Those of the loop that is beginning.
    std::vector<Entity> entities;

    /// By id.
    std::map<std::string, Site> sites;
    /// By serial number.
    Lookup<Hook> hooks;
    /// The serial numbers that the hooked calls under way began with.
    Buffer<std::uint64_t> due_hooks;
    std::set<std::string> labels;
    std::uint64_t hooks_added = 0;
    std::thread::id hook_thread;
    int hooked_calls = 0;
    /// No hook fires until the outermost hooked call has ended.
    bool hooks_overflowed = false;
    Record record;

    // References into the registry.
    int scopes = LUA_NOREF;
    /// The kept objects that no one keeper roots.
    int roots = LUA_NOREF;
    /// What each userdata keeps alive: its parent, its sources, or the objects that it was given.
    int parents = LUA_NOREF;
    /// Finds again the userdata that scripts still have.
    int wrappers = LUA_NOREF;
    /// The function that each protected call begins in.
    int entrance = LUA_NOREF;
    /// The last error of a callback that was no string.
    int thrown = LUA_NOREF;
    int container_metatable = LUA_NOREF;
    int event_metatable = LUA_NOREF;
    int equals = LUA_NOREF;
    int less = LUA_NOREF;
    int less_or_equal = LUA_NOREF;
    /// The value and the error of each task that is done.
    int outcomes = LUA_NOREF;
    /// Tasks and their callbacks, in turn.
    int waiting = LUA_NOREF;
    /// References that C++ dropped, perhaps while the collector ran.
    Buffer<int> dropped;

    StableBuffer<Value> temporaries;
    std::size_t temporary_count = 0;
    /// The bytes that `hasten_collector` has yet to make up for.
    std::size_t collector_debt = 0;
    /// The unique pointers that the trial under way would give up.
    Buffer<const Box*> consumed;
    std::string problem;
    /// Why each overload so far was passed over.
    std::string reasons;
    /// That of a wide string, on its way in or out.
    std::string text;
};

/// The `State` of a VM, which is made on first use.
State& state_of(lua_State* L);
void drop_use(State& vm);

/// What the host has added to a class.
inline Span<Extension> extensions_of(const State& vm, const Shape& shape) {
    const Buffer<Extension>* const all = vm.extensions.find(shape.cpp_id);
    return all ? Span<Extension>(all->data(), all->size()) : Span<Extension>();
}

/// A script's function or table that C++ holds.
struct Anchor : script::Callee {
    Anchor(State& state, const void* value) : Callee{}, vm(state), identity(value) { ++vm.users; }
    ~Anchor() {
        if (vm.thread && reference != LUA_NOREF) {
            vm.dropped.push_back(reference);
            vm.is_untidy = true;
        }
        drop_use(vm);
    }

    State& vm;
    /// The address of the function or the table.
    const void* identity;
    /// A table that nothing keeps has none, and is found among `State::wrappers`.
    int reference = LUA_NOREF;
    /// For an object of a script's class, the reference to the table of that class. The other
    /// reference is then to the object's `self`.
    int methods = LUA_NOREF;
    const Signature* signature = nullptr;
    /// That of the component which was given the function, and so is likely to be what calls it.
    /// It is only compared, since its world may be gone.
    const Pool* pool = nullptr;
    bool constructs_result = false;
    /// What stands for it, if it is a table.
    Ref object = {};
};

/// Owns the object that stands for a table, unless a smart pointer does.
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
