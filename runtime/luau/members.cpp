// The metamethods of classes, and the direct-access callbacks with which Luau bypasses them.
#include "binder.h"

#include <cstdint>
#include <cstring>

namespace mirrorc::luau::binder {

namespace {

MIRRORC_INLINE Member* find_member(Class& cls, const char* name) {
    return cls.by_name.find(address_bits(name));
}

/// Returns the key at index 2 if it is a string. Unlike `lua_tostring`, it does not convert a
/// number.
MIRRORC_INLINE const char* key_of(lua_State* L) {
    return lua_tostringatom(L, 2, nullptr);
}

/// Returns argument 1, if it is a box of exactly this class.
MIRRORC_INLINE const Box* own_box(lua_State* L, Class& cls) {
    const Box* const box = box_likely_of(L, cls, 1);
    return box && &box->cls() == &cls ? box : nullptr;
}

/// Calls a shortcut on a script-owned object, unless another call is active. `object` is the
/// address of the base that the shortcut expects.
MIRRORC_INLINE int call_shortcut(lua_State* L, Member& member, CallShortcut call, const Box& box,
                                 void* object) {
    State& vm = *member.vm;
    if (!MIRRORC_LIKELY(!vm.frames))
        return call_member(L, member, &box);
    int results = declined;
    const auto run = [&] {
        const Calling calling(vm, member.overloads.data(), &box);
        results = call(L, object, member.thunk);
    };
    if (!attempt(member.vm, run))
        Call(L, vm, member.name.c_str()).raise();
    return MIRRORC_LIKELY(results != declined) ? results : call_member(L, member, &box);
}

int on_index(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member* const member = find_member(cls, key_of(L));
    if (!MIRRORC_LIKELY(member))
        return get_subscript(L, cls);
    const Box* const box = own_box(L, cls);
    return box ? get_member(L, *member, *box) : get_general(L, *member);
}

int on_newindex(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member* const member = find_member(cls, key_of(L));
    if (!MIRRORC_LIKELY(member))
        return set_subscript(L, cls);
    const Box* const box = own_box(L, cls);
    if (member->store && box && box->is_own_and_mutable())
        return member->store(L, box->address() + member->offset, *member);
    return box ? set_member(L, *member, *box) : set_general(L, *member);
}

MIRRORC_INLINE Member* called_member(lua_State* L, Class& cls) {
    return find_member(cls, lua_namecallatom(L, nullptr));
}

int on_namecall(lua_State* L) {
    Class& cls = upvalue<Class>(L);
    Member* const called = called_member(L, cls);
    if (!MIRRORC_LIKELY(called))
        return call_script_method(L, cls);
    Member& member = *called;
    const Box* const box = own_box(L, cls);
    if (member.call && box && box->is_own_and_mutable())
        return call_shortcut(L, member, member.call, *box, box->address() + member.offset);
    return call_member(L, member, box);
}

// An instruction always uses the same name, so its slot can cache that name's id. The host's own
// callbacks may write to the slot too, but such a host has atoms that tell names apart.
MIRRORC_INLINE std::uint32_t recent_key(int atom, std::uint16_t id) {
    return std::uint32_t(atom) << 16 | id;
}

/// Returns the cached access, or null if the instruction has not seen this class before.
MIRRORC_INLINE const CachedAccess* find_recent(const Box& box, int atom,
                                               const std::uint16_t* slot) {
    const CachedAccess& recent = box.cls().recent[*slot & box.cls().recent_mask];
    return MIRRORC_LIKELY(recent.key == recent_key(atom, *slot)) ? &recent : nullptr;
}

int store_owned(lua_State* L, void*, Member& member) {
    return set_member(L, member, known_box(L, 1));
}

MIRRORC_OUT_OF_LINE const CachedAccess& remember(Member& member, int atom, std::uint16_t* slot) {
    CachedAccess& recent = member.cls->recent[member.id & member.cls->recent_mask];
    recent = {member.id != 0 ? recent_key(atom, member.id) : UINT32_MAX,
              std::uint32_t(member.offset), member.store ? member.store : store_owned, member.call,
              &member};
    *slot = member.id;
    return recent;
}

/// Looks up the key and caches the access. Returns null if the key is not a member.
MIRRORC_OUT_OF_LINE const CachedAccess* remember_key(lua_State* L, const Box& box, int atom,
                                                     std::uint16_t* slot) {
    Member* const member = find_member(box.cls(), key_of(L));
    return member ? &remember(*member, atom, slot) : nullptr;
}

MIRRORC_OUT_OF_LINE void set_anew(lua_State* L, const Box& box, int atom, std::uint16_t* slot) {
    if (const CachedAccess* const recent = remember_key(L, box, atom, slot))
        set_member(L, *recent->member, box);
    else
        set_subscript(L, box.cls());
}

MIRRORC_OUT_OF_LINE int call_anew(lua_State* L, const Box& box, int atom, std::uint16_t* slot) {
    Member* const member = called_member(L, box.cls());
    return member ? call_member(L, *remember(*member, atom, slot).member, &box)
                  : call_script_method(L, box.cls());
}

// These two callbacks are for the tag of a class.

void on_owned_set(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    if (const CachedAccess* const recent = find_recent(box, atom, slot))
        recent->store(L, box.address() + recent->offset, *recent->member);
    else
        set_anew(L, box, atom, slot);
}

int on_owned_call(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const CachedAccess* const recent = find_recent(box, atom, slot);
    if (!recent)
        return call_anew(L, box, atom, slot);
    if (!recent->call)
        return call_member(L, *recent->member, &box);
    return call_shortcut(L, *recent->member, recent->call, box, box.address() + recent->offset);
}

// These three callbacks are for the tag that all other objects share.

void on_shared_get(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const CachedAccess* recent = find_recent(box, atom, slot);
    recent = recent ? recent : remember_key(L, box, atom, slot);
    const int results = recent ? get_member(L, *recent->member, box) : get_subscript(L, box.cls());
    // Luau takes the value on top.
    if (!MIRRORC_LIKELY(results == 1))
        lua_settop(L, lua_gettop(L) - results + 1);
}

void on_shared_set(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    if (const CachedAccess* const recent = find_recent(box, atom, slot))
        set_member(L, *recent->member, box);
    else
        set_anew(L, box, atom, slot);
}

int on_shared_call(lua_State* L, void* data, int atom, std::uint16_t* slot, int) {
    const Box& box = *static_cast<Box*>(data);
    const CachedAccess* const recent = find_recent(box, atom, slot);
    return recent ? call_member(L, *recent->member, &box) : call_anew(L, box, atom, slot);
}

/// Luau requires the metamethods that the callbacks replace. These are never used, because each box
/// has its class's metatable.
int never_called(lua_State* L) {
    luaL_error(L, "this function is not for scripts");
}

bool is_receiver(const Call& call, Class& cls) {
    const Box* const box = box_at(call, 1);
    return box ? box->cls().binding && box->cls().type().is_a(cls.type())
               : cls.is_value() &&
                     lua_type(call.L, 1) == (cls.is_vector() ? LUA_TVECTOR : LUA_TTABLE);
}

Ref locate_receiver(const Call& call, Class& cls) {
    const auto* const box = static_cast<Box*>(lua_touserdata(call.L, 1));
    return box ? locate(call, *box) : read(call, 1, *cls.shape, Use::Argument);
}

} // namespace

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
             " expected)", is_operator || cls.is_vector() ? "" : "; call it with ':', not '.'");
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
    if (cls.binding->range)
        add_range_methods(L, *cls.vm);
    cls.metatable = seal(L, *cls.vm, cls.name.c_str());
    define_operators(L, cls);
}

void register_checked_access(lua_State* L, int tag) {
    lua_registeruserdatadirectaccess(L, tag, on_shared_get, on_shared_set, on_shared_call);
}

void register_object_tag(lua_State* L, State& vm) {
    lua_newtable(L);
    set_functions(
        L, vm,
        {{"__index", never_called}, {"__newindex", never_called}, {"__namecall", never_called}});
    // In older releases the collector overlooks the metatable of a tag.
    lua_ref(L, -1);
    lua_setuserdatametatable(L, vm.object_tag);
    register_checked_access(L, vm.object_tag);
}

void register_shortcuts(lua_State* L, Class& cls) {
    // Without a callback for reading, Luau takes its faster path to the fields below.
    lua_registeruserdatadirectaccess(L, cls.tag, nullptr, on_owned_set, on_owned_call);
    for (const Member& member : cls.members) {
        if (member.shortcut && member.offset == 0)
            lua_registeruserdatadirectfieldget(L, cls.tag, member.key.c_str(),
                                               member.shortcut->get);
    }
}

} // namespace mirrorc::luau::binder
