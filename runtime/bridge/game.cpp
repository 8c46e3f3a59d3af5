// The game's side of the bridge, as one source for a build to compile.
#include "internal.h"

#include "calls.cpp"
#include "decode.cpp"
#include "encode.cpp"
#include "engine.cpp"
#include "live.cpp"
#include "pointers.cpp"
#include "state.cpp"
#include "table.cpp"
