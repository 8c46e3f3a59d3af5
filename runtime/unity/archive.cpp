// One translation unit, because it builds in a fraction of the time that its parts would take.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "archive/hooks.cpp"
#include "archive/layout.cpp"
#include "archive/load.cpp"
#include "archive/load_containers.cpp"
#include "archive/load_pointers.cpp"
#include "archive/load_scalars.cpp"
#include "archive/node.cpp"
#include "archive/patch.cpp"
#include "archive/report.cpp"
#include "archive/save.cpp"
#include "archive/stream.cpp"

#include <mirrorc/detail/restore_macros.h>
