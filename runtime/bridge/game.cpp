// The runtime of a game library, as one source file. CMake's `mirrorc_reflect(Game BRIDGE)`
// compiles it.
//
// To build without CMake, set `emit = ["bridge"]`. Compile `sdk/loader/loader.cpp` into the engine,
// and build the game library with this one command:
//
//     c++ -std=c++17 -shared -fPIC -Isrc -Iintermediates/Reflection/Game -Isdk/include
//         -o libGame.so src/*.cpp intermediates/Reflection/Game/*.gen.cpp
//         intermediates/Bridge/Game/*.gen.cpp sdk/src/runtime.cpp sdk/src/archive.cpp
//         sdk/bridge/game.cpp -Wl,--version-script=sdk/bridge/exports.map
//
// GCC needs the version script. Without it, old versions of the library never unload, and they
// share variables with the new ones.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "internal.h"

#include "calls.cpp"
#include "decode.cpp"
#include "encode.cpp"
#include "engine.cpp"
#include "events.cpp"
#include "gd/calls.cpp"
#include "gd/forms.cpp"
#include "gd/variant.cpp"
#include "live.cpp"
#include "pointers.cpp"
#include "state.cpp"
#include "table.cpp"
#include "unmarked.cpp"

#include <mirrorc/detail/restore_macros.h>
