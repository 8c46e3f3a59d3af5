// The markers that mirrorc looks for. It reads their arguments from the source text.
#pragma once

#include <mirrorc/generated_body.h>
#include <mirrorc/tracked.h>

#define REFLECT(...)
#define PROPERTY(...)
#define FUNCTION(...)
#define SCRIPT_EXPORT(...)
#define GENERATED_BODY(...) MIRRORC_GENERATED_BODY()
