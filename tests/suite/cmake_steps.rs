//! When the CMake package runs mirrorc: after what it needs, and only if something has changed.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::{Runnable, Sandbox};

const GENERATORS: [&str; 2] = ["Ninja", "Unix Makefiles"];
const ONLY_GENERATE: &[&str] = &["--target", "mirrorc_generate"];

/// A command that writes the header `gen/<name>.h`, which gives the macro `<name>` a value.
fn generator_of(name: &str, value: u32) -> String {
    format!(
        "add_custom_command(OUTPUT gen/{name}.h VERBATIM COMMAND sh -c \
         \"mkdir -p gen; printf '\\\\043define {name} {value}' > gen/{name}.h\")"
    )
}

#[test]
fn headers_that_the_build_generates_are_there_before_mirrorc_runs() {
    for generator in GENERATORS {
        let build = Build::with_lists(&format!(
            "add_subdirectory(library)\nadd_subdirectory(game)\n{}\n\
             add_custom_target(Loose DEPENDS gen/Loose.h)",
            generator_of("Loose", 4)
        ));
        let library = format!(
            "{}\nadd_library(Library a.cpp gen/Linked.h)\nadd_library(my::library ALIAS Library)\n\
             target_include_directories(Library PUBLIC . ${{CMAKE_CURRENT_BINARY_DIR}}/gen)",
            generator_of("Linked", 2)
        );
        let game = format!(
            "add_library(Game a.cpp)\nmirrorc_reflect(Game DEPENDS Loose)\n{}\n\
             target_sources(Game PRIVATE gen/Own.h)\ntarget_link_libraries(Game PRIVATE my::library)\n\
             target_include_directories(Game PRIVATE ${{CMAKE_CURRENT_BINARY_DIR}}/gen \
             ${{CMAKE_BINARY_DIR}}/gen)",
            generator_of("Own", 1)
        );
        let sandbox = &build.0;
        for (folder, lists) in [("library", library), ("game", game)] {
            sandbox.write(&source(&format!("{folder}/CMakeLists.txt")), lists);
            sandbox.write(&source(&format!("{folder}/a.cpp")), "");
        }
        sandbox.write(&source("library/Library.h"), "#include <Linked.h>\n");
        sandbox.header(
            &source("game/Sum.h"),
            "#include \"Own.h\"\n#include \"Library.h\"\n#include \"Loose.h\"\n\
             REFLECT() enum class ESum { All = Own + Linked + Loose };",
        );
        build.configure(generator).run().success();
        build.make(ONLY_GENERATE).success();

        let project = format!("{BUILD}/mirrorc-project/mirrorc.toml");
        let model = sandbox.mirrorc(&["model", &project]).run().model();
        assert_eq!(model.ty("ESum")["enumerators"][0]["value"], 7, "{generator}");
        assert_eq!(build.written(ONLY_GENERATE), [""; 0], "{generator}");
    }
}

#[test]
fn a_header_that_only_sources_include_may_come_from_a_program_with_reflected_code() {
    let build = Build::with_lists(
        "add_executable(Cooker cooker/a.cpp)\nmirrorc_reflect(Cooker)\n\
         add_custom_command(OUTPUT Cooked.h COMMAND Cooker DEPENDS Cooker)\n\
         add_library(Assets cooker/a.cpp Cooked.h)\n\
         add_library(Game cooker/a.cpp)\nmirrorc_reflect(Game)\n\
         target_link_libraries(Game PRIVATE Assets)",
    );
    build.0.write(&source("cooker/a.cpp"), "");
    build.configure("Ninja").run().success();
    build.make(ONLY_GENERATE).success();
}

#[test]
fn a_folder_with_punctuation_in_its_name_is_generated_for_once_after_each_change() {
    let sandbox = Sandbox::empty();
    for folder in ["C#", "$cash [old]", "Tom & Jerry's"] {
        sandbox.mirrorc(&["init", folder]).run().success();
        for generator in GENERATORS {
            let build = format!("{folder}/{generator}");
            let mut configure = sandbox.command("cmake");
            configure.env("XDG_CACHE_HOME", sandbox.cache_dir());
            configure.args(["-S", folder, "-B", &build, "-G", generator, "-Werror=dev"]);
            assert_eq!(configure.run().success().stderr, "");

            let runs_mirrorc = || {
                let run =
                    sandbox.command("cmake").args(["--build", &build]).args(ONLY_GENERATE).run();
                run.success().stdout.contains("Generating reflection")
            };
            assert_eq!([runs_mirrorc(), runs_mirrorc()], [true, false], "{build}");
            let header = format!("{folder}/src/Health.h");
            sandbox.write(&header, sandbox.read(&header) + "\n");
            assert_eq!([runs_mirrorc(), runs_mirrorc()], [true, false], "{build}");
            assert!(sandbox.path(&build).join("intermediates/Reflection/Game").is_dir());
        }
    }
}

/// Ninja stands in for Visual Studio, which takes a folder among the inputs for a missing file.
#[test]
fn for_visual_studio_a_source_tells_of_a_new_header_and_no_folder_does() {
    let build = Build::with_lists(
        "set(CMAKE_GENERATOR \"Visual Studio 17 2022\")\nadd_library(Game a.cpp)\nmirrorc_reflect(Game)",
    );
    let sandbox = &build.0;
    sandbox.write(&source("a.cpp"), "").bare_header(&source("A.h"), "REFLECT() enum class EA {};");
    build.configure("Ninja").run().success();
    build.make(ONLY_GENERATE).success();
    let depfile = sandbox.read(&format!("{BUILD}/intermediates/mirrorc.d")).replace("\\ ", " ");
    let inputs: Vec<_> = depfile.lines().filter_map(|line| line.strip_suffix(':')).collect();
    assert!(inputs.contains(&sandbox.path(&source("A.h")).as_str()), "{inputs:?}");
    assert!(inputs.iter().all(|path| sandbox.path(path).is_file()), "{inputs:?}");

    sandbox.bare_header(&source("B.h"), "REFLECT() enum class EB {};");
    sandbox.write(&source("a.cpp"), "#include \"B.h\"\n");
    assert!(build.written(ONLY_GENERATE).contains(&"B.generated.h".to_owned()));
}
