//! The types of the table that scripts hook functions through.

use mirrorc_emit::{Writer, put};
use mirrorc_lower::luau::LuauSurface;

/// A union of thousands of ids would not help in an editor, and would be checked at every use.
const MOST_LISTED_IDS: usize = 200;

/// The callbacks are `any`, because the checker accepts no function with annotated parameters for
/// `(...any) -> ...any`.
const DECLARATIONS: &str = "export type mirrorc_Hook = {
    --- Resumes the hook, starting with the next call.
    read Enable: (self: mirrorc_Hook) -> (),
    --- Pauses the hook at once, even during a call.
    read Disable: (self: mirrorc_Hook) -> (),
    --- Removes the hook at once. Dropping this handle does not remove it.
    read Remove: (self: mirrorc_Hook) -> (),
    read IsEnabled: (self: mirrorc_Hook) -> boolean,
}
export type mirrorc_HookCallbacks = {
    --- Gets the object and the arguments. It may return new arguments, or `mirrorc.skip(result)`.
    --- A `ScriptValue` struct is a read-only copy unless it is passed by pointer, so return a new one.
    read before: any,
    --- Gets the object, the result unless it is `void`, and the arguments. It may return a new result,
    --- followed by the arguments with new values for the out-parameters.
    read after: any,
    --- A higher priority runs its `before` earlier and its `after` later. The default is 0, and ties
    --- go by the order in which the hooks were added.
    read priority: number?,
}";

/// The members of the global `mirrorc`.
pub const FUNCTIONS: &str = "\
--- Adds a hook with `before`, `after` or both, starting with the next call. The checker knows the ids
--- if there are at most 200, but you must annotate the callbacks' parameters yourself.
read hook: (id: mirrorc_HookId, callbacks: mirrorc_HookCallbacks) -> mirrorc_Hook,
--- Return this from `before` to skip the body and the remaining `before` callbacks. Every `after` still
--- runs. Pass the function's result, or nothing if it is `void`.
read skip: (...any) -> ...any,
--- Returns the sorted ids of all hookable functions.
read hookable: () -> { mirrorc_HookId },";

/// Declares the types for hooks, and returns whether any function can be hooked.
pub fn declare(out: &mut Writer, surface: &LuauSurface) -> bool {
    let callables = surface.classes.iter().flat_map(|class| surface.callables(class));
    let ids: Vec<_> = callables.filter_map(|callable| callable.hook.as_ref()).collect();
    if ids.is_empty() {
        return false;
    }
    out.gap();
    if ids.len() > MOST_LISTED_IDS {
        out.line("export type mirrorc_HookId = string");
    } else {
        out.line("export type mirrorc_HookId =");
        out.indented(|out| ids.iter().for_each(|id| put!(out, "| \"{id}\"")));
    }
    out.line(DECLARATIONS);
    true
}
