// The game's side of the bridge, as one source for a build to compile.
#include "internal.h"

#include "calls.inl"
#include "decode.inl"
#include "encode.inl"
#include "engine.inl"
#include "live.inl"
#include "pointers.inl"
#include "state.inl"
#include "table.inl"
