// The Luau binder. Compile it with the same Luau headers and macros as your VM.
//
// Luau may unwind by `longjmp`, so no object with a destructor is ever on the C++ stack while a
// Luau error can be raised. Temporaries and messages are stored in the VM's `State` instead, and
// code that may throw runs inside `guarded`, which never calls Luau.
//
// All the data about a VM is stored in that VM, so each library of a program may have its own copy
// of the binder.
//
// The sources use these terms:
//
// - A box is a userdata that the binder has made. It owns its value, borrows it from C++, or is a
//   view, which finds its value through a parent box.
// - A loan is a borrowed box that expires when the current call from C++ returns.
// - A keeper is a C++ object that may have stored a raw pointer to a script's object. That object
//   is then kept, and is rooted so that the collector does not free it.
// - The problem is `State::problem`, the reason for the last failure. `refuse` sets it, and
//   `Call::raise` raises it as a Luau error.
// - The general path converts any value through a temporary. Shortcuts and plans are fast paths,
//   which fall back to it.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "adapters.cpp"
#include "arguments.cpp"
#include "borrowed.cpp"
#include "boxes.cpp"
#include "callback_log.cpp"
#include "callbacks.cpp"
#include "calls.cpp"
#include "classes.cpp"
#include "components.cpp"
#include "constructor_caches.cpp"
#include "containers.cpp"
#include "conventions.cpp"
#include "edits.cpp"
#include "elements.cpp"
#include "events.cpp"
#include "hook_calls.cpp"
#include "hook_results.cpp"
#include "hooks.cpp"
#include "host.cpp"
#include "implementations.cpp"
#include "in_use.cpp"
#include "invoke.cpp"
#include "keeps.cpp"
#include "known_worlds.cpp"
#include "lambdas.cpp"
#include "marks.cpp"
#include "members.cpp"
#include "moves.cpp"
#include "numbers.cpp"
#include "open.cpp"
#include "operators.cpp"
#include "overloads.cpp"
#include "overrides.cpp"
#include "planned_calls.cpp"
#include "plans.cpp"
#include "pointers.cpp"
#include "properties.cpp"
#include "protect.cpp"
#include "push.cpp"
#include "ranges.cpp"
#include "read.cpp"
#include "reentry.cpp"
#include "referred.cpp"
#include "roots.cpp"
#include "scopes.cpp"
#include "scripts/classes.cpp"
#include "scripts/declarations.cpp"
#include "scripts/files.cpp"
#include "scripts/members.cpp"
#include "scripts/objects.cpp"
#include "scripts/reload.cpp"
#include "scripts/run.cpp"
#include "state.cpp"
#include "tags.cpp"
#include "tasks.cpp"
#include "variants.cpp"
#include "views.cpp"
#include "world_loops.cpp"
#include "worlds.cpp"

#include <mirrorc/detail/restore_macros.h>
