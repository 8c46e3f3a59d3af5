// JSON, apart from the archives because it alone needs a library: nlohmann/json.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "archive/json.cpp"

#include <mirrorc/detail/restore_macros.h>
