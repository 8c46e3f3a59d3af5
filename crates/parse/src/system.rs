//! Adds the system's include folders where libclang's driver would not find those that the user's
//! compiler finds.

use camino::Utf8Path;
use std::process::Command;
use std::sync::LazyLock;

/// The SDK that has macOS's system headers. Apple's own compiler finds it in the same way.
static APPLE_SDK: LazyLock<Option<String>> = LazyLock::new(|| {
    let output =
        Command::new("xcrun").args(["--sdk", "macosx", "--show-sdk-path"]).output().ok()?;
    let path = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(path.trim().to_owned())
});

/// Translates the `given` arguments for libclang.
pub fn arguments(given: &[String], resource_dir: &Utf8Path) -> Vec<String> {
    let mut arguments: Vec<_> =
        given.iter().filter(|it| !it.starts_with("-imsvc")).cloned().collect();

    // Only `clang-cl` knows this option. Its folders come after Clang's built-in headers, which
    // replace some of Microsoft's, and before any installation that Clang finds by itself.
    let microsoft: Vec<_> = given.iter().filter_map(|it| it.strip_prefix("-imsvc")).collect();
    if !microsoft.is_empty() {
        let built_in = resource_dir.join("include");
        let folders = [built_in.as_str()].into_iter().chain(microsoft);
        arguments.extend(folders.map(|folder| format!("-isystem{folder}")));
    }

    if lacks_apple_sdk(given) {
        arguments.extend(APPLE_SDK.iter().map(|sdk| format!("-isysroot{sdk}")));
    }
    arguments
}

/// Returns whether the target is macOS and nothing names an SDK. libclang reads `SDKROOT` itself.
fn lacks_apple_sdk(arguments: &[String]) -> bool {
    let is_for_macos = match arguments.iter().rev().find_map(|it| it.strip_prefix("--target=")) {
        Some(target) => target.contains("darwin") || target.contains("macos"),
        None => cfg!(target_os = "macos"),
    };
    let is_named = arguments.iter().any(|it| it == "-isysroot" || it == "--sysroot")
        || std::env::var("SDKROOT").is_ok_and(|path| Utf8Path::new(&path).is_absolute());
    is_for_macos && !is_named
}
