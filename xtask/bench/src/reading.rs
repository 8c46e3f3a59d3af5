//! An independent parse of all a project's marked headers through the `clang` crate, which shares
//! no code with mirrorc's front end. Its time is the *floor*, with which the benchmarks compare
//! mirrorc.

use crate::input::Input;
use anyhow::{Error, Result, ensure};
use camino::Utf8Path;
use clang::{
    Clang, Entity, EntityKind, EntityVisitResult, Index, TranslationUnit, Type,
    diagnostic::Severity,
};
use std::{collections::BTreeMap, fs, time::Instant};

/// Parses, and gives `inspect` the result and the seconds that libclang took.
///
/// The `clang` crate allows one of these at a time in a process.
pub fn read<T>(input: &Input, inspect: impl FnOnce(&TranslationUnit, f64) -> T) -> Result<T> {
    let folder = tempfile::tempdir()?;
    let support = <&Utf8Path>::try_from(folder.path())?;
    write_runtime(support)?;
    for stem in input.headers().filter_map(|header| header.file_stem()) {
        fs::write(support.join(format!("include/{stem}.generated.h")), "")?;
    }

    let mut arguments = vec!["-xc++".to_owned(), "-DREFLECTION_PARSER".into(), "-w".into()];
    arguments.extend(["-ferror-limit=0".into(), format!("-I{support}/include")]);
    let mut main = String::new();
    for compile in input.project.modules.iter().map(|module| &module.compile) {
        arguments.extend(compile.arguments());
        main.extend(compile.force_includes.iter().map(include));
    }
    main.extend(input.marked.iter().map(include));
    fs::write(support.join("all.cpp"), main)?;

    let clang = Clang::new().map_err(Error::msg)?;
    let index = Index::new(&clang, false, false);
    let mut parser = index.parser(support.join("all.cpp"));
    parser.arguments(&arguments).skip_function_bodies(true).detailed_preprocessing_record(true);
    let start = Instant::now();
    let unit = parser.parse()?;
    let seconds = start.elapsed().as_secs_f64();
    // A missing include is fatal, and clang then skips most of its work.
    for diagnostic in unit.get_diagnostics() {
        ensure!(diagnostic.get_severity() != Severity::Fatal, "the parse gave up: {diagnostic}");
    }
    Ok(inspect(&unit, seconds))
}

fn include(path: impl AsRef<str>) -> String {
    format!("#include \"{}\"\n", path.as_ref())
}

/// Writes the C++ runtime into `folder`, laid out as in the SDK.
pub(crate) fn write_runtime(folder: &Utf8Path) -> Result<()> {
    for file in mirrorc_embedded::runtime() {
        let path = folder.join(file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, file.text)?;
    }
    Ok(())
}

/// Every struct, class and enum that is defined outside system headers, by qualified name.
pub fn types<'tu>(unit: &'tu TranslationUnit) -> BTreeMap<String, Type<'tu>> {
    use EntityKind::{ClassDecl, EnumDecl, Namespace, StructDecl};
    let mut types = BTreeMap::new();
    unit.get_entity().visit_children(|entity: Entity, _| {
        let is_type = matches!(entity.get_kind(), StructDecl | ClassDecl | EnumDecl);
        if entity.is_in_system_header() || !(is_type || entity.get_kind() == Namespace) {
            return EntityVisitResult::Continue;
        }
        if is_type && entity.is_definition() {
            types.extend(entity.get_type().map(|ty| (ty.get_display_name(), ty)));
        }
        EntityVisitResult::Recurse
    });
    types
}
