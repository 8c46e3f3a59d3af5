// The fixed part of the C ABI, as one source so that its headers are compiled once.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "capi/api.cpp"
#include "capi/base_values.cpp"
#include "capi/callbacks.cpp"
#include "capi/containers.cpp"
#include "capi/edits.cpp"
#include "capi/entities.cpp"
#include "capi/entity_loops.cpp"
#include "capi/errors.cpp"
#include "capi/keeping.cpp"
#include "capi/lending.cpp"
#include "capi/manifest.cpp"
#include "capi/objects.cpp"
#include "capi/properties.cpp"
#include "capi/script_classes.cpp"
#include "capi/values.cpp"

#include <mirrorc/detail/restore_macros.h>
