// The markers that mirrorc looks for. It reads their arguments from the source text.
#pragma once

#include <mirrorc/generated_body.h>

// A compiler gets this through the generated header, unless a pack has replaced the runtime.
#if defined(REFLECTION_PARSER)
#include <mirrorc/tracked.h>
#endif

#define REFLECT(...)
#define PROPERTY(...)
#define FUNCTION(...)
#define SCRIPT_EXPORT(...)
#define GENERATED_BODY(...) MIRRORC_GENERATED_BODY()
