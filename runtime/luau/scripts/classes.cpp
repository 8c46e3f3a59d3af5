// Implements `Base.extend`, and the class table that it returns.
#include "scripts.h"

namespace mirrorc::luau::binder {

namespace {

/// Returns the class that the running closure belongs to. Its upvalue is the reflected name, so a
/// table from before a reload finds the current class.
const ScriptClass& class_of_closure(const Call& call, Scripts& scripts) {
    const char* const name = lua_tostring(call.L, lua_upvalueindex(1));
    if (scripts.batch)
        fail(call, name, " can be used only once the files that are loading have run");
    const ScriptClass* const cls = scripts.classes.find(find_saved_type(name));
    if (!cls)
        fail(call, name, " is no longer declared");
    return *cls;
}

int new_object(lua_State* L) {
    Scripts& scripts = scripts_of(L);
    const Call call(L, scripts.vm, "new");
    if (lua_gettop(L) != 0)
        fail(call, "it takes no arguments; assign the fields afterwards");
    push_new_object(call, class_of_closure(call, scripts));
    return call.finish(1);
}

int cast_object(lua_State* L) {
    Scripts& scripts = scripts_of(L);
    const Call call(L, scripts.vm, "cast");
    const ScriptClass& cls = class_of_closure(call, scripts);
    lua_settop(L, 1);
    const Box* const box = box_at(call, 1);
    const script::Instance* const instance = box ? own_instance(call, *box) : nullptr;
    if (!instance || &instance->type() != cls.type)
        lua_pushnil(L);
    return 1;
}

int index_class(lua_State* L) {
    lua_settop(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

/// Adds `new` and `cast` through a metatable, because the entries of the table on top are methods.
void add_class_metatable(lua_State* L, const std::string& name) {
    lua_newtable(L);
    lua_newtable(L);
    for (const luaL_Reg& function : {luaL_Reg{"new", new_object}, {"cast", cast_object}}) {
        lua_pushstring(L, name.c_str());
        lua_pushcclosure(L, function.func, function.name, 1);
        lua_rawsetfield(L, -2, function.name);
    }
    lua_pushcclosure(L, index_class, "__index", 1);
    lua_rawsetfield(L, -2, "__index");
    lua_pushboolean(L, false);
    lua_rawsetfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
}

void begin_draft(Scripts& scripts, const Class& base, std::string_view name) {
    scripts.draft = {std::string(name), base.binding->subclass.native};
    scripts.draft.script_name = name;
    for (std::size_t at; (at = scripts.draft.name.find('.')) != std::string::npos;)
        scripts.draft.name.replace(at, 1, "::");
    if (scripts.draft.name != name)
        scripts.draft.aliases = name;
}

} // namespace

int extend_class(lua_State* L) {
    const Member& member = upvalue<Member>(L);
    Scripts& scripts = scripts_of(L);
    std::size_t size = 0;
    const char* const name = luaL_checklstring(L, 1, &size);
    luaL_checktype(L, 2, LUA_TTABLE);
    const Call call(L, scripts.vm, name);
    if (!scripts.batch)
        fail(call, "a class can be declared only while mirrorc::luau::load_scripts runs its file");
    Class& base = class_of(call, *member.cls->shape);
    intern_overrides(L, base);

    lua_settop(L, 3);
    begin_draft(scripts, base, {name, size});
    read_specifiers(call, 3, scripts.draft.specifiers);
    lua_newtable(L);
    add_class_metatable(L, scripts.draft.name);
    lua_newtable(L);
    read_declaration(call, scripts, 2);

    scripts.batch->declared.push_back(std::move(scripts.draft));
    ScriptClass& cls = scripts.batch->classes.emplace_back();
    cls.file = scripts.batch->current;
    cls.base = &base;
    cls.defaults = store(L);
    cls.methods = lua_ref(L, -1);
    lua_newtable(L);
    cls.accepted = store(L);
    return call.finish(1);
}

void check_methods(const Call& call, const ScriptClass& cls,
                   const script::DeclaredClass& declared) {
    lua_State* const L = call.L;
    const Span<const char*> overrides = cls.base->binding->subclass.names;
    const auto check = [&](int key, int value, bool is_method) {
        const char* const name = lua_tostringatom(L, key, nullptr);
        if (!name)
            return true;
        const auto is_it = [&](std::string_view other) { return other == name; };
        const bool overrides_it = is_method && any_in(overrides, is_it);
        if (overrides_it && !lua_isfunction(L, value))
            fail(call, declared.name, ".", name, " is virtual, so it must be a function");
        if (!overrides_it && cls.base->by_name.find(address_bits(name)))
            fail(call, declared.name, ".", name, ": ", cls.base->name,
                 " has a member of this name, which a script cannot override");
        if (any_in(declared.fields, [&](const auto& field) { return is_it(field.name); }))
            fail(call, declared.name, ".", name,
                 " is a field, so its class's table cannot have it");
        return true;
    };
    lua_getref(L, cls.defaults);
    each_entry(call, lua_gettop(L), [&](int key, int value) { return check(key, value, false); });
    lua_getref(L, cls.methods);
    const int methods = lua_gettop(L);
    each_entry(call, methods, [&](int key, int value) { return check(key, value, true); });
    if (has_misspelt_override(call, methods, *cls.base))
        fail(call, declared.name, ": ", call.vm.problem);
    // Only the direct base is checked, since it may implement an inherited pure function without a
    // marker.
    for (const Function& function : cls.base->type().functions) {
        for (const char* const name : overrides) {
            if (function.is(Function::Pure) && function.name == name &&
                lua_rawgetfield(L, methods, name) == LUA_TNIL)
                fail(call, declared.name, " must override ", name, ", which is pure virtual");
            lua_settop(L, methods);
        }
    }
    // The binder's own members, such as `Clone`, would hide a field.
    for (const script::DeclaredField& field : declared.fields) {
        if (any_in(cls.base->members, [&](const Member& it) { return it.key == field.name; }))
            fail(call, declared.name, ".", field.name, ": ", cls.base->name,
                 " has a member of this name");
    }
}

} // namespace mirrorc::luau::binder
