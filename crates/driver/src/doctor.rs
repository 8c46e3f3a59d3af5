//! Checks this machine's libclang with a real parse.

use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_parse::{Libclang, ParseJob, Worker};
use mirrorc_project::{Compile, real_path};
use mirrorc_units::RuntimeHeaders;

/// libclang cannot report a macro's value, but it repeats the text of an assertion that fails.
const VERSION_PROBES: &str = r#"
#define MIRRORC_TEXT_OF(...) #__VA_ARGS__
#define MIRRORC_TEXT(...) MIRRORC_TEXT_OF(__VA_ARGS__)
static_assert(false, "@libclang=" __clang_version__);
#if defined(_LIBCPP_VERSION)
static_assert(false, "@library=libc++ " MIRRORC_TEXT(_LIBCPP_VERSION));
#elif defined(_GLIBCXX_RELEASE)
static_assert(false, "@library=libstdc++ " MIRRORC_TEXT(_GLIBCXX_RELEASE));
#elif defined(_MSVC_STL_UPDATE)
static_assert(false, "@library=Microsoft STL " MIRRORC_TEXT(_MSVC_STL_UPDATE));
#endif
"#;

const NO_LIBRARY: &str = if cfg!(windows) {
    "install Visual Studio's C++ tools, or name another compiler after `--`"
} else if cfg!(target_os = "macos") {
    "run `xcode-select --install`, or name an SDK with SDKROOT"
} else {
    "install a C++ compiler with its standard library, or name one after `--`"
};

/// Runs a test parse with `clang_args`, and returns labelled facts about what it used.
pub fn doctor(here: &Utf8Path, clang_args: &[String]) -> Result<Vec<(&'static str, String)>> {
    let library = Libclang::find()?;
    let compile = Compile::of_flags(here, clang_args)?;
    check_flags(&compile)?;
    let mut arguments = compile.arguments();
    let flags = arguments.join(" ");
    arguments.push(RuntimeHeaders::search_flag());
    let includes =
        ["stddef.h", "string", "mirrorc/runtime.h"].map(|it| format!("#include <{it}>\n"));
    let sections = includes.into_iter().chain([VERSION_PROBES.to_owned()]).collect();

    let mut worker = Worker::start(&library)?;
    worker.supply(&crate::sources::runtime_headers().supplied().collect::<Vec<_>>())?;
    let output = worker
        .parse(&ParseJob { arguments, sections, unmarked: true, ..ParseJob::default() })?
        .output;
    let mut errors = output.declarations.errors.iter().map(|error| &error.message);
    if let Some(error) = errors.clone().find(|message| !message.contains(" @")) {
        let message = format!("`{}` cannot parse the standard library: {error}", library.path);
        let diagnostic = Diagnostic::new(Code::LibclangFailed, message).help(NO_LIBRARY);
        return Err(diagnostic.note(format!("the flags were `{flags}`")).into());
    }

    let mut answer = |question| {
        let found = errors.find_map(|message| message.split_once(question));
        found.map_or_else(String::new, |(_, answer)| {
            format!(" ({})", answer.split(" (").next().unwrap_or(answer).trim())
        })
    };
    let folder = |name| {
        let file = output.entered.iter().rfind(|file| file.path.file_name() == Some(name));
        file.and_then(|file| Some(real_path(file.path.parent()?, "."))).unwrap_or_default()
    };
    Ok(vec![
        ("libclang", format!("{}{}", library.path, answer("@libclang="))),
        ("built-in headers", folder("__stddef_size_t.h").into()),
        ("standard library", format!("{}{}", folder("string"), answer("@library="))),
        ("flags", flags),
    ])
}

/// Refuses flags whose failure would look like a fault of the installation.
fn check_flags(compile: &Compile) -> Result<()> {
    let refuse =
        |message, help| Err(Diagnostic::new(Code::InvalidProject, message).help(help).into());
    let year = compile.standard.rsplit('+').next().unwrap_or_default();
    if ["98", "03", "0x", "11", "1y", "14"].contains(&year) {
        let message = format!("generated code needs C++17 or later, not `{}`", compile.standard);
        return refuse(message, "name a later standard");
    }
    let is_missing =
        |pair: &&[String]| pair[0].ends_with("sysroot") && !Utf8Path::new(&pair[1]).is_dir();
    match compile.flags.windows(2).find(is_missing) {
        Some(pair) => {
            refuse(format!("the sysroot `{}` does not exist", pair[1]), "correct the path")
        }
        None => Ok(()),
    }
}
