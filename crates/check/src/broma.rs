//! Adds the types and functions that Broma files describe to their modules.

use crate::CheckInput;
use mirrorc_broma::syntax::{ATTRIBUTES, BromaFile, OWN_ATTRIBUTES};
use mirrorc_diagnostics::{Code, Diagnostic, Result, counted};
use mirrorc_model::broma::{self, BromaLibrary, MemberKind, Platform};
use mirrorc_model::{Header, Model};
use mirrorc_project::{BromaPreset, BromaSettings, ModuleId, ProjectModule};
use mirrorc_scan::MarkerKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const DEFINE: &str = "BROMA_PLATFORM";

/// The parsed Broma files of a project.
#[derive(Default)]
pub struct BromaFiles {
    pub modules: Vec<(ModuleId, Vec<BromaFile>)>,
    /// The files that `[broma]` adds to each module.
    pub supplements: Vec<BromaFile>,
}

pub fn add(input: &CheckInput, model: &mut Model, diagnostics: &mut Vec<Diagnostic>) {
    if input.broma.modules.is_empty() {
        return;
    }
    diagnostics.extend(misspelt(input, &input.broma.supplements));
    for (id, files) in &input.broma.modules {
        let module = &input.project.modules[*id];
        diagnostics.extend(misspelt(input, files).into_iter().filter(|_| !module.reference_only));
        match add_module(input, model, *id, files) {
            Ok(library) => {
                diagnostics.extend(left_out(&library).filter(|_| !module.reference_only));
                model.broma.push(library);
            }
            Err(errors) => diagnostics.extend(errors),
        }
    }
}

/// Warns of attributes that look like a misspelling of a known one. Other unknown attributes are
/// accepted.
fn misspelt(input: &CheckInput, files: &[BromaFile]) -> Vec<Diagnostic> {
    let markers = [MarkerKind::Reflect, MarkerKind::Property, MarkerKind::Function];
    let rows =
        markers.into_iter().flat_map(|marker| input.project.settings.specifiers.rows(marker));
    let known: Vec<_> =
        rows.map(|row| &*row.name).chain(ATTRIBUTES).chain(OWN_ATTRIBUTES).collect();
    let used = files.iter().flat_map(|file| file.attributes.iter().map(move |it| (file, it)));
    let misspellings = used.filter(|(_, (name, _))| !known.contains(&name.as_str())).filter_map(
        |(file, (name, at))| {
            let (meant, _) = mirrorc_specifiers::closest(name, known.iter().copied())?;
            let warning =
                Diagnostic::new(Code::UnknownSpecifier, format!("unknown attribute `{name}`"));
            Some(warning.at(file.span(at)).help(format!("did you mean `{meant}`?")))
        },
    );
    misspellings.collect()
}

fn add_module(
    input: &CheckInput,
    model: &mut Model,
    id: ModuleId,
    files: &[BromaFile],
) -> std::result::Result<BromaLibrary, Vec<Diagnostic>> {
    let (module, settings) = (&input.project.modules[id], &input.project.settings.broma);
    let seen = module.depends.iter().chain([&id]).map(|&id| &model.modules[id]);
    let headers = seen.flat_map(|module| module.headers.iter().map(move |it| (module, it)));
    let includes: FxHashMap<_, _> =
        headers.map(|(module, it)| ((&module.name, &it.path), it.include.as_str())).collect();
    let public = model.types.iter().filter(|def| def.public);
    let known = public.filter_map(|def| Some((def, *includes.get(&(&def.module, &def.header))?)));
    let is_geode = settings.preset == Some(BromaPreset::Geode);
    let mut partial = settings.partial.clone();
    if is_geode {
        partial.extend(mirrorc_broma::preset::GEODE_PARTIAL.map(str::to_owned));
    }
    let built = mirrorc_broma::build(&mirrorc_broma::BromaInput {
        module: &module.name,
        platform: platform(module, settings).map_err(|error| vec![*error])?,
        files,
        supplements: &input.broma.supplements,
        partial: &partial,
        inline_definitions: settings.inline_definitions,
        is_geode,
        known: &known.collect::<Vec<_>>(),
        relative: &|path| input.relative(path),
    })?;

    let taken: FxHashMap<_, _> = model.types.iter().map(|def| (&def.name, def)).collect();
    let twice = built.types.iter().filter_map(|def| {
        let other = taken.get(&def.name)?;
        let message =
            format!("`{}` is in the modules {} and {}", def.name, other.module, def.module);
        let help =
            format!("add \"{}\" to the `depends` of {}, or rename one", other.module, def.module);
        Some(Diagnostic::new(Code::DuplicateName, message).at(def.span.clone()).help(help))
    });
    let twice: Vec<_> = twice.collect();
    if !twice.is_empty() {
        return Err(twice);
    }

    let paths = built.types.iter().map(|def| &def.header);
    let paths: BTreeSet<_> = paths.chain(built.exports.iter().map(|it| &it.header)).collect();
    let (own, include) = (&mut model.modules[id], broma::header(&module.name));
    for path in paths {
        if own.headers.iter().all(|header| header.path != *path) {
            own.headers.push(Header {
                path: path.clone(),
                include: include.clone(),
                bodies: Vec::new(),
                undefined_macros: Vec::new(),
                library: None,
            });
        } else if !own.adaptors.contains(&include) {
            // This marked header also supplies enums to Broma. It keeps its own include name, so
            // the Broma header is added separately.
            own.adaptors.push(include.clone());
        }
    }
    own.headers.sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
    let later: Vec<_> = model.modules[id + 1..].iter().map(|it| &it.name).collect();
    let place = model.types.partition_point(|def| !later.contains(&&def.module));
    model.types.splice(place..place, built.types);
    model.exports.extend(built.exports);
    Ok(built.library)
}

/// Chooses the Broma platform. Flags take precedence over the project file, so that each target of
/// a project can have its own platform.
fn platform(module: &ProjectModule, settings: &BromaSettings) -> Result<Platform> {
    let flags = &module.compile.flags;
    let mut triples = flags.iter().enumerate().filter_map(|(at, flag)| match flag.as_str() {
        "-target" | "--target" => flags.get(at + 1).map(String::as_str),
        _ => flag.strip_prefix("--target="),
    });
    let (found, what) = match (module.compile.defines.get(DEFINE), triples.next_back()) {
        (Some(Some(name)), _) => (mirrorc_broma::platform_named(name), format!("`{name}`")),
        (_, Some(triple)) => (mirrorc_broma::platform_of_triple(triple), format!("`{triple}`")),
        _ => (settings.platform.or_else(mirrorc_broma::platform_of_host), "this machine".into()),
    };
    found.ok_or_else(|| {
        let names = Platform::ALL.map(Platform::name).join(", ");
        let message = format!(
            "module `{}` has Broma files, and {what} is no platform of theirs",
            module.name
        );
        let help = format!("set `platform` under `[broma]`, or define {DEFINE}, as one of {names}");
        Diagnostic::new(Code::InvalidProject, message).help(help).into()
    })
}

/// Returns one warning for all the members that were left out, because a large library has
/// thousands.
fn left_out(library: &BromaLibrary) -> Option<Diagnostic> {
    const SHOWN: usize = 3;
    let all: Vec<_> =
        library.left_out.iter().filter(|it| !mirrorc_broma::is_expected(it)).collect();
    let nouns = [
        (MemberKind::Method, "method"),
        (MemberKind::Function, "function"),
        (MemberKind::Field, "field"),
        (MemberKind::Base, "base"),
        (MemberKind::Enum, "enum"),
    ];
    let counts = nouns.map(|(kind, noun)| (all.iter().filter(|it| it.kind == kind).count(), noun));
    let counts: Vec<_> =
        counts.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)).collect();
    let (module, platform) = (&library.module, library.platform.name());
    let message = format!("module `{module}` is without {} on {platform}", counts.join(", "));
    let warning = Diagnostic::new(Code::BromaLeftOut, message).at(all.first()?.span.clone());
    let notes =
        all.iter().take(SHOWN).map(|it| format!("`{}` is left out: {}", it.name(), it.why()));
    Some(notes.fold(warning, Diagnostic::note).help("`mirrorc report` gives the reason for each"))
}
