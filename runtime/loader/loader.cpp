// The loader, as one source for a build to compile.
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
