//! The Geode preset. It declares, in Broma, the types that the Geode bindings leave to Geode's C++
//! headers.

use crate::syntax::{BromaFile, FieldContent, FunctionSyntax, TypeSyntax, TypeSyntaxKind, split};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_model::broma::Platform;
use rustc_hash::FxHashSet;

const GEODE: [(&str, &str); 5] = [
    ("geode-values.bro", include_str!("../presets/geode/values.bro")),
    ("geode-interfaces.bro", include_str!("../presets/geode/interfaces.bro")),
    ("geode-objects.bro", include_str!("../presets/geode/objects.bro")),
    ("geode-nodes.bro", include_str!("../presets/geode/nodes.bro")),
    ("geode-game.bro", include_str!("../presets/geode/game.bro")),
];

/// The classes of other libraries, of which the bindings list only some members.
pub const GEODE_PARTIAL: [&str; 5] =
    ["cocos2d::*", "FMOD::*", "pugi::*", "DS_Dictionary", "CCContentManager"];

/// Returns the part of the preset that `files` need and that the project's `own` declarations do
/// not replace. Its files are named as if they were in `folder`.
pub fn geode<'a>(
    folder: &Utf8Path,
    files: impl Iterator<Item = &'a BromaFile>,
    own: &[BromaFile],
) -> Result<Vec<BromaFile>> {
    let parse =
        |(name, text): (&str, &str)| crate::parse(&folder.join(name), text.as_bytes(), None);
    let mut preset = GEODE.into_iter().map(parse).collect::<Result<Vec<_>>>()?;

    let mut needed = MentionedTypes::default();
    files.for_each(|file| needed.add_file(file, true));
    own.iter().for_each(|file| needed.add_file(file, true));
    loop {
        let before = needed.0.len();
        preset.iter().for_each(|file| needed.add_file(file, false));
        if needed.0.len() == before {
            break;
        }
    }

    let replaced: FxHashSet<_> = own.iter().flat_map(BromaFile::declared_names).collect();
    let is_kept = |name: &str| needed.has(name) && !replaced.contains(name);
    for file in &mut preset {
        file.is_preset = true;
        file.classes.retain(|it| is_kept(&it.head.name));
        file.enums.retain(|it| is_kept(&it.head.name));
        file.aliases.retain(|it| is_kept(&it.head.name));
    }
    Ok(preset)
}

/// Refuses `linux`, which is the default on a Linux machine although the game has no build for it.
/// Files that locate functions on Linux are accepted, since they describe another game with the
/// same conventions.
pub(crate) fn check_platform(platform: Platform, files: &[BromaFile]) -> Result<()> {
    let is_located = |function: &FunctionSyntax| {
        function.head.linked.has(platform) || function.bindings.number(platform).is_some()
    };
    let describes_platform = |file: &BromaFile| {
        let mut methods = file.classes.iter().flat_map(|class| &class.methods);
        methods.any(is_located) || file.functions.iter().any(is_located)
    };
    if platform != Platform::Linux || files.iter().any(describes_platform) {
        return Ok(());
    }
    let others = Platform::ALL.into_iter().filter(|it| *it != platform).map(Platform::name);
    let help = format!(
        "set `platform` under `[broma]` to the one that the mod is for: {}",
        Vec::from_iter(others).join(", ")
    );
    let message = "the platform is `linux`, which the game of the preset `geode` does not have";
    let note = "unless `platform` or a module's flags name one, the platform is this machine's";
    Err(Diagnostic::new(Code::InvalidProject, message).note(note).help(help).into())
}

/// The names of the types that some declarations use, without their scopes.
#[derive(Default)]
struct MentionedTypes(FxHashSet<String>);

impl MentionedTypes {
    fn has(&self, name: &str) -> bool {
        self.0.contains(split(name).1)
    }

    fn add_name(&mut self, name: &str) {
        if !self.has(name) {
            self.0.insert(split(name).1.to_owned());
        }
    }

    /// Adds the types that the file uses. Unless `all` is set, this looks only at declarations that
    /// are already in the set.
    fn add_file(&mut self, file: &BromaFile, all: bool) {
        for class in &file.classes {
            if !all && !self.has(&class.head.name) {
                continue;
            }
            self.add_name(&class.head.name);
            class.bases.iter().for_each(|base| self.add_type(&base.ty));
            class.methods.iter().for_each(|method| self.add_function(method));
            for field in &class.fields {
                if let FieldContent::Member { ty, .. } = &field.content {
                    self.add_type(ty);
                }
            }
        }
        for alias in &file.aliases {
            if all || self.has(&alias.head.name) {
                self.add_type(&alias.ty);
            }
        }
        file.functions.iter().for_each(|function| self.add_function(function));
    }

    fn add_function(&mut self, function: &FunctionSyntax) {
        let parameters = function.parameters.iter().map(|it| &it.ty);
        parameters.chain(&function.result).for_each(|ty| self.add_type(ty));
    }

    fn add_type(&mut self, ty: &TypeSyntax) {
        match &ty.form {
            TypeSyntaxKind::Named(name, arguments) => {
                self.add_name(name);
                arguments.iter().for_each(|it| self.add_type(it));
            }
            TypeSyntaxKind::Pointer(inner)
            | TypeSyntaxKind::Reference(inner, _)
            | TypeSyntaxKind::Array(inner, _) => self.add_type(inner),
            TypeSyntaxKind::Function(result, parameters) => {
                parameters.iter().chain([&**result]).for_each(|it| self.add_type(it))
            }
            TypeSyntaxKind::Number(_) => {}
        }
    }
}
