// The metamethods of classes, and their shortcuts.
#include "binder.h"

namespace mirrorc::luau::binder {

namespace {

MIRRORC_INLINE Member& member_named(lua_State* L, Class& cls, const char* name) {
    Member* const member = cls.by_name.find(reinterpret_cast<std::uintptr_t>(name));
    if (!MIRRORC_LIKELY(member))
        fail(Call(L, *cls.vm, ""), "'", name ? name : "?", "' is not a member of ", cls.name);
    return *member;
}

/// The object at index 1 if shortcuts may work on it, and otherwise null.
char* plain_object(lua_State* L, Class& cls) {
    if (cls.tag > 0) {
        if (const void* tagged = lua_touserdatatagged(L, 1, cls.tag))
            return static_cast<char*>(static_cast<const Box*>(tagged)->address);
    }
    const Call call(L, *cls.vm, cls.name.c_str());
    const Box* const box = box_at(call, 1);
    const bool suits = box && box->cls == &cls && !box->constant && !box->is_base;
    return suits ? static_cast<char*>(locate(call, *box).data()) : nullptr;
}

MIRRORC_INLINE int call_member(lua_State* L, Member& member, char* object) {
    if (MIRRORC_LIKELY(member.call && object)) {
        int results = declined;
        if (!attempt(member.vm, [&] { results = member.call(L, object + member.offset); }))
            Call(L, *member.vm, member.name.c_str()).raise();
        if (MIRRORC_LIKELY(results != declined))
            return results;
    }
    return call_general(L, member);
}

int set_general(lua_State* L, Member& member) {
    const Call call(L, *member.vm, member.name.c_str());
    if (member.set_by_hand)
        return call_by_hand(call, member.set_by_hand);
    if (!member.field || member.field->access == Field::ReadOnly)
        fail(call, "it is read-only");
    if (lua_istable(L, 1)) {
        lua_rawsetfield(L, 1, member.field->name);
        return 0;
    }
    const Ref self = receiver_of(call, *member.cls);
    if (self.is_const())
        fail(call, "the object is read-only");
    const Shape& shape = *member.property->shape;
    // A copy, since the value may lie inside what it replaces.
    const Ref value = read_copy(call, 3, shape, Use::Stored);
    if (!value || !succeeds(call, [&] { return member.property->set(self, value); }))
        fail(call, "bad value (expected ", name_of(call.vm, shape), "): ", call.vm.problem);
    return call.finish(0);
}

MIRRORC_INLINE int set_member(lua_State* L, Member& member, char* object) {
    if (MIRRORC_LIKELY(member.store && object && member.store(L, object + member.offset)))
        return 0;
    return set_general(L, member);
}

int on_index(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member& member = member_named(L, cls, lua_tostring(L, 2));
    if (char* const object = member.shortcut ? plain_object(L, cls) : nullptr) {
        member.shortcut->push(L, object + member.offset);
        return 1;
    }
    if (!member.is_property) {
        if (member.closure == LUA_NOREF) {
            push_closure(L, call_closure, member.name.c_str(), &member);
            member.closure = store(L);
        }
        lua_getref(L, member.closure);
        return 1;
    }
    const Call call(L, *cls.vm, member.name.c_str());
    if (member.by_hand)
        return call_by_hand(call, member.by_hand);
    if (lua_istable(L, 1))
        lua_rawgetfield(L, 1, member.field->name);
    else
        push_property(call, receiver_of(call, cls), member, {1});
    return call.finish(1);
}

int on_newindex(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member& member = member_named(L, cls, lua_tostring(L, 2));
    return set_member(L, member, member.store ? plain_object(L, cls) : nullptr);
}

int on_namecall(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member& member = member_named(L, cls, lua_namecallatom(L, nullptr));
    return call_member(L, member, member.call ? plain_object(L, cls) : nullptr);
}

/// Luau passes the operand of a unary minus twice.
int on_negate(lua_State* L) {
    lua_settop(L, 1);
    return call_closure(L);
}

// An instruction always has the same name, so its slot can hold that name's id. The host's own
// callbacks may write to the slot too, but such a host has atoms that tell names apart.
template <class Name>
MIRRORC_INLINE Member& member_in_slot(lua_State* L, Class& cls, int atom, std::uint16_t* slot,
                                      Name name) {
    Member* member = cls.by_id.find(*slot);
    if (!MIRRORC_LIKELY(member && member->atom == atom)) {
        member = &member_named(L, cls, name());
        member->atom = atom;
        *slot = member->id;
    }
    return *member;
}

void on_direct_set(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    Member& member = member_in_slot(L, *box.cls, atom, slot, [L] { return lua_tostring(L, 2); });
    set_member(L, member, static_cast<char*>(box.address));
}

int on_direct_call(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const auto name = [L] { return lua_namecallatom(L, nullptr); };
    return call_member(L, member_in_slot(L, *box.cls, atom, slot, name),
                       static_cast<char*>(box.address));
}

int values_equal(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    const Call call(L, *cls.vm, "==");
    const Ref left = read(call, 1, *cls.shape, Use::Argument);
    const Ref right = read(call, 2, *cls.shape, Use::Argument);
    bool same = false;
    guarded(call, [&] { same = left && right && equal(left, right); });
    lua_pushboolean(L, same);
    return call.finish(1);
}

} // namespace

Ref receiver_of(const Call& call, Class& cls) {
    const Box* const box = box_at(call, 1);
    const bool is_table = cls.is_value() && lua_istable(call.L, 1);
    if (!is_table && !(box && box->cls->binding && box->cls->type().is_a(cls.type()))) {
        const bool is_operator = std::strstr(call.name, ".__") != nullptr;
        fail(Call(call.L, call.vm, ""), "missing argument #1 to '", call.name, "' (", cls.name,
             " expected)", is_operator ? "" : "; call it with ':', not '.'");
    }
    const Ref self = is_table ? read(call, 1, *cls.shape, Use::Argument) : locate(call, *box);
    if (!self)
        call.raise();
    return self;
}

/// Luau calls it only if both sides have the very same function, so all boxes share this one.
int equals(lua_State* L) {
    const Call call(L, upvalue<State>(L), "==");
    const Box *left = box_at(call, 1), *right = box_at(call, 2);
    const Ref a = left ? locate(call, *left) : Ref(), b = right ? locate(call, *right) : Ref();
    bool same = lua_rawequal(L, 1, 2);
    if (a && b && left->cls->binding && right->cls->binding) {
        const auto own = left->cls->operators.find("__eq");
        if (own != left->cls->operators.end() && b.cast(*own->second.overloads[0].receiver))
            return call_general(L, own->second);
        same = a.cast(right->cls->type()).data() == b.data() ||
               b.cast(left->cls->type()).data() == a.data();
    } else if (a && b && a.shape().cpp_id == b.shape().cpp_id) {
        guarded(call, [&] { same = is_pointer(a.kind()) ? equal(a, b) : a.data() == b.data(); });
    }
    lua_pushboolean(L, same);
    return 1;
}

int to_text(lua_State* L) {
    const Call call(L, upvalue<State>(L), "tostring");
    const Box* const box = box_at(call, 1);
    const Ref value = box ? locate(call, *box) : Ref();
    const auto address = lua_encodepointer(L, reinterpret_cast<std::uintptr_t>(value.data()));
    lua_pushfstring(L, value ? "%s: 0x%016llx" : "%s: gone", name_at(call, 1),
                    static_cast<unsigned long long>(address));
    return 1;
}

void build_metatable(lua_State* L, Class& cls) {
    lua_newtable(L);
    const auto set = [&](const char* key, lua_CFunction function, void* value) {
        push_closure(L, function, cls.name.c_str(), value);
        lua_setfield(L, -2, key);
    };
    set("__index", on_index, &cls);
    set("__newindex", on_newindex, &cls);
    if (cls.is_value()) {
        set("__eq", values_equal, &cls);
    } else {
        set("__namecall", on_namecall, &cls);
        set("__tostring", to_text, cls.vm);
    }
    for (auto& [key, member] : cls.operators)
        set(key.c_str(), key == "__unm" ? on_negate : call_closure, &member);
    if (!cls.is_value()) {
        lua_getref(L, cls.vm->equals);
        lua_setfield(L, -2, "__eq");
    }
    cls.metatable = seal(L, *cls.vm, cls.name.c_str());
}

void register_shortcuts(lua_State* L, Class& cls) {
    // With no callback for reading, Luau takes its faster path to the fields below.
    lua_registeruserdatadirectaccess(L, cls.tag, nullptr, on_direct_set, on_direct_call);
    for (const Member& member : cls.members) {
        if (member.shortcut && member.offset == 0)
            lua_registeruserdatadirectfieldget(L, cls.tag, member.key.c_str(),
                                               member.shortcut->get);
    }
}

} // namespace mirrorc::luau::binder
