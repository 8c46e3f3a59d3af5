// The extension, as one source for a build to compile.
#include "internal.h"

#include "api.inl"
#include "calls.inl"
#include "classes.inl"
#include "help.inl"
#include "hints.inl"
#include "host.inl"
#include "instances.inl"
#include "levels.inl"
#include "members.inl"
#include "values.inl"
