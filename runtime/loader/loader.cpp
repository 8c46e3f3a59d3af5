// The loader, as one source for a build to compile.
#include "internal.h"

#if defined(_WIN32)
#include "windows.inl"
#else
#include "posix.inl"
#endif

#include "crash.inl"
#include "description.inl"
#include "host.inl"
#include "library.inl"
#include "objects.inl"
#include "reload.inl"
