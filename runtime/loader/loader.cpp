// The loader, as one source file. The CMake target `mirrorc::loader` compiles it.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "internal.h"

#if defined(_WIN32)
#include "windows.cpp"
#else
#include "posix.cpp"
#endif

#include "crash.cpp"
#include "description.cpp"
#include "host.cpp"
#include "library.cpp"
#include "objects.cpp"
#include "reload.cpp"

#include <mirrorc/detail/restore_macros.h>
