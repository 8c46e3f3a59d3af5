//! The interface through which the driver runs every back end.

use crate::{
    Addition, BackendOutput, CppReplacement, Due, OutputFile, RenderMemo, header_group::Catalog,
};
use mirrorc_check::Checked;
use mirrorc_lower::{Coverage, Language, Plan, abi::AbiTable};
use mirrorc_project::Project;

/// A code generator. The driver calls [`Self::emit`] on all back ends in parallel. It then calls
/// [`Self::finish`], in which the C++ back end makes the shards that the others have added to.
pub trait Backend: Sync + std::fmt::Debug {
    /// Returns its name in the audit and the trace.
    fn name(&self) -> &'static str;

    fn is_wanted(&self, project: &Project) -> bool;

    /// Returns the language whose plan it prints. Back ends with the same language share one plan.
    fn language(&self) -> Option<Language> {
        None
    }

    /// Returns true if it honours [`BackendInput::due`]. Otherwise every run prints all the output.
    fn prints_by_header(&self) -> bool {
        true
    }

    /// Prints the output that does not depend on another back end.
    fn emit(&self, input: &BackendInput) -> BackendOutput;

    /// Prints the files that contain the contributions of other back ends.
    fn finish(&self, _input: &BackendInput, _contributions: &Contributions) -> Vec<OutputFile> {
        Vec::new()
    }

    /// Returns the members that it leaves out, or `None` if the audit does not list this back end.
    fn coverage(&self, input: &BackendInput) -> Option<Coverage>;

    /// Returns the path and the text of each file that it adds to the SDK, beside those of
    /// `runtime/`.
    fn sdk_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}

/// The input of a back end.
#[derive(Clone, Copy)]
pub struct BackendInput<'a> {
    pub project: &'a Project,
    pub model: &'a Checked,
    pub catalog: &'a Catalog<'a>,
    pub due: &'a Due<'a>,
    /// The memo of the earlier run whose output is reused for the headers that are not due.
    pub earlier: &'a RenderMemo,
    /// The plan of [`Backend::language`]. [`Backend::finish`] gets none.
    pub plan: Option<&'a Plan<'a>>,
    /// That plan as flat C functions, if its language calls the C ABI.
    pub tables: &'a [AbiTable<'a>],
}

impl<'a> BackendInput<'a> {
    /// Returns the plan. Only a back end with a language may call this.
    pub fn plan(&self) -> &'a Plan<'a> {
        self.plan.expect("the driver lowers the model for each back end that names a language")
    }
}

/// The code that all the back ends add to the generated C++.
#[derive(Default)]
pub struct Contributions {
    /// The additions, in the order of the back ends.
    pub additions: Vec<Addition>,
    pub replacement: Option<CppReplacement>,
}
