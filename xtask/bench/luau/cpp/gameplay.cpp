// Times the operations of `gameplay.luau` on the generated binding and on a peer, in turn.
#include "Bench.luau.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <lua.h>
#include <luacode.h>
#include <lualib.h>

namespace {

constexpr int count = 10'000;
constexpr int rounds = 100;
/// The script lists these first. The rest are loops, calls from C++ and a worst case.
constexpr int single_operations = 10;

void call(lua_State* L, int arguments, int results) {
    if (lua_pcall(L, arguments, results, 0) != LUA_OK) {
        std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
        std::exit(1);
    }
}

/// Returns a VM with the list of operations on top of its stack.
lua_State* start(const char* source, size_t size, void (*open)(lua_State*)) {
    lua_State* L = luaL_newstate();
    luaL_openlibs(L);
    open(L);
    luaL_sandbox(L);
    char* code = luau_compile(source, size, nullptr, &size);
    luau_load(L, "=gameplay", code, size, 0);
    std::free(code);
    call(L, 0, 1);
    return L;
}

/// Pushes the name or the function of an operation.
void push_part(lua_State* L, int operation, int part) {
    lua_rawgeti(L, -1, operation);
    lua_rawgeti(L, -1, part);
    lua_remove(L, -2);
}

double nanoseconds(lua_State* L, int operation) {
    push_part(L, operation, 2);
    lua_pushinteger(L, count);
    const double start = lua_clock();
    call(L, 1, 0);
    return (lua_clock() - start) * 1e9 / count;
}

} // namespace

extern "C" void print_gameplay_costs(const char* source, size_t size, const char* peer,
                                     void (*open_peer)(lua_State*)) {
    lua_State* const ours = start(source, size, mirrorc_open_luau_Bench);
    lua_State* const theirs = start(source, size, open_peer);
    std::printf("\n| Gameplay, interpreted | mirrorc, ns | %s, ns | %s / mirrorc |\n", peer, peer);
    std::printf("|---|---|---|---|\n");

    const int operations = lua_objlen(ours, -1);
    double product = 1;
    for (int operation = 1; operation <= operations; ++operation) {
        double our_least = HUGE_VAL;
        double their_least = HUGE_VAL;
        for (int round = 0; round < rounds; ++round) {
            our_least = std::min(our_least, nanoseconds(ours, operation));
            their_least = std::min(their_least, nanoseconds(theirs, operation));
        }
        push_part(ours, operation, 1);
        std::printf("| %s | %.1f | %.1f | %.2f |\n", lua_tostring(ours, -1), our_least, their_least,
                    their_least / our_least);
        lua_pop(ours, 1);
        product *= their_least / our_least;
        if (operation == single_operations || operation == operations)
            std::printf("| geometric mean of these %d | | | %.2f |\n", operation,
                        std::pow(product, 1.0 / operation));
    }
    std::fflush(stdout);
    lua_close(ours);
    lua_close(theirs);
}
