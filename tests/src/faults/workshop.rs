use crate::{Run, Runnable, Sandbox, Tree};
use std::fs;

/// Each bit of a version chooses one thing: see [`Workshop::set`].
pub const VERSIONS: usize = 8;

const PROJECT: &str = "emit = [\"csharp\", \"luau\"]\nshards = 2\n\
    [[module]]\nname = \"Game\"\npath = \"src\"\ninclude_dirs = [\"vendor\"]\n";

/// The user's own files, which are in the output folder.
const FOREIGN: [&str; 3] = ["notes.txt", "Reflection/Game/Mine.generated.h", "Luau/.mirrorc-notes"];

/// A tiny project in several versions, with the output of a clean build of each.
pub struct Workshop {
    sandbox: Sandbox,
    clean: [std::sync::OnceLock<(Tree, String)>; VERSIONS],
}

impl std::ops::Deref for Workshop {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Default for Workshop {
    fn default() -> Self {
        Self::new()
    }
}

impl Workshop {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("mirrorc.toml", PROJECT);
        Self { sandbox, clean: Default::default() }
    }

    /// The texts of the external header and of one in the module. Versions have the same length.
    pub fn texts(version: usize) -> [(&'static str, String); 2] {
        let kind = |bit: usize| if version & bit == 0 { "char" } else { "long" };
        [
            ("vendor/lib.h", format!("#pragma once\nusing FFar = {};\n", kind(1))),
            (
                "src/Units.h",
                format!("#pragma once\n#include <lib.h>\nusing FNear = {};\n", kind(2)),
            ),
        ]
    }

    /// Writes the files that differ in `version`. A new `salt` forces a parse, but changes no
    /// output.
    pub fn set(&self, version: usize, salt: u32) {
        let header = |stem: &str, body: &str| {
            let includes = format!("#include \"Units.h\"\n#include \"{stem}.generated.h\"");
            let text = format!("#pragma once\n#include <mirrorc/markers.h>\n{includes}\n{body}\n");
            (format!("src/{stem}.h"), text)
        };
        let (coming, going) = if version & 4 == 0 { ("Cart", "Crate") } else { ("Crate", "Cart") };
        let class = |name: &str, members: &str| {
            format!("REFLECT() struct {name} {{ GENERATED_BODY() {members} }};")
        };
        let headers = [
            header("Axe", &class("FAxe", "PROPERTY(Shiny) FFar Edge;")),
            header(
                "Bow",
                &class(
                    "FBow",
                    &format!("PROPERTY() FNear Pull; PROPERTY() FFar Reach; /*{salt}*/"),
                ),
            ),
            header(coming, &class(&format!("F{coming}"), "FUNCTION() FNear Load(FFar);")),
        ];
        let texts = Self::texts(version).map(|(path, text)| (path.to_owned(), text));
        for (path, text) in texts.into_iter().chain(headers) {
            if fs::read_to_string(self.path(&path)).ok().as_ref() != Some(&text) {
                self.write(&path, text);
            }
        }
        _ = fs::remove_file(self.path(&format!("src/{going}.h")));
    }

    /// Returns the result of a clean build. The project must be at `version`, with no run in
    /// progress.
    fn clean(&self, version: usize) -> &(Tree, String) {
        self.clean[version].get_or_init(|| {
            let (out, aside) = (self.path("intermediates"), self.path("../aside"));
            fs::rename(&out, &aside).unwrap();
            let run = self.mirrorc(&["generate", "--no-cache", "--message-format", "json"]).run();
            self.add_foreign_files();
            let tree = self.tree("intermediates");
            fs::remove_dir_all(&out).and_then(|()| fs::rename(aside, out)).unwrap();
            (tree, run.success().stderr.clone())
        })
    }

    fn add_foreign_files(&self) {
        FOREIGN.iter().for_each(|name| _ = self.write(&format!("intermediates/{name}"), "mine"));
    }

    /// Asserts that `run` left the output of a clean build, and that no build system would miss a
    /// change.
    #[track_caller]
    pub fn assert_clean(&self, version: usize, run: &Run, context: &str) {
        assert_eq!(run.status, Some(0), "{context}\n{}", run.stderr);
        if FOREIGN.iter().all(|name| !self.path("intermediates").join(name).exists()) {
            self.add_foreign_files();
        }
        let (tree, diagnostics) = self.clean(version);
        assert_eq!(self.tree("intermediates").changed(tree), [""; 0], "{context}");
        assert_eq!(&run.stderr, diagnostics, "{context}");

        let folder = self.path("intermediates/Reflection/Game");
        let time = |name: &str| folder.join(name).metadata().and_then(|it| it.modified()).ok();
        for shard in ["ReflectionUnity_0.gen.cpp", "ReflectionUnity_1.gen.cpp"] {
            let text = fs::read_to_string(folder.join(shard)).unwrap();
            for source in text.split('"').filter(|name| name.ends_with(".cpp")) {
                assert!(time(source) <= time(shard), "{context}: {shard} is older than {source}");
            }
        }
    }
}
