//! The include report. It follows directives alone, so it costs a small part of a parse.

mod compiler;
mod expression;
mod files;
mod macros;
mod measure;
mod minimise;
mod walk;

use crate::{Failure, Options, Sources};
use compiler::Compiler;
use files::Files;
use mirrorc_emit_reports::IncludeReport;
use mirrorc_parse::{Library, Worker};
use std::collections::BTreeMap;
use typed_arena::Arena;
use walk::Walk;

/// A header that `threshold` percent of the project's headers reach is a candidate for the
/// precompiled header.
pub fn include_report(options: &Options, threshold: f64) -> Result<IncludeReport, Failure> {
    let worker = Library::find().and_then(|library| Worker::start(&library));
    let sources = Sources::read(options)?;
    let worker = worker.and_then(|mut worker| worker.supply(&[]).map(|()| worker));
    let mut worker = worker.map_err(|error| vec![*error])?;

    let (externals, texts) = (Arena::new(), Arena::new());
    let mut files = Files::new(&sources, &externals);
    let mut compilers = BTreeMap::new();
    let mut directives = Vec::new();
    for (id, module) in sources.project.modules.iter().enumerate() {
        let compile = &module.compile;
        let compiler = compilers.entry((&compile.standard, &compile.flags));
        let compiler = compiler.or_insert_with(|| Compiler::new(compile, &texts));
        let found = Walk::module(id, &mut files, compiler, &mut worker);
        directives.extend(found.map_err(|error| vec![*error])?);
    }
    // It takes a while to end, which can pass while the figures are worked out.
    worker.stop();
    Ok(measure::report(&files, directives, threshold))
}
