// The table `mirrorc`, through which scripts add hooks, and the handles that they get.
#include "binder.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <thread>

namespace mirrorc::luau {

namespace binder {

namespace {

constexpr const char* handle_type = "mirrorc.Hook";

template <class Visit>
void each_hookable(State& vm, const Visit& visit) {
    vm.records.for_each([&](const Class& cls) {
        for (const Method& method : cls.binding->methods) {
            if (method.hook_id && cls.type().functions.begin()[method.index].hook)
                visit(cls.type(), method);
        }
    });
}

/// Returns the function's name in an id, such as `Jump` for `Game.CPlayer:Jump/1`.
std::string_view function_in_id(std::string_view id) {
    id = id.substr(0, id.rfind('/'));
    return id.substr(id.find_last_of(".:") + 1);
}

/// Returns the site with this id, or null. Most functions are never hooked, so sites are made on
/// demand.
HookSite* site_of(const Call& call, const char* id) {
    State& vm = call.vm;
    if (const auto known = vm.sites.find(id); known != vm.sites.end())
        return &known->second;
    HookSite* site = nullptr;
    std::string namesake;
    each_hookable(vm, [&](const Type& owner, const Method& method) {
        if (std::strcmp(method.hook_id, id) == 0) {
            site = &vm.sites[id];
            site->intercept = intercept;
            site->vm = &vm;
            site->method = &method;
            site->owner = &owner;
            site->function = &owner.functions.begin()[method.index];
        } else if (function_in_id(method.hook_id) == function_in_id(id) &&
                   (namesake.empty() || method.hook_id < namesake)) {
            namesake = method.hook_id;
        }
    });
    if (!site) {
        refuse(call, "no hookable function has the id '", id, "'",
               namesake.empty() ? "" : "; did you mean '" + namesake + "'?");
        return nullptr;
    }
    Class* const cls = find_record(vm, *site->owner);
    site->exact_class = site->owner->real_ || cls->is_value() ? nullptr : cls;
    site->takes_objects = any_in(site->function->parameters, [](const Parameter& it) {
        return it.shape->kind_ == Kind::Struct || it.shape->kind_ == Kind::Object;
    });
    if (vm.hook_thread == std::thread::id())
        vm.hook_thread = std::this_thread::get_id();
    site->thread = vm.hook_thread;
    site->function->hook->attach(*site);
    return site;
}

/// Enables or disables a hook. Returns false if the function's callers cannot be diverted.
bool set_enabled(const Call& call, Hook& hook, bool on) {
    HookSite& site = *hook.site;
    hook.enabled = on;
    const auto is_enabled = [&](std::uint64_t it) { return call.vm.hooks[it].enabled; };
    const bool wanted = any_in(site.hooks, is_enabled);
    bool done = false;
    if (attempt(&call.vm, [&] { done = site.function->hook->activate(site, wanted); }) && !done)
        refuse(call, "calls of ", site.method->hook_id,
               " cannot be diverted: its module's `Host::install` is missing, or has refused");
    hook.enabled = on && done;
    return done;
}

void remove_hook(const Call& call, std::uint64_t serial) {
    Hook& hook = call.vm.hooks[serial];
    set_enabled(call, hook, false);
    hook.site->hooks.remove(serial);
    lua_unref(call.L, hook.before.reference);
    lua_unref(call.L, hook.after.reference);
    call.vm.hooks.erase(serial);
}

/// Returns the serial number of the handle at index 1, or zero once its hook is removed.
std::uint64_t serial_of(const Call& call) {
    const auto serial = *static_cast<std::uint64_t*>(luaL_checkudata(call.L, 1, handle_type));
    return call.vm.hooks.find(serial) ? serial : 0;
}

int hook_enable(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Enable");
    const std::uint64_t serial = serial_of(call);
    if (serial == 0)
        fail(call, "the hook has been removed");
    if (!set_enabled(call, call.vm.hooks[serial], true))
        call.raise();
    return 0;
}

int hook_disable(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Disable");
    if (const std::uint64_t serial = serial_of(call))
        set_enabled(call, call.vm.hooks[serial], false);
    return 0;
}

int hook_remove(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Remove");
    if (const std::uint64_t serial = serial_of(call))
        remove_hook(call, serial);
    return 0;
}

int hook_is_enabled(lua_State* L) {
    const Call call(L, upvalue<State>(L), "IsEnabled");
    const std::uint64_t serial = serial_of(call);
    lua_pushboolean(L, serial != 0 && call.vm.hooks[serial].enabled);
    return 1;
}

void check_callbacks(const Call& call) {
    lua_State* const L = call.L;
    if (lua_gettop(L) != 2 || lua_type(L, 1) != LUA_TSTRING || !lua_istable(L, 2))
        fail(call, "it takes an id, and a table with `before`, `after` and `priority`");
    bool has_function = false;
    for (int at = 0; (at = lua_rawiter(L, 2, at)) >= 0; lua_pop(L, 2)) {
        const std::string_view key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "?";
        const bool is_callback = key == "before" || key == "after";
        if (!is_callback && key != "priority")
            fail(call, "'", key, "' is none of `before`, `after` and `priority`");
        if (is_callback && !lua_isfunction(L, -1))
            fail(call, "`", key, "` must be a function, not a ", name_at(call, lua_gettop(L)));
        if (!is_callback && (lua_type(L, -1) != LUA_TNUMBER || std::isnan(lua_tonumber(L, -1))))
            fail(call, "`priority` must be a number");
        has_function = has_function || is_callback;
    }
    if (!has_function)
        fail(call, "a hook needs `before` or `after`");
}

void read_callee(const Call& call, const char* key, const HookSite& site, HookCallback& callee) {
    if (lua_rawgetfield(call.L, 2, key) != LUA_TNIL) {
        callee.reference = new_reference(call, -1);
        const auto label = [&](const char* text) {
            return call.vm.labels.insert(text).first->c_str();
        };
        callee.place = label(push_place(call.L, -1));
        callee.title = label(lua_pushfstring(call.L, "%s %s", key, site.method->hook_id));
        lua_pop(call.L, 2);
    }
    lua_pop(call.L, 1);
}

int add_hook(lua_State* L) {
    const Call call(L, upvalue<State>(L), "mirrorc.hook");
    State& vm = call.vm;
    check_callbacks(call);
    HookSite* const site = site_of(call, lua_tostring(L, 1));
    if (!site)
        call.raise();
    class_of(call, *site->owner);
    if (site->function->parameters.size() > most_parameters)
        fail(call, "the function has more than ", most_parameters, " parameters");
    lua_rawgetfield(L, 2, "priority");
    const double priority = lua_tonumber(L, -1);
    const std::uint64_t serial = ++vm.hooks_added;
    *static_cast<std::uint64_t*>(lua_newuserdata(L, sizeof serial)) = serial;
    luaL_getmetatable(L, handle_type);
    lua_setmetatable(L, -2);

    Hook& hook = vm.hooks[serial];
    hook.site = site;
    hook.priority = priority;
    read_callee(call, "before", *site, hook.before);
    read_callee(call, "after", *site, hook.after);
    std::size_t position = 0;
    while (position < site->hooks.size() && vm.hooks[site->hooks[position]].priority >= priority)
        ++position;
    site->hooks.insert(position, serial);
    if (!set_enabled(call, hook, true)) {
        remove_hook(call, serial);
        call.raise();
    }
    return 1;
}

int skip(lua_State* L) {
    lua_pushlightuserdata(L, &upvalue<State>(L).sites);
    lua_insert(L, 1);
    return lua_gettop(L);
}

int list_hookable(lua_State* L) {
    const Call call(L, upvalue<State>(L), "mirrorc.hookable");
    using Ids = Buffer<std::string_view>;
    Ids& ids = *static_cast<Ids*>(make(call, *tables::shape<Ids, form::Opaque>).data());
    each_hookable(call.vm, [&](const Type&, const Method& it) { ids.push_back(it.hook_id); });
    std::sort(ids.begin(), ids.end());
    lua_createtable(L, int(ids.size()), 0);
    for (std::size_t at = 0; at < ids.size(); ++at) {
        lua_pushlstring(L, ids[at].data(), ids[at].size());
        lua_rawseti(L, -2, int(at) + 1);
    }
    return call.finish(1);
}

} // namespace

bool is_skip(const Call& call, int index) {
    return lua_tolightuserdata(call.L, index) == &call.vm.sites;
}

void open_hooks(lua_State* L, State& vm) {
    if (!luaL_newmetatable(L, handle_type))
        return lua_pop(L, 1);
    lua_newtable(L);
    set_functions(L, vm,
                  {{"Enable", hook_enable},
                   {"Disable", hook_disable},
                   {"Remove", hook_remove},
                   {"IsEnabled", hook_is_enabled}});
    lua_setreadonly(L, -1, true);
    lua_setfield(L, -2, "__index");
    freeze_metatable(L, handle_type);
    lua_pop(L, 1);

    lua_setreadonly(L, -1, false);
    set_functions(L, vm, {{"hook", add_hook}, {"skip", skip}, {"hookable", list_hookable}});
    lua_setreadonly(L, -1, true);
}

void close_hooks(State& vm) {
    vm.hooks.clear();
    for (auto& [id, site] : vm.sites) {
        site.hooks.clear();
        site.function->hook->activate(site, false);
    }
}

} // namespace binder

void move_hooks_to_this_thread(lua_State* L) {
    binder::State& vm = binder::state_of(L);
    vm.hook_thread = std::this_thread::get_id();
    for (auto& [id, site] : vm.sites)
        site.thread = vm.hook_thread;
}

} // namespace mirrorc::luau
