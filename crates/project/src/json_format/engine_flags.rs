//! What Lumina's headers need in order to parse, and its build tool does not pass.

use crate::draft::ModuleDraft;
use crate::paths::Links;
use camino::Utf8Path;

/// It declares `int32` and its kin. A project that can include it is built on the engine.
const PLATFORM_HEADER: &str = "Platform/GenericPlatform.h";

/// The engine's workspace defines these, or its headers do only where `REFLECTION_PARSER` is not.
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

/// `lists_definitions` is false for a file of the Premake build, which has no such key.
pub fn add(module: &mut ModuleDraft, lists_definitions: bool, base: &Utf8Path, links: &Links) {
    let folders = module.private_include_dirs.iter();
    let mut candidates = folders.map(|folder| links.follow(base, folder).join(PLATFORM_HEADER));
    let Some(platform_header) = candidates.find(|path| path.is_file()) else { return };

    module.flags.push("-fms-extensions".to_owned());
    if cfg!(target_arch = "x86_64") {
        module.flags.push("-mavx".to_owned());
    }
    if !lists_definitions {
        module.defines.extend(DEFINITIONS.map(str::to_owned));
        module.force_includes.push(platform_header.into_string());
    }
}
