// Opens a module: checks that all of it fits into the VM, and then builds its frozen tables.
#include "binder.h"

#include <mirrorc/script/walk.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <string>
#include <string_view>

namespace mirrorc::luau {

namespace binder {

namespace {

/// The registry table in which Luau's `require` finds the modules that a host has registered.
constexpr const char* registered_modules = "_REGISTEREDMODULES";

using Modules = Span<Span<Shard>>;

bool is_static(const Method& method) {
    return method.kind == Method::Static || method.kind == Method::Constructor ||
           method.kind == Method::RawStatic;
}

bool is_accessor(const Method& method) {
    return method.kind == Method::Getter || method.kind == Method::ConstantGetter ||
           method.kind == Method::Setter;
}

bool is_record(const Binding& binding) {
    return binding.type && binding.type()->kind_ == Kind::Struct;
}

std::string_view root_of(std::string_view path) {
    return path.substr(0, path.find('.'));
}

/// Visits the bindings that the VM lacks.
template <class Visit>
void each_new(State& vm, Modules modules, const Visit& visit) {
    for (const Span<Shard> shards : modules) {
        for (const Shard shard : shards) {
            for (const Binding* binding : shard()) {
                if (!vm.opened.find(binding))
                    visit(*binding);
            }
        }
    }
}

bool has_hooks(const Binding& binding) {
    const auto is_hookable = [](const Method& it) { return it.hook_id != nullptr; };
    return any_in(binding.methods, is_hookable);
}

/// Returns whether any name would mean two things. If so, it sets the problem.
bool find_clash(const Call& call, Modules modules) {
    std::set<std::string> tables;
    std::set<std::string> functions;
    std::set<std::string> variables;
    Lookup<bool> records;
    std::string clash;
    const auto add_tables = [&](const Binding& binding) {
        const std::string path = std::string(binding.path) + ".";
        for (std::size_t end = 0; (end = path.find('.', end + 1)) != path.npos;)
            tables.insert(path.substr(0, end));
    };
    call.vm.opened.for_each([&](const Binding* opened) { add_tables(*opened); });
    for (const auto& function : call.vm.statics)
        functions.insert(function.first);
    for (const auto& variable : call.vm.variables)
        variables.insert(variable.first);
    each_new(call.vm, modules, [&](const Binding& binding) {
        add_tables(binding);
        // Another module may bring the same template instance.
        const bool is_new_record = is_record(binding) && !find_record(call.vm, *binding.type()) &&
                                   records.insert(binding.type()->cpp_id, true);
        if (is_record(binding) && !is_new_record)
            return;
        const std::string prefix = std::string(binding.path) + ".";
        std::set<std::string> members;
        for (const Field& field : binding.fields)
            members.insert(prefix + field.name);
        for (const Method& method : binding.methods) {
            if (method.kind == Method::AbsentStatic)
                continue;
            if (!is_accessor(method))
                (is_static(method) ? functions : members).insert(prefix + method.name);
            else if (method.kind != Method::Setter &&
                     !variables.insert(prefix + method.name).second)
                clash = prefix + method.name;
        }
        if (!is_new_record)
            return;
        for (const Extension& extension : extensions_of(call.vm, *binding.type())) {
            if (!(extension.is_static ? functions : members).insert(prefix + extension.name).second)
                clash = prefix + extension.name;
        }
    });
    for (const std::string& function : functions)
        clash = tables.count(function) != 0 ? function : clash;
    for (const std::string& variable : variables)
        clash = tables.count(variable) + functions.count(variable) != 0 ? variable : clash;
    refuse(call, "'", clash, "' would mean two things");
    return !clash.empty();
}

void check_global(const Call& call, std::string_view name) {
    lua_State* const L = call.L;
    lua_getref(L, call.vm.scopes);
    lua_pushlstring(L, name.data(), name.size());
    lua_rawget(L, -2);
    lua_pushlstring(L, name.data(), name.size());
    lua_rawget(L, LUA_GLOBALSINDEX);
    const bool taken = !lua_isnil(L, -1) && !lua_rawequal(L, -1, -2);
    lua_pop(L, 3);
    if (taken)
        fail(call, "the global '", name, "' is taken");
    if (lua_getreadonly(L, LUA_GLOBALSINDEX))
        fail(call, "the globals are frozen; open modules before luaL_sandbox");
}

/// Makes the table on top a global, and the result of `require("@name")`.
void publish(lua_State* L, std::string_view name) {
    lua_pushlstring(L, name.data(), name.size());
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_GLOBALSINDEX);
    luaL_findtable(L, LUA_REGISTRYINDEX, registered_modules, 1);
    luaL_Strbuf alias;
    luaL_buffinit(L, &alias);
    luaL_addchar(&alias, '@');
    for (const char letter : name)
        luaL_addchar(&alias, lower_case(letter));
    luaL_pushresult(&alias);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/// Returns the function of this name in the scope on top, and adds it if it is new.
Member& function_in(lua_State* L, State& vm, const Binding& binding, const char* key,
                    lua_CFunction entry = call_static) {
    Member& member = vm.statics[std::string(binding.path) + "." + key];
    if (!member.vm) {
        member.vm = &vm;
        member.cls = is_record(binding) ? find_record(vm, *binding.type()) : nullptr;
        member.name = std::string(binding.path) + "." + key;
        member.is_static = true;
        push_closure(L, entry, member.name.c_str(), &member);
        define(L, key);
    }
    return member;
}

/// Adds a method that scripts call as `FVector.Length(value)`.
void add_method_of_vector(Member& member, const Method& method, const Type* type) {
    member.is_static = false;
    add_overload(member, method, type, 0);
}

void construct_default(void* type, void* const*, std::size_t, void* result) {
    static_cast<const Type*>(type)->manage_(detail::Operation::Construct, result, nullptr);
}

lua_CFunction constructor_of(Class& cls) {
    const auto [shortcut, constructor_cache] = cls.binding->constructor;
    const bool suits =
        !cls.is_value() && cls.shape->can(Shape::NothrowConstructible) && follows_its_box(cls);
    if (!constructor_cache || !suits || !claim_cache(*constructor_cache))
        return call_static;
    cls.constructor_cache = constructor_cache;
    constructor_cache->box = Box(cls, Addressing::Owned, Box::Near);
    constructor_cache->box.set(Box::NeedsEnding, cls.needs_destructor);
    constructor_cache->size = sizeof(Box) + cls.shape->size();
    constructor_cache->manage = cls.shape->manage_;
    constructor_cache->users = cls.needs_destructor ? &cls.vm->users : nullptr;
    return shortcut;
}

void add_class_functions(lua_State* L, Class& cls) {
    State& vm = *cls.vm;
    const Binding& binding = *cls.binding;
    const auto is_factory = [](const Method& it) {
        return is_static(it) && it.kind != Method::Constructor && std::strcmp(it.name, "new") == 0;
    };
    if (cls.shape->can(Shape::DefaultConstructible) && cls.shape->can(Shape::Destructible) &&
        !any_in(binding.methods, is_factory)) {
        cls.default_constructor = {construct_default, {}, 0, cls.shape};
        Member& member = function_in(L, vm, binding, "new", constructor_of(cls));
        member.overloads.push_back({&cls.default_constructor, "", &cls.type()});
        member.entries.clear();
        if (cls.constructor_cache)
            cls.constructor_cache->member = &member;
    }
    for (const Extension& extension : extensions_of(vm, *cls.shape)) {
        if (!extension.is_static)
            continue;
        Member& member = function_in(L, vm, binding, extension.name.c_str());
        member.by_hand = extension.function;
        add_lambdas(member, extension, {});
    }
}

void add_scope(const Call& call, const Binding& binding) {
    lua_State* const L = call.L;
    const Type* const type = binding.type ? binding.type() : nullptr;
    Class* const cls = is_record(binding) ? find_record(call.vm, *type) : nullptr;
    // Another module may have brought the same template instance.
    if (cls && cls->binding != &binding)
        return;
    for (const Maker& maker : binding.makers)
        call.vm.makers.insert(maker.cpp_id, &maker);
    for (const Adapter& adapter : binding.adapters)
        add_adapter(L, call.vm, adapter);
    if (!type && binding.methods[0].kind == Method::FreeOperator) {
        call.vm.free_operators.push_back(&binding.methods[0]);
        return;
    }
    Scope& scope = push_scope(L, call.vm, binding.path);
    if (cls) {
        scope.cls = cls;
        add_class_functions(L, *cls);
    } else if (type) {
        for (const Enumerator& enumerator : type->enumerators) {
            if (enumerator.has("ScriptHidden"))
                continue;
            const bool is_negative = is_signed(type->plain_kind_) && enumerator.value < 0;
            push_integer(call, {std::uint64_t(enumerator.value), is_negative});
            define(L, enumerator.name);
        }
    }
    for (const Method& method : binding.methods) {
        for (const char* key : {method.name, method.alias}) {
            if (key && is_static(method))
                add_overload(function_in(L, call.vm, binding, key), method, type);
            else if (key && method.kind == Method::Member && binding.vector_size != 0)
                add_method_of_vector(function_in(L, call.vm, binding, key), method, type);
            else if (key && is_accessor(method))
                add_accessor(L, call.vm, scope, binding, key, method);
            else if (key && method.kind == Method::AbsentStatic)
                scope.hidden.emplace_back(key);
        }
    }
    if (cls && binding.subclass.create) {
        function_in(L, call.vm, binding, "base", push_base);
        function_in(L, call.vm, binding, "release", release_implementation);
        // If the class has its own static `extend`, that keeps the name.
        const auto is_extend = [](const Method& it) {
            return is_static(it) && std::strcmp(it.name, "extend") == 0;
        };
        if (binding.subclass.native && !any_in(binding.methods, is_extend))
            function_in(L, call.vm, binding, "extend", extend_class);
    }
    lua_pop(L, 1);
    push_scope(L, call.vm, root_of(binding.path));
    publish(L, root_of(binding.path));
    lua_pop(L, 1);
}

void add_record(State& vm, const Binding& binding) {
    if (!is_record(binding) || find_record(vm, *binding.type()))
        return;
    Class& cls = vm.records[binding.type()->cpp_id];
    cls.vm = &vm;
    cls.shape = binding.type();
    cls.binding = &binding;
    cls.name = binding.path;
    cls.tag = binding.is_value ? 0 : -1;
    cls.needs_destructor = !cls.shape->can(Shape::TriviallyCopyable);
    cls.owns_objects = script::owns_objects(*cls.shape);
    if (cls.shape->cpp_id == cpp_id<World>)
        vm.world_class = &cls;
}

} // namespace

} // namespace binder

void open(lua_State* L, Span<Span<Shard>> modules) {
    using namespace binder;
    const Call call(L, state_of(L), "mirrorc_open_luau");
    State& vm = call.vm;
    bool needs_hooks = false;
    bool needs_declarations = false;
    each_new(vm, modules, [&](const Binding& it) {
        check_global(call, root_of(it.path));
        needs_hooks = needs_hooks || has_hooks(it);
        needs_declarations = needs_declarations || it.subclass.native;
    });
    if (needs_hooks || needs_declarations)
        check_global(call, hooks_global);
    if (find_clash(call, modules))
        call.raise();

    // Luau calls the shortcuts only for names that have an atom, though any will do.
    if (!lua_callbacks(L)->useratom)
        lua_callbacks(L)->useratom = AnyAtom::call;
    each_new(vm, modules, [&](const Binding& it) { add_record(vm, it); });
    each_new(vm, modules, [&](const Binding& it) {
        add_scope(call, it);
        vm.opened.insert(&it, &it);
    });
    vm.records.for_each([&](Class& cls) {
        if (cls.is_built() && cls.free_operators != vm.free_operators.size())
            define_operators(L, cls);
    });
    if (needs_hooks || needs_declarations) {
        push_scope(L, vm, hooks_global);
        if (needs_hooks)
            open_hooks(L, vm);
        if (needs_declarations)
            open_declarations(L, vm);
        publish(L, hooks_global);
        lua_pop(L, 1);
    }
}

} // namespace mirrorc::luau
