// The .NET host, as one source for a build to compile.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "scripts.cpp"
// This comes last, since it includes <windows.h>.
#include "hostfxr.cpp"

#include <mirrorc/detail/restore_macros.h>
