//! The one interface through which the driver runs every emitter.

use crate::{
    Addition, BackendOutput, CppReplacement, Due, OutputFile, RenderMemo, header_group::Catalog,
};
use mirrorc_check::Checked;
use mirrorc_lower::{Coverage, Language, Plan, abi::AbiTable};
use mirrorc_project::Project;

/// An emitter. The driver calls [`Self::emit`] on all of them side by side, and then
/// [`Self::finish`], in which the C++ back end makes the shards that the others have added to.
pub trait Backend: Sync + std::fmt::Debug {
    /// What the audit and the trace call it.
    fn name(&self) -> &'static str;

    fn is_wanted(&self, project: &Project) -> bool;

    /// The language whose plan it prints. Back ends that name the same language share one plan.
    fn language(&self) -> Option<Language> {
        None
    }

    /// Whether it heeds [`BackendInput::due`]. If it does not, every run prints all the output.
    fn prints_by_header(&self) -> bool {
        true
    }

    /// Prints all that does not depend on another back end.
    fn emit(&self, input: &BackendInput) -> BackendOutput;

    /// Prints the files that hold what other back ends have contributed.
    fn finish(&self, _input: &BackendInput, _contributions: &Contributions) -> Vec<OutputFile> {
        Vec::new()
    }

    /// What it leaves out of the model, or `None` if the audit does not list this back end.
    fn coverage(&self, input: &BackendInput) -> Option<Coverage>;

    /// The path and the text of each file that it adds to the SDK, beside those of `runtime/`.
    fn sdk_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}

/// What a back end prints from.
#[derive(Clone, Copy)]
pub struct BackendInput<'a> {
    pub project: &'a Project,
    pub model: &'a Checked,
    pub catalog: &'a Catalog<'a>,
    pub due: &'a Due<'a>,
    /// The memo of the run whose output stands for the headers that are not due.
    pub earlier: &'a RenderMemo,
    /// The plan of [`Backend::language`]. [`Backend::finish`] gets none.
    pub plan: Option<&'a Plan<'a>>,
    /// That plan as flat C functions, if its language calls the C ABI.
    pub tables: &'a [AbiTable<'a>],
}

impl<'a> BackendInput<'a> {
    /// The plan, for a back end that names a language.
    pub fn plan(&self) -> &'a Plan<'a> {
        self.plan.expect("the driver lowers the model for each back end that names a language")
    }
}

/// What all the back ends together put into the generated C++.
#[derive(Default)]
pub struct Contributions {
    /// In the order of the back ends.
    pub additions: Vec<Addition>,
    pub replacement: Option<CppReplacement>,
}
