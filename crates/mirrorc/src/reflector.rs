//! The command line of Lumina's Reflector, `FILE [-strict-parse]`, so that the engine's build tool
//! can run mirrorc in its place.

use std::ffi::OsString;
use std::path::Path;

/// The build tool reads MSBuild's format and keeps track of the inputs itself.
const IMPLIED_OPTIONS: [&str; 2] = ["--message-format=msbuild", "--no-depfile"];

/// Rewrites the Reflector's command line as one of `mirrorc generate`. Any other is returned as it
/// is.
pub fn translate(arguments: Vec<OsString>) -> Vec<OsString> {
    let [program, file, options @ ..] = &arguments[..] else { return arguments };
    if !Path::new(file).extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
        return arguments;
    }

    let mut translated = vec![program.clone(), "generate".into(), file.clone()];
    for implied in IMPLIED_OPTIONS {
        let name = implied.split('=').next().unwrap_or(implied);
        if !options.iter().any(|option| option.to_string_lossy().starts_with(name)) {
            translated.push(implied.into());
        }
    }
    for option in options {
        let is_strict = option == "-strict-parse";
        translated.push(if is_strict { "--strict-parse".into() } else { option.clone() });
    }
    translated
}
