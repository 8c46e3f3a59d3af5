// The extension, as one source for a build to compile.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "internal.h"

#include "api.cpp"
#include "calls.cpp"
#include "classes.cpp"
#include "help.cpp"
#include "hints.cpp"
#include "hooks.cpp"
#include "host.cpp"
#include "instances.cpp"
#include "interface.cpp"
#include "levels.cpp"
#include "members.cpp"
#include "natives.cpp"
#include "overrides.cpp"
#include "values.cpp"

#include <mirrorc/detail/restore_macros.h>
