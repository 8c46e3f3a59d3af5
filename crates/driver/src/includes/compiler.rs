//! What only the compiler knows: its own include folders, and the macros that it defines.

use camino::Utf8PathBuf;
use mirrorc_diagnostics::Result;
use mirrorc_parse::{Job, Worker};
use mirrorc_project::Compile;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

pub struct Compiler<'a> {
    arguments: Vec<String>,
    /// In the order of search. There are none before the first [`Self::ask`].
    pub folders: Vec<Utf8PathBuf>,
    pub texts: &'a Arena<u8>,
    answers: FxHashMap<&'a str, Option<&'a str>>,
    unasked: Vec<&'a str>,
}

/// Whether it is an operator of the preprocessor, such as `__has_feature`.
pub fn is_operator(name: &str) -> bool {
    ["__has_", "__is_", "__building_module"].iter().any(|start| name.starts_with(start))
}

impl<'a> Compiler<'a> {
    pub fn new(compile: &Compile, texts: &'a Arena<u8>) -> Self {
        let standard = format!("-std={}", compile.standard);
        let arguments = [standard].into_iter().chain(compile.flags.iter().cloned()).collect();
        // Until these are known, a walk would only stray into branches for C and other machines.
        let unasked = "__cplusplus __clang__ __clang_major__ __clang_minor__ __GNUC__ __GNUC_MINOR__ \
            _GNU_SOURCE _MSC_VER _WIN32 _WIN64 __linux__ __unix__ __APPLE__ __x86_64__ __aarch64__ \
            __STDC__ __STDC_HOSTED__ __has_include __has_feature __has_builtin __has_attribute \
            __has_cpp_attribute __has_declspec_attribute __has_extension __has_warning \
            __is_identifier __building_module __STRICT_ANSI__ __LP64__ __cpp_rtti __cpp_exceptions";
        let unasked = unasked.split(' ').collect();
        Self { arguments, folders: Vec::new(), texts, answers: FxHashMap::default(), unasked }
    }

    /// What a predefined macro, or a use of an operator, expands to. A new question is noted, and
    /// has no answer until the next [`Self::ask`].
    pub fn expansion(&mut self, question: &'a str) -> Option<&'a str> {
        *self.answers.entry(question).or_insert_with(|| {
            self.unasked.push(question);
            None
        })
    }

    /// Puts the open questions to clang, and says whether an answer was not the one assumed.
    pub fn ask(&mut self, worker: &mut Worker) -> Result<bool> {
        let questions = std::mem::take(&mut self.unasked);
        if questions.is_empty() {
            return Ok(false);
        }
        // An error is the one way in which a preprocessor can speak.
        let mut text = "#define QUOTE(...) #__VA_ARGS__\n#define TEXT(x) QUOTE(x)\n".to_owned();
        for (index, &question) in questions.iter().enumerate() {
            let name = question.split('(').next().unwrap_or(question);
            let value = if is_operator(name) && name == question { "1" } else { question };
            text +=
                &format!("#ifdef {name}\n#pragma GCC error \"{index}= \" TEXT({value})\n#endif\n");
        }
        let arguments = self.arguments.clone();
        let parsed = worker.parse(&Job {
            arguments,
            steps: vec![text],
            unmarked: true,
            ..Job::default()
        })?;
        self.folders = parsed.searched.iter().filter(|folder| folder.is_dir()).cloned().collect();
        let mut learnt = false;
        for error in &parsed.findings.declarations.errors {
            let Some((index, value)) = error.message.split_once('=') else { continue };
            let Some(question) = index.parse().ok().and_then(|i: usize| questions.get(i)) else {
                continue;
            };
            self.answers.insert(question, Some(self.texts.alloc_str(value)));
            // An operator without an answer was taken for 0.
            learnt |= !question.ends_with(')') || value.trim() != "0";
        }
        Ok(learnt)
    }
}
