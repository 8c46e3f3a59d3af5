// Creates and destroys a `State` and its temporaries, and names types for messages.
#include "binder.h"

#include <mirrorc/script/walk.h>

#include <cstddef>
#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

constexpr const char* state_key = "mirrorc.state";

void close_state(void* data) {
    State& vm = **static_cast<State**>(data);
    vm.thread = nullptr;
    drop_temporaries(vm, 0);
    vm.spared.clear();
    close_hooks(vm);
    close_callback_log(vm);
    vm.records.for_each([](const Class& cls) {
        if (cls.constructor_cache)
            release_cache(*cls.constructor_cache);
    });
    close_roots(vm);
    close_worlds(vm);
    for (Lambda& lambda : vm.lambdas)
        lambda.function = Value();
    drop_use(vm);
}

/// Finds out how Luau raises errors. The VM may have been built with another `LUA_USE_LONGJMP` than
/// this file.
int probe_unwinding([[maybe_unused]] lua_State* L) {
#if MIRRORC_LUAU_EXCEPTIONS
    State& vm = upvalue<State>(L);
    lua_pushnil(L);
    try {
        lua_error(L);
    } catch (...) {
        vm.unwinds_by_exception = true;
    }
#endif
    return 0;
}

std::string describe_parts(State& vm, const Shape& shape, const char* separator) {
    std::string text;
    for (const Shape* part : shape.parts())
        text.append(text.empty() ? "" : separator).append(part ? name_of(vm, *part) : "nil");
    return text;
}

std::string describe(State& vm, const Shape& shape) {
    const auto element = [&] { return std::string(name_of(vm, *shape.element())); };
    switch (shape.kind()) {
    case Kind::Boolean:
        return "boolean";
    case Kind::F32:
    case Kind::F64:
        return "number";
    case Kind::Enum:
    case Kind::Struct: {
        std::string path(shape.type()->name);
        for (std::size_t at; (at = path.find("::")) != path.npos;)
            path.replace(at, 2, ".");
        return path;
    }
    case Kind::Object:
    case Kind::Pointer:
        return shape.element()->kind() == Kind::Opaque ? "handle" : element();
    case Kind::Vector:
    case Kind::Array:
        return "{" + element() + "}";
    case Kind::Set:
        return "{[" + element() + "]: boolean}";
    case Kind::Map:
        return "{[" + std::string(name_of(vm, *shape.key())) + "]: " + element() + "}";
    case Kind::Optional:
        return element() + "?";
    case Kind::Pair:
        return "{first: " + std::string(name_of(vm, *shape.key())) + ", second: " + element() + "}";
    case Kind::Tuple:
        return "{" + describe_parts(vm, shape, ", ") + "}";
    case Kind::Variant:
        return describe_parts(vm, shape, " | ");
    case Kind::Converted:
        return name_of(vm, *shape.converted());
    case Kind::Opaque:
        if (const Adapter* adapter = adapter_of(vm, shape))
            return adapter->kind == Adapter::Scalar ? name_of(vm, *adapter->value) : adapter->name;
        [[fallthrough]];
    default:
        return std::string(to_string(shape.kind()));
    }
}

Class& class_of_shape(State& vm, const Shape& shape) {
    Class& cls = vm.shapes[&shape];
    if (!cls.vm) {
        cls.vm = &vm;
        cls.shape = &shape;
        cls.name = describe(vm, shape);
        cls.metatable = shape.kind_ == Kind::Event ? vm.event_metatable : vm.container_metatable;
        cls.needs_destructor = !shape.can(Shape::TriviallyCopyable);
        cls.owns_objects = script::owns_objects(shape);
    }
    return cls;
}

} // namespace

State& state_of(lua_State* L) {
    luaL_checkstack(L, LUA_MINSTACK, "mirrorc");
    lua_rawgetfield(L, LUA_REGISTRYINDEX, state_key);
    auto* const* found = static_cast<State**>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    if (found)
        return **found;

    void* const data = lua_newuserdatadtor(L, sizeof(State*), Destructor<close_state>::call);
    State& vm = *(*static_cast<State**>(data) = new State);
    vm.thread = lua_newthread(L);
    store(L);
    vm.scopes = new_table(L, "");
    vm.roots = new_table(L, "");
    vm.parents = new_table(L, "ks");
    vm.wrappers = new_table(L, "vs");
    lua_pushboolean(L, false);
    vm.thrown = store(L);
    vm.outcomes = new_table(L, "k");
    vm.waiting = new_table(L, "");
    open_entrance(L, vm);
    open_operators(L, vm);
    open_containers(L, vm);
    open_events(L, vm);
    open_numbers(L, vm);
    push_closure(L, probe_unwinding, nullptr, &vm);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK)
        lua_pop(L, 1);
    lua_rawsetfield(L, LUA_REGISTRYINDEX, state_key);
    return vm;
}

State::State() : Owner{queue_released} {}

// An active hooked call still needs its site, so the sites are detached only when the last user is
// gone.
State::~State() {
    for (auto& [id, site] : sites)
        site.function->hook->detach(site);
}

void drop_temporaries(State& vm, std::size_t first_temporary) {
    // The count is decremented last, since a destructor may call a script.
    for (; vm.temporary_count > first_temporary; --vm.temporary_count)
        vm.temporaries[vm.temporary_count - 1] = Value();
}

void drop_use(State& vm) {
    if (--vm.users == 0)
        delete &vm;
}

Value& Call::temporary() const {
    if (vm.temporary_count == vm.temporaries.size())
        vm.temporaries.emplace_back();
    return vm.temporaries[vm.temporary_count++];
}

void Call::raise() const {
    lua_rawcheckstack(L, 4);
    if (vm.problem == error_without_text) {
        lua_getref(L, vm.thrown);
        finish(0);
        lua_error(L);
    }
    luaL_where(L, 1);
    lua_pushstring(L, name);
    lua_pushstring(L, *name ? ": " : "");
    lua_pushlstring(L, vm.problem.data(), vm.problem.size());
    finish(0);
    lua_concat(L, 4);
    lua_error(L);
}

void note_exception([[maybe_unused]] State& vm) {
#if MIRRORC_LUAU_EXCEPTIONS
    try {
        throw;
    } catch (const std::exception& exception) {
        vm.problem = exception.what();
    } catch (...) {
        vm.problem = "a C++ exception that is no std::exception";
    }
#endif
}

void push_closure(lua_State* L, lua_CFunction function, const char* name, void* value) {
    lua_pushlightuserdata(L, value);
    lua_pushcclosure(L, function, name, 1);
}

int store(lua_State* L) {
    const int reference = lua_ref(L, -1);
    lua_pop(L, 1);
    return reference;
}

int new_table(lua_State* L, const char* weakness) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushstring(L, weakness);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    return store(L);
}

void define(lua_State* L, std::string_view key) {
    lua_pushlstring(L, key.data(), key.size());
    lua_insert(L, -2);
    lua_setreadonly(L, -3, false);
    lua_rawset(L, -3);
    lua_setreadonly(L, -1, true);
}

void set_functions(lua_State* L, State& vm, std::initializer_list<luaL_Reg> functions) {
    for (const luaL_Reg& function : functions) {
        push_closure(L, function.func, function.name, &vm);
        lua_rawsetfield(L, -2, function.name);
    }
}

void freeze_metatable(lua_State* L, const char* type_name) {
    lua_pushstring(L, type_name);
    lua_setfield(L, -2, "__type");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setreadonly(L, -1, true);
}

int seal(lua_State* L, State& vm, const char* type_name) {
    // Scripts cannot make a light userdata, so this tells boxes from other userdata.
    lua_pushlightuserdata(L, &vm);
    lua_rawseti(L, -2, 1);
    freeze_metatable(L, type_name);
    return store(L);
}

Class* find_record(State& vm, const Shape& shape) {
    return vm.records.find(shape.cpp_id);
}

Class& class_of(const Call& call, const Shape& shape) {
    if (shape.kind_ == Kind::Opaque && adapter_of(call.vm, shape))
        return call.vm.adapted[shape.cpp_id];
    if (shape.kind_ != Kind::Struct)
        return class_of_shape(call.vm, shape);
    Class* const cls = find_record(call.vm, shape);
    if (!cls)
        fail(call, name_of(call.vm, shape), " is not open in this VM");
    if (!cls->is_built())
        build_class(call.L, *cls);
    return *cls;
}

const char* name_of(State& vm, const Shape& shape) {
    return class_of_shape(vm, shape).name.c_str();
}

const char* name_at(const Call& call, int index) {
    const Box* const box = box_at(call, index);
    return box ? box->cls().name.c_str() : luaL_typename(call.L, index);
}

} // namespace mirrorc::luau::binder
