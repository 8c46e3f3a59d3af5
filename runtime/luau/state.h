// What the binder knows about one VM.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/detail/stable_buffer.h>
#include <mirrorc/hook.h>
#include <mirrorc/luau/adapters.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

namespace mirrorc::luau::binder {

using mirrorc::detail::any_in;
using mirrorc::detail::Buffer;
using mirrorc::detail::Lookup;
using mirrorc::detail::StableBuffer;

struct State;

struct View : FarBox {
    Box* parent;
    std::size_t step;
    Box* key;
    /// Of the nearest property on the way to it, or null.
    const char* name;
    /// How many parents it has.
    int depth;
    /// Its methods skip the overrides of the script that it stands for.
    bool is_base = false;
    /// It stands for an element of a container, or did until a script displaced that.
    bool is_element = false;
};

inline const View* as_view(const Box& box) {
    return box.reach() > Reach::Borrowed ? static_cast<const View*>(&box) : nullptr;
}

struct Overload {
    const Signature* signature;
    /// As `Method::roles`. Null lets every pointer be nil.
    const char* roles = nullptr;
    /// The class of its object, if it has one.
    const Type* receiver = nullptr;
    bool is_const = false;
    /// Argument 1 is its object.
    bool is_method = false;
    /// It may leave values on the stack, and raise Luau errors.
    bool uses_stack = false;
};

/// A property, or the functions of one name.
struct Member {
    CallShortcut call = nullptr;
    /// What `call` is given.
    detail::Thunk thunk = nullptr;
    int (*store)(lua_State* L, void* object, Member& member) = nullptr;
    /// Of the base class that the shortcuts expect.
    std::size_t offset = 0;
    /// The same for each member of this name in the VM. Zero once they have run out.
    std::uint16_t id = 0;

    State* vm = nullptr;
    Class* cls = nullptr;
    std::string key;
    std::string name;
    const Field* field = nullptr;
    const Property* property = nullptr;
    const Shortcut* shortcut = nullptr;
    Buffer<Overload> overloads;
    /// A reflected function that works the Luau stack itself, and the class of its object.
    const Method* raw = nullptr;
    const Type* raw_receiver = nullptr;
    lua_CFunction by_hand = nullptr;
    lua_CFunction set_by_hand = nullptr;
    bool is_property = false;
    bool is_static = false;
    int closure = LUA_NOREF;
    /// Makes the call, where an overload uses the stack.
    int inner_closure = LUA_NOREF;
};

/// Finds members by a number other than zero.
class Index {
public:
    /// Empties it, and makes room for `count` members.
    void reset(std::size_t count) {
        for (mask_ = 1; mask_ < count * 4;)
            mask_ = mask_ * 2 + 1;
        entries_.clear();
        entries_.extend(mask_ + 1);
    }
    void add(std::uintptr_t key, Member* member) { entries_[position(key)] = {key, member}; }
    MIRRORC_INLINE Member* find(std::uintptr_t key) const { return entries_[position(key)].member; }

private:
    struct Entry {
        std::uintptr_t key;
        Member* member;
    };

    MIRRORC_INLINE std::size_t position(std::uintptr_t key) const {
        std::size_t at = (key ^ key >> 5) & mask_;
        while (!MIRRORC_LIKELY(entries_[at].key == key) && entries_[at].key != 0)
            at = (at + 1) & mask_;
        return at;
    }

    Buffer<Entry> entries_;
    std::size_t mask_ = 0;
};

/// What the last direct access with some id came to.
struct Recent {
    /// The atom, and beneath it the id.
    std::uint32_t key = UINT32_MAX;
    std::uint32_t offset = 0;
    int (*store)(lua_State* L, void* object, Member& member) = nullptr;
    CallShortcut call = nullptr;
    Member* member = nullptr;
};

/// A reflected class, or any other shape that a userdata holds.
struct alignas(Box::class_alignment) Class {
    /// By id, which `recent_mask` cuts short.
    Buffer<Recent> recent;
    std::size_t recent_mask = 0;
    /// By the address of the text that Luau has interned.
    Index by_name;
    /// Zero for none, and negative until that is decided.
    int tag = 0;
    bool needs_destructor = false;
    State* vm = nullptr;
    const Shape* shape = nullptr;
    const Binding* binding = nullptr;
    const Adapter* adapter = nullptr;
    /// Null unless this VM has taken it.
    Seat* seat = nullptr;
    std::string name;
    int metatable = LUA_NOREF;
    /// Its thunk takes the `Type` for its object.
    Signature default_constructor = {};
    StableBuffer<Member> members;
    /// By the name of the metamethod.
    std::map<std::string, Member> operators;
    /// How many of `State::free_operators` it has been offered.
    std::size_t free_operators = 0;

    bool is_built() const { return metatable != LUA_NOREF; }
    bool is_value() const { return binding && binding->is_value; }
    const Type& type() const { return static_cast<const Type&>(*shape); }
};

struct Extension {
    std::string name;
    lua_CFunction function;
    lua_CFunction set;
    bool is_property;
    bool is_static;
};

struct Anchor;
struct Given;

/// One call from C++ into the VM.
struct Request {
    /// The table whose function is called, if it is an override.
    const Anchor* table = nullptr;
    Request* outer = nullptr;
    /// What C++ passes by reference is seen through this box, which is gone once the call ends.
    Box* loan = nullptr;
    /// What C++ passes, and will go on to use.
    Ref self = {};
    Span<Parameter> parameters = {};
    const void* const* arguments = nullptr;
    /// The last containers that held none of it, so that a loop which fills one searches it once.
    std::array<const void*, 8> resizable = {};
};

/// Values side by side, or text, that something owns outside its own bytes.
struct Owned {
    Ref first;
    std::size_t size;
    /// The first shared pointer on the way there, if there is one.
    Ref sharer;
};

/// A function that a script is calling through `base`, until its forwarder has seen this.
struct BaseCall {
    const void* object = nullptr;
    std::string_view function;
};

struct Callee {
    int reference = LUA_NOREF;
    /// For people, such as `before Game.CPlayer:Jump/1` and `mods/moon:12`.
    std::string title;
    std::string place;
};

/// A hookable function on which this VM has had a hook.
struct Site : Interceptor {
    State* vm;
    const Method* method;
    const Type* owner;
    const Function* function;
    /// Their serial numbers, in the order in which `before`s run.
    Buffer<std::uint64_t> hooks;
};

struct Hook {
    Site* site = nullptr;
    double priority = 0;
    Callee before = {};
    Callee after = {};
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

struct State {
    ~State();

    Options options;
    /// The VM, each `Anchor`, and each owned value that has a destructor.
    std::size_t users = 1;
    /// Where C++ calls scripts. Null once the VM is closed.
    lua_State* thread = nullptr;
    /// The collector is running a destructor, so no script may run.
    bool is_collecting = false;
    bool is_polling = false;
    bool unwinds_by_exception = false;
    /// The innermost call from C++ to a script.
    Request* running = nullptr;
    BaseCall base_call;
    /// The last container that a call under way was given.
    const Given* given = nullptr;
    /// Copies of the shared pointers that scripts have dropped while C++ was using their objects.
    Buffer<Value> spared;

    /// By C++ id.
    Lookup<Class> records;
    Lookup<const Maker*> makers;
    Lookup<Class> adapted;
    Buffer<const Method*> free_operators;
    Lookup<Buffer<Extension>> extensions;
    /// By the address of the shape.
    Lookup<Class> shapes;
    /// By their own addresses.
    Lookup<const Binding*> opened;
    /// By their paths.
    std::map<std::string, Member> statics;
    /// By the address of the text that Luau has interned.
    Lookup<std::uint16_t> name_ids;
    Class* tags[LUA_UTAG_LIMIT] = {};
    Class wide_integers;
    /// The objects that stand for scripts' tables.
    std::map<std::pair<const void*, Class*>, void*> implementations;

    /// By id.
    std::map<std::string, Site> sites;
    /// By serial number.
    Lookup<Hook> hooks;
    std::uint64_t hooks_added = 0;
    std::thread::id hook_thread;
    int hooked_calls = 0;
    /// No hook fires until the outermost hooked call has ended.
    bool hooks_overflowed = false;
    Record record;

    // References into the registry.
    int scopes = LUA_NOREF;
    int kept = LUA_NOREF;
    int parents = LUA_NOREF;
    int interned = LUA_NOREF;
    /// The views of elements, and of what smart pointers hold.
    int elements = LUA_NOREF;
    /// The last error of a callback that was no string.
    int thrown = LUA_NOREF;
    int container_metatable = LUA_NOREF;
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
    /// What `any_owned` has found so far, and the shared objects among that.
    Buffer<Owned> owned;
    Lookup<bool> shared;
    std::string problem;
    /// Why each overload so far was passed over.
    std::string reasons;
};

/// The `State` of a VM, which is made on first use.
State& state_of(lua_State* L);
void release(State& vm);

/// What the host has added to a class.
inline Span<Extension> extensions_of(const State& vm, const Shape& shape) {
    const Buffer<Extension>* const all = vm.extensions.find(shape.cpp_id);
    return all ? Span<Extension>(all->data(), all->size()) : Span<Extension>();
}

struct Anchor {
    State* vm;
    int reference;
    const Signature* signature;
    /// What stands for it, if it is a table.
    Ref object = {};

    ~Anchor() {
        vm->dropped.push_back(reference);
        release(*vm);
    }
};

} // namespace mirrorc::luau::binder
