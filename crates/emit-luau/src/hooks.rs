//! The types of the table that scripts hook functions through.

use mirrorc_emit::{Writer, put};
use mirrorc_lower::luau::LuauSurface;

/// A union of thousands would be of no help to an editor, and checked at every use.
const MOST_LISTED_IDS: usize = 200;

/// The checker accepts no function with annotated parameters for `(...any) -> ...any`.
const DECLARATIONS: &str = "export type mirrorc_Hook = {
    read Enable: (self: mirrorc_Hook) -> (),
    read Disable: (self: mirrorc_Hook) -> (),
    read Remove: (self: mirrorc_Hook) -> (),
    read IsEnabled: (self: mirrorc_Hook) -> boolean,
}
export type mirrorc_HookCallbacks = {
    --- Gets the object and the arguments. It may return new arguments, or `mirrorc.skip(result)`.
    read before: any,
    --- Gets the object, the result and the arguments. It may return a new result.
    read after: any,
    --- A higher one runs its `before` earlier, and its `after` later. The default is 0.
    read priority: number?,
}";

/// The members of the global `mirrorc`.
pub const FUNCTIONS: &str = "\
read hook: (id: mirrorc_HookId, callbacks: mirrorc_HookCallbacks) -> mirrorc_Hook,
--- What `before` returns so that the function does not run.
read skip: (...any) -> ...any,
--- The id of each function that can be hooked.
read hookable: () -> { mirrorc_HookId },";

/// Gives whether any function can be hooked.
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
