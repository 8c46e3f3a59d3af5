//! Reads the Broma files of a project, and those that they include.

use crate::options::StageFailure;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_broma::syntax::BromaFile;
use mirrorc_check::BromaFiles;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_project::{BromaPreset, Project, ProjectModule, real_path};
use mirrorc_scan::{Digest, ScannedHeader};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tracing::info_span;

/// The files, folders and links that the Broma files depend on.
#[derive(Default)]
struct BromaDependencies {
    files: Vec<(Utf8PathBuf, Digest)>,
    /// The folders in which a new file could hide an included one.
    folders: Vec<Utf8PathBuf>,
    links: Vec<Utf8PathBuf>,
    problems: StageFailure,
}

impl BromaDependencies {
    fn keep(&mut self, read: Result<(BromaFile, Digest)>) -> Option<BromaFile> {
        let (file, digest) = read.map_err(|error| self.problems.push(*error)).ok()?;
        self.files.push((file.path.clone(), digest));
        Some(file)
    }
}

/// Whether every module has Broma files. libclang is then needed only if a header is marked.
pub fn is_in_every_module(project: &Project) -> bool {
    project.modules.iter().all(|module| !module.broma_files.is_empty())
}

/// Reads the Broma files, and adds them to `project.files` so that the cache and the depfile track
/// them.
pub fn read(project: &mut Project) -> std::result::Result<BromaFiles, StageFailure> {
    let mut all = BromaFiles::default();
    let mut seen: FxHashSet<_> =
        project.modules.iter().flat_map(|it| it.broma_files.clone()).collect();
    if seen.is_empty() {
        return Ok(all);
    }
    let _span = info_span!("broma").entered();
    let mut inputs = BromaDependencies::default();
    for (id, module) in project.modules.iter().enumerate() {
        if !module.broma_files.is_empty() {
            all.modules.push((id, read_module(module, &mut seen, &mut inputs)));
        }
    }
    let settings = &project.settings.broma;
    if settings.ignore_bodies {
        all.modules.iter_mut().flat_map(|(_, files)| files).for_each(BromaFile::drop_bodies);
    }
    for (path, text, part) in &settings.declarations {
        match mirrorc_broma::parse(path, text.as_bytes(), Some(part.clone())) {
            Ok(file) => match file.includes.first() {
                Some((_, at)) => {
                    let problem =
                        Diagnostic::new(Code::BromaSyntax, "`declarations` cannot include a file");
                    inputs
                        .problems
                        .push(problem.at(file.span(at)).help("add it to a module's `headers`"));
                }
                None => all.supplements.push(file),
            },
            Err(error) => inputs.problems.push(*error),
        }
    }
    for (path, named_at) in settings.enum_headers.iter().filter(|it| seen.insert(it.0.clone())) {
        let header = ScannedHeader::read(path, &Default::default())
            .map_err(|error| error.at(named_at.clone()).into());
        let read = header.map(|header| (mirrorc_broma::enums_of_header(&header), header.digest));
        all.supplements.extend(inputs.keep(read));
    }
    if settings.preset == Some(BromaPreset::Geode) {
        let files = all.modules.iter().flat_map(|(_, files)| files);
        match mirrorc_broma::preset::geode(&project.root, files, &all.supplements) {
            Ok(preset) => all.supplements.extend(preset),
            Err(error) => inputs.problems.push(*error),
        }
    }
    if !inputs.problems.is_empty() {
        return Err(inputs.problems);
    }
    project.files.append(&mut inputs.files);
    project.links.append(&mut inputs.links);
    for folder in inputs.folders {
        if !project.listed.contains(&folder) {
            project.listed.push(folder);
        }
    }
    Ok(all)
}

/// Reads a module's Broma files and their includes. An included file that is in no module belongs
/// to the first module that includes it.
fn read_module(
    module: &ProjectModule,
    seen: &mut FxHashSet<Utf8PathBuf>,
    inputs: &mut BromaDependencies,
) -> Vec<BromaFile> {
    let parse = |path: &Utf8PathBuf| {
        let header = ScannedHeader::read(path, &Default::default())?;
        Ok((mirrorc_broma::parse(path, &header.text, None)?, header.digest))
    };
    let (mut files, mut pending) = (Vec::new(), module.broma_files.clone());
    while !pending.is_empty() {
        let read: Vec<_> = pending.par_drain(..).map(|path| parse(&path)).collect();
        for file in read {
            let Some(file) = inputs.keep(file) else { continue };
            for (name, at) in &file.includes {
                match find(name, &file.path, module, inputs) {
                    Some(path) if seen.insert(path.clone()) => pending.push(path),
                    Some(_) => {}
                    None => {
                        let problem =
                            Diagnostic::new(Code::MissingInput, format!("`{name}` is not found"));
                        let help = "put it beside this file, or add its folder to `include_dirs`";
                        inputs.problems.push(problem.at(file.span(at)).help(help));
                    }
                }
            }
            files.push(file);
        }
    }
    files
}

fn find(
    name: &str,
    from: &Utf8Path,
    module: &ProjectModule,
    inputs: &mut BromaDependencies,
) -> Option<Utf8PathBuf> {
    let beside = from.parent().into_iter().map(Utf8Path::to_owned);
    beside.chain(module.compile.search.user.iter().cloned()).find_map(|folder| {
        let (written, real) = (folder.join(name.replace('\\', "/")), real_path(&folder, name));
        inputs.folders.extend(real.parent().map(Utf8Path::to_owned));
        inputs.links.extend((written != real).then_some(written));
        real.is_file().then_some(real)
    })
}
