// The C++ objects that forward to scripts' tables, where C++ takes a `Scriptable` class.
//
// Unless a smart pointer owns it, such an object lives as long as its table, and the table lives as
// long as C++ keeps the object.
#include "binder.h"

#include <new>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

WrapperKey table_key(const Anchor& anchor) {
    return {&anchor, address_bits(anchor.identity), 0};
}

/// Pushes the class's table of implementations, and its entry for the table at `index`.
Box* push_known_implementation(const Call& call, int index, Class& cls) {
    lua_State* const L = call.L;
    lua_rawcheckstack(L, 12);
    if (cls.implementations == LUA_NOREF)
        cls.implementations = new_table(L, "k");
    lua_getref(L, cls.implementations);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    auto* const box = static_cast<Box*>(lua_touserdata(L, -1));
    return box && box->addressing() == Addressing::Owned ? box : nullptr;
}

} // namespace

void intern_overrides(lua_State* L, Class& cls) {
    const Span<const char*> names = cls.binding->subclass.names;
    for (; cls.interned_overrides < names.size(); ++cls.interned_overrides) {
        lua_pushstring(L, names[cls.interned_overrides]);
        store(L);
    }
}

Anchor& make_implementation(const Call& call, int index, Class& cls) {
    const Subclass& subclass = cls.binding->subclass;
    intern_overrides(call.L, cls);
    const void* const table = lua_topointer(call.L, index);
    Anchor* anchor = nullptr;
    const auto create = [&] {
        anchor = new Anchor(call.vm, table);
        anchor->object = Ref(subclass.create(*anchor), *cls.shape);
    };
    if (!attempt(&call.vm, create)) {
        delete anchor;
        call.raise();
    }
    return *anchor;
}

bool push_implementation(const Call& call, int index, Class& cls) {
    lua_State* const L = call.L;
    if (push_known_implementation(call, index, cls)) {
        lua_remove(L, -2);
        return true;
    }
    lua_pop(L, 1);
    if (has_misspelt_override(call, index, cls)) {
        lua_pop(L, 1);
        return false;
    }
    Box& box = push_storage(L, class_of(call, *tables::shape<Implementation, form::Opaque>), false);
    Implementation& made = *::new (box.address()) Implementation();
    adopt(box);
    made.subclass = &cls.binding->subclass;
    made.anchor = &make_implementation(call, index, cls);
    table_key(*made.anchor).insert(call, index);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
    lua_remove(L, -2);
    return true;
}

int push_anchored(lua_State* L, const Anchor& anchor) {
    if (anchor.reference != LUA_NOREF)
        return lua_getref(L, anchor.reference);
    table_key(anchor).push(L, anchor.vm);
    return lua_type(L, -1);
}

int push_base(lua_State* L) {
    const Member& member = upvalue<Member>(L);
    const Call call(L, *member.vm, member.name.c_str());
    if (const Box* const box = box_at(call, 1); box && own_instance(call, *box)) {
        push_new_view(call, box->cls(), locate(call, *box), {1, Addressing::Offset}).is_base = true;
        return 1;
    }
    const void* const table = lua_istable(L, 1) ? lua_topointer(L, 1) : nullptr;
    for (const Request* request = call.vm.running; table && request; request = request->outer) {
        if (request->table != table)
            continue;
        if (request->is_self_destroyed)
            fail(call, "the object of this table no longer exists");
        const Ref object = request->self;
        Class& cls = class_of(call, object.shape());
        push_loan(call, cls, object);
        const Place place{lua_gettop(L), Addressing::Fixed};
        push_new_view(call, cls, object, place).is_base = true;
        return 1;
    }
    fail(call, "C++ is not calling a function of this table");
}

int release_implementation(lua_State* L) {
    Class& cls = *upvalue<Member>(L).cls;
    const Call call(L, *cls.vm, upvalue<Member>(L).name.c_str());
    luaL_checktype(L, 1, LUA_TTABLE);
    if (call.vm.is_called_back())
        fail(call, "C++ is calling this script, and may be using the object");
    if (Box* const box = push_known_implementation(call, 1, cls)) {
        script::review({}, key_of_owned(*box));
        dispose_of(call, lua_gettop(L), *box);
    }
    return 0;
}

} // namespace mirrorc::luau::binder

mirrorc::luau::Link::~Link() {
    // A smart pointer may destroy the object without the binder's knowledge.
    if (anchor_)
        script::end_range(anchor_->object.data(), anchor_->object.shape().size());
    detach();
}

void mirrorc::luau::Link::detach() {
    instance_ = nullptr;
    if (!anchor_)
        return;
    for (binder::Request* request = anchor_->vm.running; request; request = request->outer)
        request->is_self_destroyed =
            request->is_self_destroyed || request->self.data() == anchor_->object.data();
    delete std::exchange(anchor_, nullptr);
}
