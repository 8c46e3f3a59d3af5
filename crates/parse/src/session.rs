//! Runs jobs inside the worker.

use crate::ParseOutput;
use crate::clang::{self, ParseOptions, TranslationUnit};
use crate::libclang::{INSTALL, OLDEST_CLANG, resource_dir};
use crate::pragma_stacks::{REPORT_MACRO_PRAGMAS, ROUTE_PRAGMAS};
use crate::preprocess;
use crate::protocol::{InMemoryFile, ParseJob, Preprocessed, Reply, WorkerFailure};
use crate::read::{AstReader, Epilogue, MacroCandidates, MainFile};
use camino::{Utf8Path, Utf8PathBuf};
use std::borrow::Cow;

/// The state of the worker process between jobs.
pub struct WorkerSession<'a> {
    resource_dir: Utf8PathBuf,
    files: &'a [InMemoryFile<'a>],
    /// The text that clang sees for each of `files`.
    texts: Vec<Cow<'a, [u8]>>,
    /// Finished translation units. Freeing one is slow, and the process usually ends first.
    spent: Vec<TranslationUnit>,
}

impl<'a> WorkerSession<'a> {
    /// Loads libclang, and returns the folder of its built-in headers.
    pub fn load() -> Result<Utf8PathBuf, WorkerFailure> {
        let path = Utf8PathBuf::from(std::env::var("LIBCLANG_PATH").unwrap_or_default());
        let failure = |message: String| WorkerFailure::of_setup(message, INSTALL);
        match clang::load() {
            Err(cause) => Err(failure(format!("cannot load `{path}`: {cause}"))),
            Ok(version) if version < OLDEST_CLANG => Err(failure(format!(
                "`{path}` is libclang {version}, which is too old: {OLDEST_CLANG} is the oldest that works"
            ))),
            Ok(version) => resource_dir(&path, version).ok_or_else(|| {
                failure(format!("`{path}` has no built-in headers: no `clang/{version}/include/stddef.h` is near it"))
            }),
        }
    }

    pub fn new(resource_dir: Utf8PathBuf, files: &'a [InMemoryFile<'a>]) -> Self {
        let blanked = |file: &'a InMemoryFile<'a>| {
            let mut text = Cow::Borrowed(file.text);
            for range in &file.blank {
                let bytes = text.to_mut()[range.clone()].iter_mut();
                bytes.filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
            }
            text
        };
        Self { resource_dir, files, texts: files.iter().map(blanked).collect(), spent: Vec::new() }
    }

    pub fn run(&mut self, job: &ParseJob) -> Reply<(ParseOutput, bool)> {
        self.spent.clear();
        let epilogue = if job.is_partial {
            Epilogue::Counter
        } else {
            Epilogue::Probes(&job.context.deferred)
        };
        let prologue = if job.after.is_some() { REPORT_MACRO_PRAGMAS } else { ROUTE_PRAGMAS };
        let main =
            MainFile::new(prologue, job.first_section, &job.context, &job.sections, epilogue);
        let unit = self.parse(job, &main, job.after.as_deref())?;
        let mut reader = AstReader::new(&unit, self.files, &job.context, &main);
        reader.read_headers();
        let macros = self.library_of(job).map(|path| reader.read_library(path));
        let complete = job.is_partial || reader.read_deferred();
        let mut output = reader.finish().map_err(WorkerFailure::Refused)?;
        let saved = job.save.as_ref().is_some_and(|path| unit.save(path.as_str()));
        if !complete {
            self.instantiate(job, &unit, &mut output)?;
        }
        if let Some(macros) = macros {
            self.add_constants(job, prologue, macros, &mut output)?;
        }
        self.spent.push(unit);
        Ok((output, saved))
    }

    /// Parses a library's sections again, to learn which of its macros are constants.
    fn add_constants(
        &self,
        job: &ParseJob,
        prologue: &str,
        mut macros: MacroCandidates,
        output: &mut ParseOutput,
    ) -> Result<(), WorkerFailure> {
        let found = &mut output.declarations;
        while !macros.is_empty() {
            let sections = [&job.sections[..], &[macros.probes()]].concat();
            let main = MainFile::new(
                prologue,
                job.first_section,
                &job.context,
                &sections,
                Epilogue::Probes(&[]),
            );
            let unit = self.parse(job, &main, job.after.as_deref())?;
            let mut reader = AstReader::new(&unit, self.files, &job.context, &main);
            let constants = reader.read_macros(&mut macros);
            found
                .shapes
                .extend(reader.finish().map_err(WorkerFailure::Refused)?.declarations.shapes);
            if let Some(library) = found.libraries.last_mut() {
                library.variables.extend(constants);
            }
        }
        Ok(())
    }

    /// Returns the header that includes a bound library, if the job ends that library's translation
    /// unit.
    fn library_of(&self, job: &ParseJob) -> Option<&'a Utf8Path> {
        let header = self.files.iter().find(|file| file.binds_library);
        header.filter(|_| !job.is_partial).map(|file| &*file.path)
    }

    pub fn preprocess(
        &mut self,
        arguments: Vec<String>,
        text: &str,
        watched: Vec<String>,
    ) -> Reply<Preprocessed> {
        self.spent.clear();
        let job = ParseJob {
            arguments,
            sections: vec![preprocess::wrap(text, &watched)],
            ..ParseJob::default()
        };
        let main =
            MainFile::new(ROUTE_PRAGMAS, 0, &job.context, &job.sections, Epilogue::Probes(&[]));
        let unit = self.parse(&job, &main, None)?;
        let preprocessed = preprocess::read(&unit, self.files, watched);
        self.spent.push(unit);
        Ok(preprocessed)
    }

    /// Instantiates the deferred records. libclang has no call for that, so this parses probes on
    /// top of the finished translation unit.
    fn instantiate(
        &self,
        job: &ParseJob,
        unit: &TranslationUnit,
        output: &mut ParseOutput,
    ) -> Result<(), WorkerFailure> {
        let folder = tempfile::tempdir().ok();
        let path = folder.as_ref().and_then(|folder| Utf8Path::from_path(folder.path()));
        let path = path.map(|folder| folder.join("unit.pch")).filter(|p| unit.save(p.as_str()));
        let path = path.ok_or_else(|| {
            WorkerFailure::of_setup(
                "cannot write the temporary file that instantiating templates needs",
                "free some space in the temporary folder",
            )
        })?;
        let mut context = job.context.clone();
        context.extend(output);
        context.counter = 0;
        // Each round adds the probes that the previous one lacked. The loop ends because the depth
        // of instances is limited.
        loop {
            let section = job.first_section + job.sections.len() + 1;
            let main =
                MainFile::new("", section, &context, &[], Epilogue::Probes(&context.deferred));
            let probed = self.parse(job, &main, Some(&path))?;
            let mut reader = AstReader::new(&probed, self.files, &context, &main);
            let complete = reader.read_deferred();
            let found = reader.finish().map_err(WorkerFailure::Refused)?;
            if complete {
                output.declarations.append(found.declarations);
                return Ok(());
            }
            context.deferred = found.deferred;
        }
    }

    fn parse(
        &self,
        job: &ParseJob,
        main: &MainFile,
        after: Option<&Utf8Path>,
    ) -> Result<TranslationUnit, WorkerFailure> {
        let mut arguments: Vec<String> = ["-xc++", "-v", "-ferror-limit=0"]
            .into_iter()
            .chain(["-DREFLECTION_PARSER", "-resource-dir", self.resource_dir.as_str()])
            // Without this, each release of Microsoft's library rejects every Clang older than
            // itself.
            .chain(["-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"])
            .map(str::to_owned)
            .chain(crate::system::arguments(&job.arguments, &self.resource_dir))
            .chain(["-w".to_owned()])
            .collect();
        if let Some(after) = after {
            // Clang would define these macros again, and undo what the precompiled headers did to
            // them.
            let mut is_value = false;
            arguments.retain(|argument| {
                let is_macro =
                    is_value || ["-D", "-U", "-imacros"].iter().any(|it| argument.starts_with(it));
                is_value = argument == "-imacros";
                !is_macro
            });
            let is_given = job.after.as_deref() == Some(after);
            arguments.extend(job.macros.iter().filter(|_| is_given).cloned());
            // The caller has compared the content of every input. Clang would compare times
            // instead.
            let include = ["-Xclang", "-fno-validate-pch", "-include-pch", after.as_str()];
            arguments.extend(include.map(str::to_owned));
        }
        let files = self.files.iter().zip(&self.texts);
        let files = files.map(|(file, text)| (file.path.as_str(), &**text));
        TranslationUnit::parse(&ParseOptions {
            main: &main.path,
            arguments: &arguments,
            files: files.chain([(main.path.as_str(), main.text.as_bytes())]).collect(),
            preprocessing_record: !job.unmarked,
            // A forced include may have put the library in the precompiled header.
            shows_precompiled: self.library_of(job).is_some(),
        })
        .map_err(|code| match code {
            clang_sys::CXError_Crashed => WorkerFailure::Crashed,
            _ => crate::rejected_flags::explain(&job.arguments),
        })
    }
}
