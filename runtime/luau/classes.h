// What the binder knows about a class and its members.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/stable_buffer.h>
#include <mirrorc/luau/adapters.h>
#include <mirrorc/luau/lambdas.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mirrorc::luau::binder {

using mirrorc::detail::any_in;
using mirrorc::detail::Buffer;
using mirrorc::detail::is_number;
using mirrorc::detail::StableBuffer;

struct Plan;
struct State;

/// Where a base lies in an object, unless it is virtual.
using BaseOffset = std::optional<std::size_t>;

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
    bool is_reentrant = false;
    bool is_constructor = false;
    std::uint8_t outranked_by = 0;
    /// As `Method::keeps`.
    const char* keeps = nullptr;
    BaseOffset offset = {};
    Plan* plan = nullptr;
    /// Null unless the host has written it as a lambda.
    LambdaTarget* lambda = nullptr;

    /// The reflected function, or null for a lambda or for what has no receiver.
    const Function* function() const {
        return receiver && !lambda ? static_cast<const Function*>(signature) : nullptr;
    }

    /// What its thunk takes for this object.
    MIRRORC_INLINE void* target_for(void* object) const {
        if (MIRRORC_LIKELY(!lambda))
            return object;
        lambda->object = object;
        return lambda;
    }
};

/// How a value crosses without the general path, which makes a temporary of each.
enum class Way : std::uint8_t {
    General,
    Void,
    /// A number, a `bool` or an enum.
    Number,
    /// A `std::string`.
    String,
    /// Any other text.
    Text,
    /// An object of a class that scripts hold by reference.
    Object,
    /// A raw pointer to one, or as a result a reference.
    Pointer,
    /// A struct that scripts hold as Luau's own `vector`.
    Floats,
    /// A vector, an array, a set or a map.
    Container,
    /// One for which `is_plain_variant` holds.
    Variant,
};

/// A parameter, a result or a property, with what would otherwise be looked up on each use.
struct Passage {
    Way way = Way::General;
    /// Of `shape`.
    Kind kind = Kind::Opaque;
    bool is_const = false;
    bool is_nullable = false;
    /// The function may keep a pointer to the argument.
    bool is_kept = false;
    /// It is a result by reference, or a number that the function changes and the script gets back.
    bool is_reference = false;
    const Shape* shape = nullptr;
    /// Of the object or the container.
    Class* cls = nullptr;
};

/// Makes a whole call. `self` is as for `call_member`, and `height` is that of the stack.
using Runner = int (*)(lua_State* L, Member& member, const Box* self, Plan* plan, int height);

struct Entry {
    Runner run;
    Plan* plan;
};

/// A method or a property that the binder itself gives a class.
struct BuiltIn {
    const char* name;
    Runner method;
    lua_CFunction getter = nullptr;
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
    /// By the height of the stack, once it has been called.
    Buffer<Entry> entries;
    /// Of a property, once it has been used.
    Passage passage;
    /// Where a property lies in the object, if it can be used there.
    BaseOffset place;
    /// Where the class of a number with a getter or a setter lies in the object.
    BaseOffset accessor_offset;

    std::string key;
    std::string name;
    const Field* field = nullptr;
    const Property* property = nullptr;
    const Shortcut* shortcut = nullptr;
    Buffer<Overload> overloads;
    /// Of a property that is made of lambdas: the getter, and then the setter if there is one.
    Buffer<Overload> accessors;
    /// A reflected function that works the Luau stack itself, and the class of its object.
    const Method* raw = nullptr;
    const Type* raw_receiver = nullptr;
    /// It takes any height of the stack.
    Runner built_in = nullptr;
    lua_CFunction by_hand = nullptr;
    lua_CFunction set_by_hand = nullptr;
    bool is_property = false;
    bool is_static = false;
    /// It is the second name of another.
    bool is_alias = false;
    /// Of its name, which stays interned for as long as this does.
    int key_reference = LUA_NOREF;
    int closure = LUA_NOREF;
    /// Makes the call, where an overload uses the stack.
    int inner_closure = LUA_NOREF;

    Span<Overload> all() const { return {overloads.data(), overloads.size()}; }
};

/// A static field, a constant or an exported variable. Its setter may have no overload.
struct Variable {
    Member getter;
    Member setter;
    bool is_constant = false;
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

struct BasePart {
    const Class* cls;
    BaseOffset offset;
};

/// The functions of a base that counts references. They are null if the class has none.
struct Counting {
    detail::Thunk retain = nullptr;
    detail::Thunk autorelease = nullptr;
    detail::Thunk count = nullptr;
    std::size_t offset = 0;
};

/// A reflected class, or any other shape that a userdata holds.
struct alignas(Box::class_alignment) Class {
    /// By id, which `recent_mask` cuts short.
    Buffer<Recent> recent;
    std::size_t recent_mask = 0;
    /// By the address of the text that Luau has interned.
    Index by_name;
    /// Of the objects that scripts own. Zero for none, and negative until that is decided.
    int tag = 0;
    /// The same for the wrappers of components and their members.
    int component_tag = -1;
    bool needs_destructor = false;
    /// A property may own an object outside it, which ends with it.
    bool owns_objects = true;
    /// It may own objects that C++ points to, and then has to outlive its userdata. So it lies on
    /// the heap.
    bool is_apart = false;
    bool holds_variant = false;
    bool holds_event = false;
    /// An object of it has been filed under its `object_key`.
    bool may_be_known = false;
    /// It derives from `mirrorc::Tracked`.
    bool is_tracked = false;
    State* vm = nullptr;
    const Shape* shape = nullptr;
    const Binding* binding = nullptr;
    const Adapter* adapter = nullptr;
    /// Null unless this VM has taken it.
    Seat* seat = nullptr;
    /// Of a container, once it has been used.
    Passage element;
    std::string name;
    int metatable = LUA_NOREF;
    /// A weak table of the objects that stand for scripts' tables, by table.
    int implementations = LUA_NOREF;
    /// How many names of `Subclass::names` the VM has been given.
    std::size_t interned_overrides = 0;
    /// Its thunk takes the `Type` for its object.
    Signature default_constructor = {};
    StableBuffer<Member> members;
    /// At any depth.
    Buffer<BasePart> bases;
    /// By the name of the metamethod.
    std::map<std::string, Member, std::less<>> operators;
    /// How many of `State::free_operators` it has been offered.
    std::size_t free_operators = 0;
    Counting counting;

    bool is_built() const { return metatable != LUA_NOREF; }
    bool is_value() const { return binding && binding->is_value; }
    bool is_vector() const { return binding && binding->vector_size != 0; }
    const Type& type() const { return static_cast<const Type&>(*shape); }
    /// Whether a raw pointer could lie in it, marked or not.
    bool may_hold_pointers() const {
        return shape->size_ >= sizeof(void*) && shape->alignment_ >= alignof(void*);
    }
};

struct Extension {
    std::string name;
    lua_CFunction function;
    lua_CFunction set;
    bool is_property;
    bool is_static;
    /// The lambdas that stand in for those functions.
    std::vector<Overload> overloads = {};
};

/// What the overload of a lambda points to.
struct Lambda {
    Value function;
    LambdaTarget target = {};
    std::string roles;
    std::string keeps;
};

} // namespace mirrorc::luau::binder
