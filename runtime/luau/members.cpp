// The metamethods of classes, and their shortcuts.
#include "binder.h"

#include <cstdint>
#include <cstring>

namespace mirrorc::luau::binder {

namespace {

MIRRORC_INLINE Member* find_member(Class& cls, const char* name) {
    return cls.by_name.find(reinterpret_cast<std::uintptr_t>(name));
}

/// Null unless it is a string, so that a number stays one.
MIRRORC_INLINE const char* key_of(lua_State* L) {
    return lua_tostringatom(L, 2, nullptr);
}

MIRRORC_INLINE const Box* tagged_box(lua_State* L, Class& cls) {
    return static_cast<const Box*>(cls.tag > 0 ? lua_touserdatatagged(L, 1, cls.tag) : nullptr);
}

/// The object at index 1 if shortcuts may work on it, and otherwise null.
char* plain_object(lua_State* L, Class& cls) {
    if (const Box* tagged = tagged_box(L, cls))
        return tagged->address();
    const Call call(L, *cls.vm, cls.name.c_str());
    const Box* const box = box_at(call, 1);
    const bool suits = box && &box->cls() == &cls && !box->is(Box::Constant) &&
                       !(as_view(*box) && as_view(*box)->is_base);
    return suits ? static_cast<char*>(locate(call, *box).data()) : nullptr;
}

MIRRORC_INLINE int call_shortcut(lua_State* L, Member& member, CallShortcut call, void* object) {
    int results = declined;
    if (!attempt(member.vm, [&] { results = call(L, object, member.thunk); }))
        Call(L, *member.vm, member.name.c_str()).raise();
    return MIRRORC_LIKELY(results != declined) ? results : call_general(L, member);
}

int on_index(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member* const found = find_member(cls, key_of(L));
    if (!MIRRORC_LIKELY(found))
        return get_subscript(L, cls);
    Member& member = *found;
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
    if (lua_istable(L, 1)) {
        lua_rawgetfield(L, 1, member.field->name);
        return 1;
    }
    const Ref self = receiver_of(call, cls);
    // A getter may call a script.
    if (member.property->read_ && member.property->bits == 0)
        mark_in_use(call, 1);
    push_property(call, self, member, {1});
    return call.finish(1);
}

int on_newindex(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member* const member = find_member(cls, key_of(L));
    if (!MIRRORC_LIKELY(member))
        return set_subscript(L, cls);
    char* const object = member->store ? plain_object(L, cls) : nullptr;
    return object ? member->store(L, object + member->offset, *member) : set_general(L, *member);
}

MIRRORC_INLINE Member& called_member(lua_State* L, Class& cls) {
    const char* const name = lua_namecallatom(L, nullptr);
    Member* const member = find_member(cls, name);
    if (!MIRRORC_LIKELY(member))
        no_such_member(L, cls, name);
    return *member;
}

int on_namecall(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member& member = called_member(L, cls);
    if (const Box* tagged = member.call ? tagged_box(L, cls) : nullptr)
        return call_shortcut(L, member, member.call, tagged->address() + member.offset);
    char* const object = member.call ? plain_object(L, cls) : nullptr;
    if (!object)
        return call_general(L, member);

    const Call call(L, *cls.vm, member.name.c_str());
    mark_in_use(call, 1);
    int results = declined;
    guarded(call, [&] { results = member.call(L, object + member.offset, member.thunk); });
    call.finish(0);
    return results != declined ? results : call_general(L, member);
}

// An instruction always has the same name, so its slot can hold that name's id. The host's own
// callbacks may write to the slot too, but such a host has atoms that tell names apart.
MIRRORC_INLINE std::uint32_t recent_key(int atom, std::uint16_t id) {
    return std::uint32_t(atom) << 16 | id;
}

const Recent& remember(Member& member, int atom, std::uint16_t* slot) {
    Recent& recent = member.cls->recent[member.id & member.cls->recent_mask];
    const auto store = [](lua_State* L, void*, Member& it) { return set_general(L, it); };
    recent = {member.id != 0 ? recent_key(atom, member.id) : UINT32_MAX,
              std::uint32_t(member.offset), member.store ? member.store : +store, member.call,
              &member};
    *slot = member.id;
    return recent;
}

MIRRORC_OUT_OF_LINE void set_anew(lua_State* L, const Box& box, int atom, std::uint16_t* slot) {
    Member* const member = find_member(box.cls(), key_of(L));
    if (!member)
        return void(set_subscript(L, box.cls()));
    const Recent& recent = remember(*member, atom, slot);
    recent.store(L, box.address() + recent.offset, *member);
}

void on_direct_set(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const Recent& recent = box.cls().recent[*slot & box.cls().recent_mask];
    if (MIRRORC_LIKELY(recent.key == recent_key(atom, *slot)))
        recent.store(L, box.address() + recent.offset, *recent.member);
    else
        set_anew(L, box, atom, slot);
}

MIRRORC_OUT_OF_LINE int call_anew(lua_State* L, const Box& box, int atom, std::uint16_t* slot) {
    Member& member = *remember(called_member(L, box.cls()), atom, slot).member;
    return member.call ? call_shortcut(L, member, member.call, box.address() + member.offset)
                       : call_general(L, member);
}

int on_direct_call(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const Recent& recent = box.cls().recent[*slot & box.cls().recent_mask];
    if (!MIRRORC_LIKELY(recent.key == recent_key(atom, *slot)))
        return call_anew(L, box, atom, slot);
    if (!MIRRORC_LIKELY(recent.call))
        return call_general(L, *recent.member);
    return call_shortcut(L, *recent.member, recent.call, box.address() + recent.offset);
}

bool is_receiver(const Call& call, Class& cls) {
    const Box* const box = box_at(call, 1);
    return box ? box->cls().binding && box->cls().type().is_a(cls.type())
               : cls.is_value() && lua_istable(call.L, 1);
}

Ref locate_receiver(const Call& call, Class& cls) {
    const auto* const box = static_cast<Box*>(lua_touserdata(call.L, 1));
    return box ? locate(call, *box) : read(call, 1, *cls.shape, Use::Argument);
}

} // namespace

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
    mark_in_use(call, 1);
    // A setter may do anything, but most assign the member.
    const bool owns = shape.kind() > Kind::Enum || (shape.kind_ == Kind::String && call.vm.running);
    const Ref owner = owns ? self.cast(*member.property->owner) : Ref();
    if (owner)
        check_change(call, member_in(owner, *member.property), Edit::Replace);
    // A wrapper is assigned its value, since it may be neither copied nor moved.
    const Adapter* const wrapper =
        member.field->access == Field::Mutable ? adapter_of(call.vm, shape) : nullptr;
    const bool assigns = wrapper && wrapper->assign;
    // A copy, since the value may lie inside what it replaces.
    const Ref value = read_copy(call, 3, assigns ? *wrapper->value : shape, Use::Stored);
    // What a setter displaces may well live on.
    if (value && owner && !member.property->write_)
        let_go(call, member_in(owner, *member.property));
    if (value && assigns)
        guarded(call, [&] { wrapper->assign(member.property->ref(self)->data(), value.data()); });
    else if (!value || !succeeds(call, [&] { return member.property->set(self, value); }))
        fail(call, "bad value (expected ", name_of(call.vm, shape), "): ", call.vm.problem);
    return call.finish(0);
}

void no_such_member(lua_State* L, Class& cls, const char* name) {
    fail(Call(L, *cls.vm, ""), "'", name ? name : "?", "' is not a member of ", cls.name);
}

Ref find_receiver(const Call& call, Class& cls) {
    return is_receiver(call, cls) ? locate_receiver(call, cls) : Ref();
}

Ref receiver_of(const Call& call, Class& cls) {
    if (!is_receiver(call, cls)) {
        const bool is_operator = std::strstr(call.name, ".__") != nullptr;
        fail(Call(call.L, call.vm, ""), "missing argument #1 to '", call.name, "' (", cls.name,
             " expected)", is_operator ? "" : "; call it with ':', not '.'");
    }
    const Ref self = locate_receiver(call, cls);
    if (!self)
        call.raise();
    return self;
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
    if (!cls.is_value()) {
        set("__namecall", on_namecall, &cls);
        set("__tostring", to_text, cls.vm);
    }
    cls.metatable = seal(L, *cls.vm, cls.name.c_str());
    define_operators(L, cls);
}

void register_shortcuts(lua_State* L, Class& cls) {
    while (cls.recent_mask < cls.members.size() * 2)
        cls.recent_mask = cls.recent_mask * 2 + 1;
    cls.recent.extend(cls.recent_mask + 1);
    // With no callback for reading, Luau takes its faster path to the fields below.
    lua_registeruserdatadirectaccess(L, cls.tag, nullptr, on_direct_set, on_direct_call);
    for (const Member& member : cls.members) {
        if (member.shortcut && member.offset == 0)
            lua_registeruserdatadirectfieldget(L, cls.tag, member.key.c_str(),
                                               member.shortcut->get);
    }
}

} // namespace mirrorc::luau::binder
