// The small operations that the hot paths consist of. They are inline, because each costs about as
// much as a function call.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// Returns the box at `index`, or null if the binder has not made that value.
MIRRORC_INLINE Box* box_at(lua_State* L, const State& vm, int index) {
    const int tag = lua_userdatatag(L, index);
    if (tag < 0)
        return nullptr;
    if (MIRRORC_LIKELY(tag < LUA_UTAG_LIMIT && vm.is_own_tag[tag]))
        return static_cast<Box*>(lua_touserdata(L, index));
    return untagged_box_at(L, vm, index);
}

inline Box* box_at(const Call& call, int index) {
    return box_at(call.L, call.vm, index);
}

/// Works like `box_at`, but is faster for an object of this class that a script owns.
MIRRORC_INLINE Box* box_likely_of(lua_State* L, const Class& cls, int index) {
    void* const tagged = cls.tag > 0 ? lua_touserdatatagged(L, index, cls.tag) : nullptr;
    return MIRRORC_LIKELY(tagged) ? static_cast<Box*>(tagged) : box_at(L, *cls.vm, index);
}

/// Returns the box at `index`, which the caller knows to be one.
inline Box& known_box(lua_State* L, int index) {
    return *static_cast<Box*>(lua_touserdata(L, index));
}

/// Returns whether an owned value of this class is stored directly after its `Box`.
inline bool follows_its_box(const Class& cls) {
    return !cls.owns_objects && cls.shape->alignment_ <= alignof(Box);
}

/// A faster `push_storage`, for an object that is not `const`.
MIRRORC_INLINE Box& push_mutable_storage(lua_State* L, Class& cls) {
    if (!MIRRORC_LIKELY(cls.tag > 0 && follows_its_box(cls)))
        return push_storage(L, cls, false);
    void* const data =
        lua_newuserdatataggedwithmetatable(L, sizeof(Box) + cls.shape->size_, cls.tag);
    return *::new (data) Box(cls, Addressing::Expired, Box::Near);
}

MIRRORC_INLINE void adopt(Box& box) {
    box.set(Addressing::Owned);
    if (box.cls().owns_objects) {
        heap_header_of(box).is_constructed = true;
    } else if (box.cls().needs_destructor) {
        box.set(Box::NeedsEnding, true);
        ++box.cls().vm->users;
    }
}

inline Ref ref_to(void* address, const Shape& shape, bool is_const) {
    return is_const ? Ref(address, shape).as_const() : Ref(address, shape);
}

/// A key into `State::wrappers`. Keys are hashes and may collide, so callers check the value they
/// find.
class WrapperKey {
public:
    MIRRORC_INLINE WrapperKey(const void* first, std::uint64_t second, std::uint64_t third)
        : bits_(mix(mix(address_bits(first)) ^ second) ^ mix(~third)) {}

    /// Pushes the value, or nil.
    MIRRORC_INLINE void push(lua_State* L, const State& vm) const {
        lua_getref(L, vm.wrappers);
        lua_rawgetp(L, -1, as_pointer());
        lua_remove(L, -2);
    }

    /// Pushes the value, and returns it if it is a box.
    MIRRORC_INLINE Box* push_box(const Call& call) const {
        push(call.L, call.vm);
        return static_cast<Box*>(lua_touserdata(call.L, -1));
    }

    /// Works like `push_box`, but leaves a table beneath. That saves time in a function about to
    /// return.
    MIRRORC_INLINE Box* push_above_table(lua_State* L, const State& vm) const {
        lua_getref(L, vm.wrappers);
        lua_rawgetp(L, -1, as_pointer());
        return static_cast<Box*>(lua_touserdata(L, -1));
    }

    /// Stores the value at `index` under this key. `index` must be absolute.
    void insert(const Call& call, int index) const {
        lua_getref(call.L, call.vm.wrappers);
        lua_pushvalue(call.L, index);
        lua_rawsetp(call.L, -2, as_pointer());
        lua_pop(call.L, 1);
    }

    void* as_pointer() const { return reinterpret_cast<void*>(std::uintptr_t(bits_)); }

private:
    static MIRRORC_INLINE std::uint64_t mix(std::uint64_t bits) {
        bits *= 0x9e3779b97f4a7c15;
        return bits ^ bits >> 32;
    }

    std::uint64_t bits_;
};

/// Converts a number or a `bool` if it fits. Otherwise the general path reports the error.
MIRRORC_INLINE bool take_number(lua_State* L, int index, Kind kind, const Shape& shape, void* out) {
    if (MIRRORC_LIKELY(kind == Kind::F32))
        return take<float>(L, index, out);
    switch (kind) {
    case Kind::Boolean:
        return take<bool>(L, index, out);
    case Kind::I32:
        return take<std::int32_t>(L, index, out);
    case Kind::F64:
        return take<double>(L, index, out);
    default:
        return lua_type(L, index) == LUA_TNUMBER &&
               script::fits(script::store(out, shape, lua_tonumber(L, index)));
    }
}

/// Pushes a number or a `bool`. It raises no error, unless the number is a 64-bit integer.
MIRRORC_INLINE void push_plain_number(lua_State* L, State& vm, Kind kind, const Shape& shape,
                                      const void* value) {
    if (MIRRORC_LIKELY(kind == Kind::F32))
        return push_plain<float>(L, value);
    switch (kind) {
    case Kind::Boolean:
        return push_plain<bool>(L, value);
    case Kind::I32:
        return push_plain<std::int32_t>(L, value);
    default:
        return push_number(Call(L, vm, ""), Ref(value, shape));
    }
}

/// Returns whether a `vector` fits the class. For two floats, the third component must be zero, or
/// the NaN that a division makes of zero.
MIRRORC_INLINE bool fits_vector(const float* floats, const Class& cls) {
    return floats && (cls.binding->vector_size == 3 || !(floats[2] < 0 || floats[2] > 0));
}

MIRRORC_INLINE bool take_vector(lua_State* L, int index, const Class& cls, void* out) {
    const float* const floats = lua_tovector(L, index);
    if (!MIRRORC_LIKELY(fits_vector(floats, cls)))
        return false;
    if (cls.binding->vector_size == 3)
        std::memcpy(out, floats, 3 * sizeof(float));
    else
        std::memcpy(out, floats, 2 * sizeof(float));
    return true;
}

MIRRORC_INLINE void push_vector(lua_State* L, const Class& cls, const void* value) {
    const auto* const floats = static_cast<const float*>(value);
    const float third = cls.binding->vector_size == 3 ? floats[2] : 0;
#if LUA_VECTOR_SIZE == 4
    lua_pushvector(L, floats[0], floats[1], third, 0);
#else
    lua_pushvector(L, floats[0], floats[1], third);
#endif
}

inline void push_text(lua_State* L, std::string_view text) {
    lua_pushlstring(L, text.empty() ? "" : text.data(), text.size());
}

/// Returns the address of the `wanted` base of the object in a box, or null if its offset is not
/// fixed.
MIRRORC_INLINE char* part_in(const Box& box, const Class& wanted) {
    char* const object = find_value(box);
    if (MIRRORC_LIKELY(&box.cls() == &wanted) || !object)
        return object;
    for (const BasePart& base : box.cls().bases) {
        if (base.cls == &wanted)
            return base.offset ? object + *base.offset : nullptr;
    }
    return nullptr;
}

/// Returns whether the object's dynamic type is this class, as far as the runtime can tell.
inline bool is_exactly(const Class& cls, const void* object) {
    const Shape* const real = cls.type().real_ ? cls.type().real_(object).type : nullptr;
    return !real || real == cls.shape;
}

/// Returns the key of the box that scripts have for an object.
inline WrapperKey object_key(const void* address, const Class& cls, bool is_const) {
    return {address, address_bits(&cls), is_const};
}

/// Identifies the value at an offset in a box. There is one view of each, so reading a member again
/// makes no garbage.
struct MemberName {
    const Box& parent;
    std::size_t offset;
    const Class& cls;
    bool is_const;

    WrapperKey key() const { return {&parent, offset, address_bits(&cls) + is_const}; }

    bool names(const Box* box) const {
        const auto* const view = static_cast<const View*>(box);
        return box && box->addressing() == Addressing::Offset && view->parent == &parent &&
               view->offset_or_index == offset && &box->cls() == &cls &&
               box->is(Box::Constant) == is_const;
    }
};

/// Works like `std::string::assign`, but does not check for an overlap.
inline void assign_text(std::string& string, const char* text, std::size_t size) {
    if (string.size() != size)
        string.resize(size);
    std::memcpy(string.data(), text, size);
}

/// Calls a member. `self` is the box at index 1 if that is of the member's class, and otherwise
/// null.
MIRRORC_INLINE int call_member(lua_State* L, Member& member, const Box* self, int height) {
    if (!MIRRORC_LIKELY(std::size_t(height) < member.entries.size() && !member.vm->needs_clean_up))
        return call_unplanned(L, member, self, height);
    const Entry& entry = member.entries[std::size_t(height)];
    return entry.run(L, member, self, entry.plan, height);
}

MIRRORC_INLINE int call_member(lua_State* L, Member& member, const Box* self) {
    return call_member(L, member, self, lua_gettop(L));
}

} // namespace mirrorc::luau::binder
