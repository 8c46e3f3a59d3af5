// The game's side of the bridge, as one source for a build to compile.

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
