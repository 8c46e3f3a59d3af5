//! Generates C++ classes for a library that Broma files describe. They have the library's layout,
//! and their functions call it by address. The tables and every binding treat them as they would a
//! user's own classes.
//!
//! | File | Holds | Included by |
//! |---|---|---|
//! | `<Module>.broma.h` | the declarations | generated sources, and the host |
//! | `Foo.broma.cpp` | the definitions for the classes of `Foo.bro` | the shard of their tables |
//! | `<Module>.library.cpp` | base addresses, `attach`, and free functions | the first shard |

mod declarations;
mod definitions;
mod functions;

use crate::{file, hash};
use mirrorc_emit::{Addition, GeneratedFile};
use mirrorc_model::broma::{self, BromaCall, BromaLibrary};
use mirrorc_model::{Function, Model, Receiver};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Returns the files, and the lines that make shards include them.
pub fn emit(model: &Model) -> (Vec<GeneratedFile>, Vec<Addition>) {
    let (mut files, mut additions) = (Vec::new(), Vec::new());
    for library in &model.broma {
        let is_its = |it: &&mirrorc_model::Module| it.name == library.module && !it.reference_only;
        let Some(module) = model.modules.iter().find(is_its) else { continue };
        let defs = model.types.iter().filter(|def| def.module == module.name);
        let defs: BTreeMap<_, _> = defs.map(|def| (def.name.as_str(), def)).collect();
        let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for class in &library.classes {
            parts.entry(class.part.as_str()).or_default().push((class, defs[class.name.as_str()]));
        }
        let file = |module, path, text| {
            let mut file = file(module, path, text);
            functions::locate_bodies(library, &mut file);
            file
        };
        let dispatched = dispatched(library);
        let sources = parts.into_par_iter().map(|(stem, classes)| {
            let text = definitions::part(library, &classes, &dispatched);
            (hash::shard(stem, module.shards), file(module, format!("{stem}.broma.cpp"), text))
        });
        let (header, mut sources): (_, Vec<_>) =
            rayon::join(|| declarations::header(library), || sources.collect());
        let name = format!("{}.library.cpp", module.name);
        sources.push((0, file(module, name, definitions::library(library))));
        for (shard, source) in sources {
            let (text, includes) =
                (format!("#include \"{}\"\n", source.path), vec![source.path.clone()]);
            additions.push(Addition { module: module.name.clone(), shard, text, includes });
            files.push(source);
        }
        files.push(file(module, broma::header(&module.name), header));
    }
    (files, additions)
}

/// Returns the virtual functions that are looked up by their object's dynamic class, because their
/// slot is not known.
fn dispatched(library: &BromaLibrary) -> BTreeSet<&str> {
    let methods = library.classes.iter().flat_map(|class| &class.methods);
    let calls = methods.filter_map(|method| match &method.call {
        BromaCall::RealClass { signature } => Some(signature.call.as_str()),
        _ => None,
    });
    calls.collect()
}

fn has_selectors(library: &BromaLibrary) -> bool {
    let methods = library.classes.iter().flat_map(|class| &class.methods);
    methods.chain(&library.functions).any(broma::BromaMethod::takes_selector)
}

fn convention(receiver: Receiver) -> &'static str {
    match receiver {
        Receiver::None => "mirrorc::broma::Static",
        Receiver::Const | Receiver::Mutable => "mirrorc::broma::Member",
    }
}

/// Returns the initialiser of `Function::hook`. `scope` is the struct that describes the function.
pub fn hook_point(function: &Function, index: usize, scope: &str) -> String {
    let result =
        function.result.as_ref().map_or("void".into(), |_| format!("{scope}::returned::Spelled"));
    let parameters =
        (0..function.parameters.len()).map(|at| format!(", {scope}::argument_{at}::Spelled"));
    let (convention, parameters) = (convention(function.receiver), parameters.collect::<String>());
    format!(
        "&mirrorc::broma::Hook<MirrorcType, {index}, {convention}, {result}{parameters}>::point"
    )
}
