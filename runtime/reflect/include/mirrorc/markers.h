// The markers that mirrorc looks for. It reads their arguments from the source text.
#pragma once

#include <mirrorc/generated_body.h>

// A compiler gets this through the generated header, unless a pack has replaced the runtime.
#if defined(REFLECTION_PARSER)
#include <mirrorc/tracked.h>
#endif

/// Marks the struct, class, enum or alias that follows for reflection. Its arguments are
/// specifiers.
#define REFLECT(...)
/// Marks the data member that follows, in a reflected class. Its arguments are specifiers.
#define PROPERTY(...)
/// Marks the method or constructor that follows, in a reflected class. Its arguments are
/// specifiers.
#define FUNCTION(...)
/// Marks the free function or variable that follows for use by scripts.
#define SCRIPT_EXPORT(...)
/// Goes inside a reflected class, where it declares the generated members, such as `StaticStruct`.
#define GENERATED_BODY(...) MIRRORC_GENERATED_BODY()
