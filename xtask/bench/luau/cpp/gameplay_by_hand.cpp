// `Gameplay.h` bound by hand, with tags and atoms. It copies members and containers out, and does
// not notice when an object is gone.
#include "Gameplay.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <lua.h>
#include <lualib.h>
#include <new>
#include <string_view>

namespace {

enum Tag { Vec = 1, Actor, World };

enum Atom { Position, Name, Actors, Scores, Dot, Get, Set, IsNamed, GetPlayer, Repeat, Ponder };
constexpr std::string_view atoms[] = {"Position",  "Name",        "Actors",      "Scores",
                                      "Dot",       "GetPosition", "SetPosition", "IsNamed",
                                      "GetPlayer", "Repeat",      "Ponder"};

/// An actor is either borrowed or stored in its userdata.
struct ActorBox {
    FActor* actor;
    bool is_owned;
    alignas(FActor) char storage[sizeof(FActor)];
};

FVec& vec_at(lua_State* L, int index) {
    return *static_cast<FVec*>(luaL_checkudatatagged(L, index, Vec));
}

FActor& actor_at(lua_State* L, int index) {
    return *static_cast<ActorBox*>(luaL_checkudatatagged(L, index, Actor))->actor;
}

FWorld& world_at(lua_State* L, int index) {
    return *static_cast<FWorld*>(luaL_checkudatatagged(L, index, World));
}

float float_at(lua_State* L, int index) {
    return float(luaL_checknumber(L, index));
}

int push(lua_State* L, const FVec& vec) {
    ::new (lua_newuserdatataggedwithmetatable(L, sizeof vec, Vec)) FVec(vec);
    return 1;
}

int push(lua_State* L, FActor* actor) {
    void* const data = lua_newuserdatataggedwithmetatable(L, offsetof(ActorBox, storage), Actor);
    static_cast<ActorBox*>(data)->actor = actor;
    static_cast<ActorBox*>(data)->is_owned = false;
    return 1;
}

int new_vec(lua_State* L) {
    return push(L, FVec(float_at(L, 1), float_at(L, 2), float_at(L, 3)));
}

int new_actor(lua_State* L) {
    void* const data = lua_newuserdatataggedwithmetatable(L, sizeof(ActorBox), Actor);
    ActorBox& box = *static_cast<ActorBox*>(data);
    box.actor = ::new (box.storage) FActor();
    box.is_owned = true;
    return 1;
}

int new_world(lua_State* L) {
    ::new (lua_newuserdatataggedwithmetatable(L, sizeof(FWorld), World)) FWorld();
    return 1;
}

int add(lua_State* L) {
    return push(L, vec_at(L, 1) + vec_at(L, 2));
}

/// Calls the function that is below its arguments on the stack. `seconds` is the last argument.
float finish_call(lua_State* L, int earlier, float seconds) {
    lua_pushnumber(L, seconds);
    if (lua_pcall(L, earlier + 1, 1, 0) != LUA_OK)
        lua_error(L);
    const float result = float_at(L, -1);
    lua_pop(L, 1);
    return result;
}

struct ScriptBrain : FBrain {
    float Think(float Seconds) override {
        lua_getfield(L, 3, "Think");
        lua_pushvalue(L, 3);
        return finish_call(L, 1, Seconds);
    }

    lua_State* L;
};

int get(lua_State* L) {
    int atom = -1;
    lua_tostringatom(L, 2, &atom);
    switch (atom) {
    case Position:
        return push(L, actor_at(L, 1).Position);
    case Name: {
        const std::string& name = actor_at(L, 1).Name;
        lua_pushlstring(L, name.data(), name.size());
        return 1;
    }
    case Actors: {
        std::vector<FActor>& actors = world_at(L, 1).Actors;
        lua_createtable(L, int(actors.size()), 0);
        for (size_t at = 0; at < actors.size(); ++at) {
            push(L, &actors[at]);
            lua_rawseti(L, -2, int(at) + 1);
        }
        return 1;
    }
    case Scores: {
        const std::vector<int>& scores = world_at(L, 1).Scores;
        lua_createtable(L, int(scores.size()), 0);
        for (size_t at = 0; at < scores.size(); ++at) {
            lua_pushinteger(L, scores[at]);
            lua_rawseti(L, -2, int(at) + 1);
        }
        return 1;
    }
    }
    luaL_error(L, "no such property");
}

void set(lua_State* L, void*, int atom, uint16_t*, int) {
    if (atom != Position)
        luaL_error(L, "no such property");
    actor_at(L, 1).Position = vec_at(L, 3);
}

int call(lua_State* L, void*, int atom, uint16_t*, int) {
    switch (atom) {
    case Dot:
        lua_pushnumber(L, vec_at(L, 1).Dot(vec_at(L, 2)));
        return 1;
    case Get:
        return push(L, actor_at(L, 1).GetPosition());
    case Set:
        actor_at(L, 1).SetPosition(vec_at(L, 2));
        return 0;
    case IsNamed: {
        size_t size = 0;
        const char* const text = luaL_checklstring(L, 2, &size);
        const bool matches = actor_at(L, 1).IsNamed(std::string(text, size));
        lua_pushboolean(L, matches);
        return 1;
    }
    case GetPlayer:
        return push(L, world_at(L, 1).GetPlayer());
    case Repeat: {
        const auto step = [L](float seconds) {
            lua_pushvalue(L, 3);
            return finish_call(L, 0, seconds);
        };
        lua_pushnumber(L, world_at(L, 1).Repeat(luaL_checkinteger(L, 2), step));
        return 1;
    }
    case Ponder: {
        ScriptBrain brain;
        brain.L = L;
        lua_pushnumber(L, world_at(L, 1).Ponder(luaL_checkinteger(L, 2), brain));
        return 1;
    }
    }
    luaL_error(L, "no such method");
}

/// Interpreted code reaches `set` and `call` directly, but Luau wants the metamethods to exist.
int unused(lua_State* L) {
    luaL_error(L, "only direct access is bound");
}

void open_class(lua_State* L, const char* name, Tag tag, lua_CFunction construct) {
    const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", unused}, {"__namecall", unused}, {"__add", add}, {}};
    lua_newtable(L);
    luaL_register(L, nullptr, metamethods);
    lua_setuserdatametatable(L, tag);
    lua_registeruserdatadirectaccess(L, tag, nullptr, set, call);
    const luaL_Reg functions[] = {{"new", construct}, {}};
    luaL_register(L, name, functions);
    lua_pop(L, 1);
}

template <float FVec::* Field>
void get_coordinate(void* vec, void* result) {
    lua_userdatadirectfield_setnumber(result, static_cast<FVec*>(vec)->*Field);
}

} // namespace

extern "C" void open_gameplay_by_hand(lua_State* L) {
    lua_callbacks(L)->useratom = [](lua_State*, const char* text, size_t size) {
        const auto* found = std::find(atoms, std::end(atoms), std::string_view(text, size));
        return int16_t(found == std::end(atoms) ? -1 : found - atoms);
    };
    open_class(L, "FVec", Vec, new_vec);
    open_class(L, "FActor", Actor, new_actor);
    open_class(L, "FWorld", World, new_world);
    lua_registeruserdatadirectfieldget(L, Vec, "X", get_coordinate<&FVec::X>);
    lua_registeruserdatadirectfieldget(L, Vec, "Y", get_coordinate<&FVec::Y>);
    lua_registeruserdatadirectfieldget(L, Vec, "Z", get_coordinate<&FVec::Z>);
    lua_registeruserdatadirectfieldget(L, Actor, "Health", [](void* box, void* result) {
        lua_userdatadirectfield_setnumber(result, static_cast<ActorBox*>(box)->actor->Health);
    });
    lua_setuserdatadtor(L, Actor, [](lua_State*, void* data) {
        if (const ActorBox& box = *static_cast<ActorBox*>(data); box.is_owned)
            box.actor->~FActor();
    });
    lua_setuserdatadtor(L, World,
                        [](lua_State*, void* world) { static_cast<FWorld*>(world)->~FWorld(); });
}
