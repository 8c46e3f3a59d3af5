// The inspector, as one source for a build to compile.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "conditions.cpp"
#include "containers.cpp"
#include "entities.cpp"
#include "grid.cpp"
#include "hints.cpp"
#include "members.cpp"
#include "pickers.cpp"
#include "widgets.cpp"

#include <mirrorc/detail/restore_macros.h>
