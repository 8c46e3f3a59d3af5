// The objects that stand for scripts' tables, where C++ takes a `Scriptable` class.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// As far as Luau follows `__index`, which may lead in a circle.
constexpr int longest_chain = 100;

/// An edit adds, drops or changes a letter, or swaps two neighbours. Case is free.
bool is_within(std::string_view a, std::string_view b, int edits) {
    const auto alike = [&](std::size_t in_a, std::size_t in_b) {
        return in_a < a.size() && in_b < b.size() && lower_case(a[in_a]) == lower_case(b[in_b]);
    };
    for (; alike(0, 0); b.remove_prefix(1))
        a.remove_prefix(1);
    if (a.empty() || b.empty())
        return a.size() + b.size() <= std::size_t(edits);
    const auto goes_on = [&](std::size_t in_a, std::size_t in_b) {
        return is_within(a.substr(in_a), b.substr(in_b), edits - 1);
    };
    return edits > 0 && (goes_on(1, 0) || goes_on(0, 1) || goes_on(1, 1) ||
                         (alike(0, 1) && alike(1, 0) && goes_on(2, 2)));
}

/// Two edits turn a short name into too many other words.
bool resembles(std::string_view key, std::string_view name) {
    return is_within(key, name, name.size() > 5 ? 2 : 1) ||
           (key.substr(0, name.size()) == name && key.substr(name.size()) == "ToLua");
}

/// Whether one of the tables from `first` to `last` on the stack has this key.
bool is_defined(lua_State* L, int first, int last, const char* name) {
    bool found = false;
    for (; first <= last && !found; ++first, lua_pop(L, 1))
        found = lua_rawgetfield(L, first, name) != LUA_TNIL;
    return found;
}

/// Looks at the table on top. Those from `first` up to it are asked before it.
bool find_slip(const Call& call, int first, Span<const char*> names) {
    lua_State* const L = call.L;
    const int table = lua_gettop(L);
    for (int at = 0; (at = lua_rawiter(L, table, at)) >= 0; lua_pop(L, 2)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1))
            continue;
        const std::string_view key = lua_tostring(L, -2);
        if (key.substr(0, 2) == "__" || std::find(names.begin(), names.end(), key) != names.end())
            continue;
        for (const char* const name : names) {
            // Beside the real override, it is a helper.
            if (resembles(key, name) && !is_defined(L, first, table, name)) {
                refuse(call, "'", key, "' overrides nothing; did you mean '", name,
                       "'? If it is a helper, rename it");
                return true;
            }
        }
    }
    return false;
}

/// Pushes the table that the one on top inherits from, if it does.
bool push_inherited(lua_State* L) {
    if (!lua_getmetatable(L, -1))
        return false;
    lua_rawgetfield(L, -1, "__index");
    lua_remove(L, -2);
    return lua_istable(L, -1);
}

/// Whether the table has or inherits a function that looks like a misspelt override, and says
/// which.
bool has_slip(const Call& call, int index, Span<const char*> names) {
    lua_State* const L = call.L;
    const int top = lua_gettop(L);
    lua_pushvalue(L, index);
    bool found = false;
    do {
        lua_rawcheckstack(L, 8);
        found = find_slip(call, top + 1, names);
    } while (!found && lua_gettop(L) - top < longest_chain && push_inherited(L));
    lua_settop(L, top);
    return found;
}

} // namespace

Ref implementation_of(const Call& call, int index, Class& cls, bool for_caller) {
    const std::pair<const void*, Class*> key(lua_topointer(call.L, index), &cls);
    if (!for_caller && call.vm.implementations.count(key) != 0)
        return Ref(call.vm.implementations[key], *cls.shape);
    if (has_slip(call, index, cls.binding->subclass.names))
        return {};
    const int reference = keep(call, index);
    void* object = nullptr;
    guarded(call, [&] {
        const std::shared_ptr<Anchor> anchor = anchor_of(call.vm, reference, nullptr);
        object = cls.binding->subclass.create(Link(anchor));
        anchor->object = Ref(object, *cls.shape);
        if (!for_caller)
            call.vm.implementations[key] = object;
    });
    return Ref(object, *cls.shape);
}

int push_base(lua_State* L) {
    const Member& member = upvalue<Member>(L);
    const Call call(L, *member.vm, member.name.c_str());
    for (const Request* request = call.vm.running; request; request = request->outer) {
        lua_settop(L, 1);
        lua_getref(L, request->table ? request->table->reference : LUA_REFNIL);
        if (!request->table || !lua_rawequal(L, 1, 2))
            continue;
        lua_getref(L, call.vm.interned);
        lua_rawgetp(L, -1, request->loan);
        const Ref object = request->table->object;
        push_view(call, class_of(call, object.shape()), object, {lua_gettop(L), Reach::Fixed});
        static_cast<View*>(lua_touserdata(L, -1))->is_base = true;
        return 1;
    }
    fail(call, "C++ is not calling a function of this table");
}

int release_implementation(lua_State* L) {
    Class& cls = *upvalue<Member>(L).cls;
    const Call call(L, *cls.vm, upvalue<Member>(L).name.c_str());
    luaL_checktype(L, 1, LUA_TTABLE);
    if (call.vm.running)
        fail(call, "C++ is calling this script, and may be using the object");
    const std::pair<const void*, Class*> key(lua_topointer(L, 1), &cls);
    if (call.vm.implementations.count(key) == 0)
        return 0;
    void* const object = call.vm.implementations[key];
    let_go(call, Ref(object, *cls.shape));
    forget(call, object, cls.type());
    call.vm.implementations.erase(key);
    cls.binding->subclass.destroy(object);
    return 0;
}

} // namespace mirrorc::luau::binder
