// The world of `Entities.h` on EnTT, and a binding of it by hand, with tags and atoms. That one
// gives scripts the address of a component, which dangles once the pool changes.
#include "Entities.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <lua.h>
#include <lualib.h>
#include <mirrorc/entt.h>
#include <new>
#include <string_view>

namespace {

struct Level {
    Level() {
        world.add_component<FBody>();
        world.add_component<FArmour>();
        for (int count = 0; count < 10'000; ++count) {
            const entt::entity entity = registry.create();
            registry.emplace<FBody>(entity);
            registry.emplace<FArmour>(entity);
        }
    }

    entt::registry registry;
    mirrorc::EnttWorld world{registry};
} level;

enum Tag { World = 1, Body, Armour, Vec };
enum Atom { Get, Each, Position, Strength, X };
constexpr std::string_view atoms[] = {"Get", "Each", "Position", "Strength", "X"};

template <class T>
T& target_of(void* userdata) {
    return **static_cast<T**>(userdata);
}

int push_address(lua_State* L, void* address, Tag tag) {
    if (address)
        ::new (lua_newuserdatataggedwithmetatable(L, sizeof address, tag)) void*(address);
    else
        lua_pushnil(L);
    return 1;
}

using View = decltype(level.registry.view<FBody, FArmour>().each());

struct Loop {
    View::iterator next;
    View::iterator end;
};

int next_row(lua_State* L) {
    Loop& loop = *static_cast<Loop*>(lua_touserdata(L, lua_upvalueindex(1)));
    if (loop.next == loop.end)
        return 0;
    const auto [entity, body, armour] = *loop.next++;
    lua_pushunsigned(L, entt::to_integral(entity));
    return 1 + push_address(L, &body, Body) + push_address(L, &armour, Armour);
}

int call_world(lua_State* L, void* world, int atom, uint16_t*, int) {
    entt::registry& registry = target_of<entt::registry>(world);
    if (atom == Get) {
        const auto entity = entt::entity(luaL_checkunsigned(L, 2));
        return luaL_checkinteger(L, 3) == Body
                   ? push_address(L, registry.try_get<FBody>(entity), Body)
                   : push_address(L, registry.try_get<FArmour>(entity), Armour);
    }
    if (atom != Each)
        luaL_error(L, "no such method");
    View view = registry.view<FBody, FArmour>().each();
    ::new (lua_newuserdata(L, sizeof(Loop))) Loop{view.begin(), view.end()};
    lua_pushcclosure(L, next_row, "next", 1);
    return 1;
}

void get_position(lua_State* L, void* body, int atom, uint16_t*, int) {
    if (atom != Position)
        luaL_error(L, "no such property");
    push_address(L, &target_of<FBody>(body).Position, Vec);
}

template <class T, float T::* Field>
void get_number(void* object, void* result) {
    lua_userdatadirectfield_setnumber(result, target_of<T>(object).*Field);
}

template <class T, float T::* Field, Atom Name>
void set_number(lua_State* L, void* object, int atom, uint16_t*, int) {
    if (atom != Name)
        luaL_error(L, "no such property");
    target_of<T>(object).*Field = float(luaL_checknumber(L, 3));
}

/// Interpreted code reaches the callbacks directly, but Luau wants the metamethods to exist.
int unused(lua_State* L) {
    luaL_error(L, "only direct access is bound");
}

} // namespace

mirrorc::World& GetWorld() {
    return level.world;
}

extern "C" void open_entities_by_hand(lua_State* L) {
    lua_callbacks(L)->useratom = [](lua_State*, const char* text, size_t size) {
        const auto* found = std::find(atoms, std::end(atoms), std::string_view(text, size));
        return int16_t(found == std::end(atoms) ? -1 : found - atoms);
    };
    for (const Tag tag : {World, Body, Armour, Vec}) {
        const luaL_Reg metamethods[] = {
            {"__index", unused}, {"__newindex", unused}, {"__namecall", unused}, {}};
        lua_newtable(L);
        luaL_register(L, nullptr, metamethods);
        lua_setuserdatametatable(L, tag);
    }
    lua_registeruserdatadirectaccess(L, World, nullptr, nullptr, call_world);
    lua_registeruserdatadirectaccess(L, Body, get_position, nullptr, nullptr);
    lua_registeruserdatadirectaccess(L, Armour, nullptr,
                                     set_number<FArmour, &FArmour::Strength, Strength>, nullptr);
    lua_registeruserdatadirectaccess(L, Vec, nullptr, set_number<FVec, &FVec::X, X>, nullptr);
    lua_registeruserdatadirectfieldget(L, Armour, "Strength",
                                       get_number<FArmour, &FArmour::Strength>);
    lua_registeruserdatadirectfieldget(L, Vec, "X", get_number<FVec, &FVec::X>);

    const luaL_Reg functions[] = {
        {"GetWorld", [](lua_State* L) { return push_address(L, &level.registry, World); }}, {}};
    luaL_register(L, "Level", functions);
    lua_pop(L, 1);
    lua_pushinteger(L, Body);
    lua_setglobal(L, "FBody");
    lua_pushinteger(L, Armour);
    lua_setglobal(L, "FArmour");
}
