// The binder's description of a class and its members.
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

/// The offset of a base in an object. It is empty for a virtual base.
using BaseOffset = std::optional<std::size_t>;

struct Overload {
    const Signature* signature;
    /// See `Method::roles`. Null lets every pointer be nil.
    const char* roles = nullptr;
    /// The class of its object, if it has one.
    const Type* receiver = nullptr;
    bool is_const = false;
    /// Whether argument 1 is its object.
    bool is_method = false;
    /// Whether it may leave values on the stack, and raise Luau errors.
    bool uses_stack = false;
    bool is_reentrant = false;
    bool is_constructor = false;
    std::uint8_t outranked_by = 0;
    /// See `Method::keeps`.
    const char* keeps = nullptr;
    BaseOffset offset = {};
    Plan* plan = nullptr;
    /// This is null unless the host has written it as a lambda.
    LambdaTarget* lambda = nullptr;

    /// Returns the reflected function, or null for a lambda or a function without a class.
    const Function* function() const {
        return receiver && !lambda ? static_cast<const Function*>(signature) : nullptr;
    }

    /// Returns the first argument of its thunk for this object.
    MIRRORC_INLINE void* target_for(void* object) const {
        if (MIRRORC_LIKELY(!lambda))
            return object;
        lambda->object = object;
        return lambda;
    }
};

/// How a value is passed without the general path, which makes a temporary for each value.
enum class FastPath : std::uint8_t {
    General,
    Void,
    /// A number, a `bool` or an enum.
    Number,
    /// A `std::string`.
    String,
    /// Any other narrow string or string view.
    Text,
    /// An object of a class that scripts see as userdata.
    Object,
    /// A raw pointer to such an object, or a result that is a reference to one.
    Pointer,
    /// A struct that scripts see as Luau's own `vector`.
    Floats,
    /// A vector, an array, a set or a map.
    Container,
    /// A variant that passes `is_plain_variant`.
    Variant,
};

/// How to pass a parameter, a result or a property. It caches facts that each use would look up.
struct Marshalling {
    FastPath path = FastPath::General;
    /// The kind of `shape`.
    Kind kind = Kind::Opaque;
    bool is_const = false;
    bool is_nullable = false;
    /// Whether the function may keep a pointer to the argument.
    bool is_kept = false;
    /// Whether it is a result by reference, or a number that is an out-parameter.
    bool is_reference = false;
    const Shape* shape = nullptr;
    /// The class of the object or the container.
    Class* cls = nullptr;
};

/// Makes a whole call. `self` is as for `call_member`, and `height` is that of the stack.
using Runner = int (*)(lua_State* L, Member& member, const Box* self, Plan* plan, int height);

struct Entry {
    Runner run;
    Plan* plan;
};

/// A method or a property that the binder itself adds to a class.
struct BuiltIn {
    const char* name;
    Runner method;
    lua_CFunction getter = nullptr;
};

/// A property, or the functions of one name.
struct Member {
    CallShortcut call = nullptr;
    /// The last argument of `call`.
    detail::Thunk thunk = nullptr;
    int (*store)(lua_State* L, void* object, Member& member) = nullptr;
    /// The offset of the base class that the shortcuts expect.
    std::size_t offset = 0;
    /// A number that all members of this name in the VM share. It is zero once the ids have run
    /// out.
    std::uint16_t id = 0;

    State* vm = nullptr;
    Class* cls = nullptr;
    /// The way to call it for each height of the stack. The first call fills this.
    Buffer<Entry> entries;
    /// How to pass a property. Its first use fills this.
    Marshalling marshalling;
    /// The offset of a property in the object, if it can be accessed directly.
    BaseOffset place;
    /// For a number with a getter or a setter, the offset of its declaring class in the object.
    BaseOffset accessor_offset;

    std::string key;
    std::string name;
    const Field* field = nullptr;
    const Property* property = nullptr;
    const Shortcut* shortcut = nullptr;
    Buffer<Overload> overloads;
    /// For a property made of lambdas: the getter, and then the setter if there is one.
    Buffer<Overload> accessors;
    /// A reflected `int(lua_State*)` function, and the class of its object.
    const Method* raw = nullptr;
    const Type* raw_receiver = nullptr;
    /// A method of the binder's own, which accepts any height of the stack.
    Runner built_in = nullptr;
    lua_CFunction by_hand = nullptr;
    lua_CFunction set_by_hand = nullptr;
    bool is_property = false;
    bool is_static = false;
    /// Whether this is the second name of another member.
    bool is_alias = false;
    /// A reference to its name, which keeps that interned.
    int key_reference = LUA_NOREF;
    int closure = LUA_NOREF;
    /// The closure that `call_with_protection` calls, if an overload uses the stack.
    int inner_closure = LUA_NOREF;

    Span<Overload> all() const { return {overloads.data(), overloads.size()}; }
};

/// A static field, a constant or an exported variable. Its setter may have no overload.
struct Variable {
    Member getter;
    Member setter;
    bool is_constant = false;
};

/// A hash table from a non-zero key to a member.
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

/// The cached result of the last direct access with some member id.
struct CachedAccess {
    /// The atom in the upper half, and the id in the lower.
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

/// A reflected class, or any other shape that a box can contain.
struct alignas(Box::class_alignment) Class {
    /// The cache of direct accesses, indexed by `Member::id & recent_mask`.
    Buffer<CachedAccess> recent;
    std::size_t recent_mask = 0;
    /// The members, by the address of the name that Luau has interned.
    Index by_name;
    /// The userdata tag for objects that scripts own. It is zero for none, and negative until
    /// chosen.
    int tag = 0;
    /// The tag for components and their members, with the same special values.
    int component_tag = -1;
    bool needs_destructor = false;
    /// Caches `script::owns_objects`. Destroying such a value expires the references to those
    /// objects. It is stored on the heap, because it must outlive its userdata while C++ points to
    /// one of them.
    bool owns_objects = false;
    bool holds_variant = false;
    bool contains_event = false;
    /// Whether any object of this class has been registered under its `object_key`.
    bool may_be_known = false;
    /// Whether it derives from `mirrorc::Tracked`.
    bool is_tracked = false;
    State* vm = nullptr;
    const Shape* shape = nullptr;
    const Binding* binding = nullptr;
    const Adapter* adapter = nullptr;
    /// This is null unless this VM has claimed the cache.
    ConstructorCache* constructor_cache = nullptr;
    /// How to pass a container's elements. Its first use fills this.
    Marshalling element;
    std::string name;
    int metatable = LUA_NOREF;
    /// A weak table from each script's table to the C++ object that forwards to it.
    int implementations = LUA_NOREF;
    /// How many of `Subclass::names` the VM has interned.
    std::size_t interned_overrides = 0;
    /// Its thunk takes the `Type` in place of an object.
    Signature default_constructor = {};
    StableBuffer<Member> members;
    /// The direct and indirect bases.
    Buffer<BasePart> bases;
    /// The operators, by the name of the metamethod.
    std::map<std::string, Member, std::less<>> operators;
    /// How many of `State::free_operators` have been considered for this class.
    std::size_t free_operators = 0;
    Counting counting;

    bool is_built() const { return metatable != LUA_NOREF; }
    bool is_value() const { return binding && binding->is_value; }
    bool is_vector() const { return binding && binding->vector_size != 0; }
    const Type& type() const { return static_cast<const Type&>(*shape); }
    /// Returns whether it is large enough to contain a raw pointer, marked or not.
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
    /// The lambdas, which are used instead of `function` and `set`.
    std::vector<Overload> overloads = {};
};

/// A host's lambda, with the data that its `Overload` points to.
struct Lambda {
    Value function;
    LambdaTarget target = {};
    std::string roles;
    std::string keeps;
};

} // namespace mirrorc::luau::binder
