//! Standard output and standard error, and the exit status.

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, DiagnosticFormat, Span, render};
use std::io::{ErrorKind, Write};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    BadInput = 1,
    BadSetup = 2,
}

pub struct Console {
    pub here: Utf8PathBuf,
    pub format: DiagnosticFormat,
}

impl Console {
    pub fn new(format: DiagnosticFormat) -> Result<Self, Exit> {
        let here =
            std::env::current_dir().and_then(|here| here.try_into().map_err(std::io::Error::other));
        here.map(|here| Self { here, format }).map_err(|error| {
            let message = format!("cannot use the current folder: {error}");
            let diagnostic =
                Diagnostic::new(Code::UnreadableInput, message).help("change to another folder");
            Self { here: Utf8PathBuf::new(), format }.report(&[diagnostic]).max(Exit::BadSetup)
        })
    }

    /// Prints diagnostics, and returns the exit status for them.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Exit {
        let text = render(diagnostics, self.format, &self.here);
        _ = match self.format {
            DiagnosticFormat::Human => anstream::stderr().write_all(text.as_bytes()),
            _ => std::io::stderr().write_all(text.as_bytes()),
        };
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let exits =
            errors.map(|error| if error.code.is_setup() { Exit::BadSetup } else { Exit::BadInput });
        exits.max().unwrap_or(Exit::Done)
    }

    /// Like [`Self::report`], for a command that takes a project. A missing project file is bad
    /// usage rather than an error in the input.
    pub fn report_on(&self, project: &Utf8Path, diagnostics: &[Diagnostic]) -> Exit {
        let mut diagnostics = diagnostics.to_vec();
        if self.format == DiagnosticFormat::Sarif {
            // Code-scanning services refuse a result that has no location.
            for diagnostic in &mut diagnostics {
                diagnostic.span.get_or_insert_with(|| Span::file(self.here.join(project)));
            }
        }
        match self.report(&diagnostics) {
            Exit::BadInput if !project.exists() => Exit::BadSetup,
            exit => exit,
        }
    }

    /// Prints to standard output. A reader that closes the pipe early, such as `head`, is no
    /// failure.
    pub fn print(&self, text: &str) -> Exit {
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.cannot_write("standard output", &error)
            }
            _ => Exit::Done,
        }
    }

    /// Reports that a file which the command line names cannot be read. That is bad usage.
    pub fn cannot_read(&self, file: &Utf8Path, error: &std::io::Error, help: &str) -> Exit {
        let is_missing = error.kind() == ErrorKind::NotFound;
        let code = if is_missing { Code::MissingInput } else { Code::UnreadableInput };
        self.report(&[Diagnostic::new(code, format!("cannot read `{file}`: {error}")).help(help)]);
        Exit::BadSetup
    }

    pub fn cannot_write(&self, what: &str, error: &std::io::Error) -> Exit {
        let diagnostic =
            Diagnostic::new(Code::WriteFailed, format!("cannot write {what}: {error}"));
        self.report(&[diagnostic.help("check that its folder exists, and that the disk has room")])
    }
}
