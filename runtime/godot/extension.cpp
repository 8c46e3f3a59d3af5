// The extension, as one source for a build to compile.
#include "internal.h"

#include "api.cpp"
#include "calls.cpp"
#include "classes.cpp"
#include "help.cpp"
#include "hints.cpp"
#include "host.cpp"
#include "instances.cpp"
#include "levels.cpp"
#include "members.cpp"
#include "values.cpp"
