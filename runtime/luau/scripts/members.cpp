// The fields, the state and the methods that a script's class adds to its native base.
#include "scripts.h"

#include <algorithm>

namespace mirrorc::luau::binder {

namespace {

/// One use of a member of the object at index 1.
struct Access {
    const Box* box = nullptr;
    script::Instance* instance = nullptr;
    const char* key = nullptr;
    /// Whether the key is at index 2 too.
    bool is_key_on_stack = false;
    /// This is null unless the key is a field.
    const Property* field = nullptr;

    /// Returns the class, or null if another VM or language has declared it.
    const ScriptClass* own_class(const State& vm) const {
        const Scripts* const scripts = declarer_of(vm, instance->type());
        return scripts ? scripts->classes.find(&instance->type()) : nullptr;
    }

    /// Returns whether this is the object's own `self`, which may use hidden and read-only fields.
    bool is_self(const State& vm) const {
        return declarer_of(vm, instance->type()) && instance->peer &&
               static_cast<const Peer*>(instance->peer)->self == box;
    }

    Ref place() const {
        return Ref(static_cast<char*>(instance->fields()) + field->offset, *field->shape);
    }
};

bool is_read_only(const State& vm, const Access& access) {
    if (access.box->is(Box::Constant))
        return true;
    const Property& field = *access.field;
    const bool is_marked =
        has_specifier(field, "ScriptReadOnly") ||
        (field.is(Property::ReadOnly) && !has_specifier(field, "ScriptWritable"));
    return is_marked && !access.is_self(vm);
}

template <class... Parts>
[[noreturn]] void fail_at(const Call& call, const Access& access, const Parts&... parts) {
    fail(call, access.instance->type().name, ".", access.key, ": ", parts...);
}

/// Describes an access to the object at index 1. Its `instance` is null unless that is of a
/// script's class.
MIRRORC_INLINE Access find_access(const Call& call, Class& cls, std::string_view key) {
    const Box* const box = key.data() && cls.binding->subclass.native ? box_at(call, 1) : nullptr;
    if (!box || !box->cls().binding || !box->cls().type().real_)
        return {};
    const void* const object = find_value(*box);
    if (!object && !locate(call, *box))
        call.raise();
    const detail::Real whole = box->cls().type().real_(object);
    if (!whole.type || !whole.type->is(Type::Scripted))
        return {};
    Access access{box, &script::instance_at(whole), key.data()};
    const Property* const field = script::fields_of(*whole.type).find(key);
    const auto hides = [](const Specifier& it) {
        return it.name == "ScriptHidden" || it.name == "NoLua";
    };
    if (field && any_in(field->specifiers, hides) && !access.is_self(call.vm))
        fail_at(call, access, "it is hidden from scripts");
    access.field = field;
    return access;
}

/// Does the same for the key at index 2.
Access find_keyed_access(const Call& call, Class& cls) {
    std::size_t size = 0;
    const char* const key = lua_tolstringatom(call.L, 2, &size, nullptr);
    Access access = find_access(call, cls, {key, key ? size : 0});
    access.is_key_on_stack = true;
    return access;
}

/// Pushes a read-only copy of a field that another language has declared.
void push_foreign_field(const Call& call, const Access& access) {
    Value& copy = call.temporary();
    must(call, [&] {
        const Calling calling(call.vm, nullptr, access.box);
        return store_result(copy, access.field->get(access.instance->object()));
    });
    push(call, copy.ref().moved(), frozen_copy);
}

void push_field(const Call& call, const Access& access) {
    if (access.field->is(Property::Indirect))
        return push_foreign_field(call, access);
    const Shape& shape = *access.field->shape;
    if (shape.kind_ == Kind::F64)
        return push_plain<double>(call.L, access.place().data());
    if (is_number(shape.kind_))
        return push_plain_number(call.L, call.vm, shape.kind_, shape, access.place().data());
    if (shape.kind_ == Kind::String)
        return push(call, access.place());

    // Reading a field again returns the same userdata, and so makes no garbage.
    const Ref value = is_read_only(call.vm, access) ? access.place().as_const() : access.place();
    const WrapperKey key(access.box, address_bits(value.data()),
                         address_bits(&shape) + value.is_const());
    const Box* const known = key.push_box(call);
    if (known && known->addressing() == Addressing::Fixed &&
        as_view(*known)->parent == access.box && known->cls().shape->cpp_id == shape.cpp_id &&
        known->is(Box::Constant) == value.is_const() && find_value(*known) == value.data())
        return;
    lua_pop(call.L, 1);
    push(call, value, {1, Addressing::Fixed});
    if (Box* const view = box_at(call, -1); view && view->addressing() == Addressing::Fixed) {
        static_cast<View*>(view)->is_script_field = true;
        key.insert(call, lua_gettop(call.L));
    }
}

void assign_field(Call& call, const Access& access) {
    if (is_read_only(call.vm, access))
        fail_at(call, access, "it is read-only");
    const Property& field = *access.field;
    const Shape& shape = *field.shape;
    const bool is_direct = !field.is(Property::Indirect);
    if (is_direct && is_number(shape.kind_) &&
        take_number(call.L, 3, shape.kind_, shape, access.place().data()))
        return;

    lock_weak(call, *access.box);
    call.is_reentrant = has_specifier(field, "ScriptReentrant");
    if (is_direct && !may_change(call, access.place(), Edit::Replace))
        fail_at(call, access, call.vm.problem);
    const Stored stored = read_stored(call, 3, shape, Use::Stored);
    if (!stored.value)
        fail_at(call, access, "bad value (expected ", name_of(call.vm, shape),
                "): ", call.vm.problem);
    if (is_direct)
        prepare_to_destroy(call, access.place());
    must(call, [&] {
        const Calling calling(call.vm, nullptr, access.box);
        return field.set(access.instance->object(), stored.value);
    });
    keep_passed(call, 3, shape, stored.container_marks, {1, &shape});
}

/// Pushes the table of the object's state, after adding any defaults that it lacks.
void push_state(const Call& call, const Access& access, const ScriptClass& cls) {
    lua_State* const L = call.L;
    lua_rawcheckstack(L, 8);
    Peer& peer = peer_of(*access.instance);
    if (peer.state == LUA_NOREF) {
        lua_newtable(L);
        peer.state = new_reference(call, -1);
    } else {
        lua_getref(L, peer.state);
    }
    if (MIRRORC_LIKELY(peer.version == cls.version))
        return;
    const int state = lua_gettop(L);
    lua_getref(L, cls.defaults);
    each_entry(call, state + 1, [&](int key, int value) {
        lua_pushvalue(L, key);
        if (lua_rawget(L, state) == LUA_TNIL) {
            lua_pushvalue(L, key);
            lua_pushvalue(L, value);
            copy_state(call);
            lua_rawset(L, state);
        }
        return true;
    });
    lua_settop(L, state);
    peer.version = cls.version;
}

/// Pushes the entry for the key from the table with this reference, and returns whether it is not
/// nil.
bool push_entry(lua_State* L, int reference, const char* key) {
    lua_getref(L, reference);
    const int type = lua_rawgetfield(L, -1, key);
    lua_remove(L, -2);
    return type != LUA_TNIL;
}

/// Pushes a value of the object's state or of its class's table, or nil.
bool push_scripts_own(const Call& call, const Access& access, const ScriptClass& cls) {
    push_state(call, access, cls);
    if (access.is_key_on_stack)
        lua_pushvalue(call.L, 2);
    else
        lua_pushstring(call.L, access.key);
    const int type = lua_rawget(call.L, -2);
    lua_remove(call.L, -2);
    if (type != LUA_TNIL)
        return true;
    lua_pop(call.L, 1);
    return push_entry(call.L, cls.methods, access.key);
}

/// One edit turns a short name into too many other words, so there only the case may differ.
bool is_misspelling(std::string_view key, std::string_view name) {
    const auto is_same = [](char left, char right) {
        return lower_case(left) == lower_case(right);
    };
    return name.size() > 4 ? script::resembles(key, name)
                           : std::equal(key.begin(), key.end(), name.begin(), name.end(), is_same);
}

/// Any undeclared name can store state, but a misspelt field is an error.
void check_undeclared(const Call& call, const Access& access, const ScriptClass& cls) {
    lua_State* const L = call.L;
    const int top = lua_gettop(L);
    if (!push_entry(L, cls.accepted, access.key) && !push_entry(L, cls.defaults, access.key)) {
        const auto check = [&](std::string_view name) {
            if (is_misspelling(access.key, name))
                fail(call, "'", access.key, "' is not a member of ", cls.type->name,
                     "; did you mean '", name, "'? If not, declare it with mirrorc.state");
        };
        for (const Property& field : script::fields_of(*cls.type))
            check(field.name);
        for (const Member& member : cls.base->members)
            check(member.key);
        lua_getref(L, cls.accepted);
        lua_pushboolean(L, true);
        lua_rawsetfield(L, -2, access.key);
    }
    lua_settop(L, top);
}

/// If a class has `operator[]`, that receives the names which match nothing else.
bool has_subscript(const Class& cls) {
    const auto found = cls.operators.find("[]");
    return found != cls.operators.end() && !found->second.overloads.empty();
}

} // namespace

bool get_script_member(lua_State* L, Class& cls) {
    const Call call(L, *cls.vm, "");
    const Access access = find_keyed_access(call, cls);
    if (access.field) {
        push_field(call, access);
        return call.finish(1) != 0;
    }
    const ScriptClass* const own = access.instance ? access.own_class(call.vm) : nullptr;
    if (!own || push_scripts_own(call, access, *own))
        return own != nullptr;
    if (has_subscript(cls)) {
        lua_pop(L, 1);
        return false;
    }
    check_undeclared(call, access, *own);
    return true;
}

bool set_script_member(lua_State* L, Class& cls) {
    Call call(L, *cls.vm, "");
    const Access access = find_keyed_access(call, cls);
    if (access.field) {
        assign_field(call, access);
        return call.finish(1) != 0;
    }
    const ScriptClass* const own = access.instance ? access.own_class(call.vm) : nullptr;
    if (!own)
        return false;
    push_state(call, access, *own);
    const int state = lua_gettop(L);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, state) == LUA_TNIL) {
        if (has_subscript(cls)) {
            lua_settop(L, state - 1);
            return false;
        }
        check_undeclared(call, access, *own);
    }
    if (access.box->is(Box::Constant))
        fail_at(call, access, "the object is read-only");
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, state);
    lua_settop(L, state - 1);
    return true;
}

int call_script_method(lua_State* L, Class& cls) {
    const Call call(L, *cls.vm, "");
    const char* const name = lua_namecallatom(L, nullptr);
    const Access access = find_access(call, cls, name ? name : std::string_view());
    if (!access.instance)
        no_such_member(L, cls, name);
    const ScriptClass* const own = access.own_class(call.vm);
    if (!own || access.field || !push_scripts_own(call, access, *own))
        fail(call, "'", name, "' is not a method of ", access.instance->type().name);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

} // namespace mirrorc::luau::binder
