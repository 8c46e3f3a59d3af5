//! The flags that Lumina's headers need in order to parse, but that its build tool does not pass.

use crate::draft::ModuleDraft;
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};

/// The header that declares `int32` and the like. A project that can include it uses the engine.
const PLATFORM_HEADER: &str = "Platform/GenericPlatform.h";

/// The engine's workspace defines these, or its headers define them unless `REFLECTION_PARSER` is
/// set.
const DEFINITIONS: [&str; 13] = [
    "WITH_EDITOR=1",
    "FORCEINLINE=inline",
    "FORCENOINLINE=",
    "NODISCARD=",
    "LE_CONSTEVAL=consteval",
    "ALIGN(n)=alignas(n)",
    "DLL_EXPORT=",
    "DLL_IMPORT=",
    "NOMINMAX",
    "EASTL_USER_DEFINED_ALLOCATOR=1",
    "IMGUI_DEFINE_MATH_OPERATORS",
    "JPH_OBJECT_LAYER_BITS=32",
    "LUMINA_PLATFORM_CPU_X86_64",
];

/// The Premake build gives this macro a different value on each platform, but generates only once.
const PLATFORM_MACRO: &str = "WITH_EDITOR";

/// Returns the folder among `include_dirs` that has the headers of the engine's `Runtime` module.
pub fn runtime_folder(
    include_dirs: &[String],
    base: &Utf8Path,
    links: &TrackedPaths,
) -> Option<Utf8PathBuf> {
    let mut folders = include_dirs.iter().map(|folder| links.follow(base, folder));
    folders.find(|folder| folder.join(PLATFORM_HEADER).is_file())
}

/// Adds the engine's flags to a module that uses the engine. `lists_definitions` is false for a
/// file of the Premake build, which has no `Definitions` key.
pub fn add(
    module: &mut ModuleDraft,
    lists_definitions: bool,
    base: &Utf8Path,
    links: &TrackedPaths,
) {
    let Some(runtime) = runtime_folder(&module.private_include_dirs, base, links) else { return };

    module.flags.push("-fms-extensions".to_owned());
    if cfg!(target_arch = "x86_64") {
        module.flags.push("-mavx".to_owned());
    }
    if !lists_definitions {
        module.defines.extend(DEFINITIONS.map(str::to_owned));
        module.force_includes.push(runtime.join(PLATFORM_HEADER).into_string());
        // The Game platform does not build the module `Editor`.
        let is_on_every_platform = module.name() != "Editor";
        module.assumed_macro = is_on_every_platform.then_some(PLATFORM_MACRO);
    }
}
