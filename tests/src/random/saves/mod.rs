//! Random types in two versions. A program built with the first saves random values, and one built
//! with the second loads them.
//!
//! Both programs work a value out from its seed and its place, so the second knows what to expect
//! without reading any save.

mod changes;
mod header;
mod types;

use crate::{GCC, Runnable, Sandbox};
use fastrand::Rng;
use std::fs;
use types::Schema;

/// Tries `values` values of each of `structs` structs.
pub fn trial(seed: u64, structs: usize, values: usize) {
    let mut rng = Rng::with_seed(seed);
    let first = Schema::random(structs, &mut rng);
    let second = first.changed(&mut rng);
    let build = |schema: &Schema| {
        let sandbox = Sandbox::copy_of("tests/fixtures/random-saves");
        sandbox.header("src/Types.h", &header::declarations(schema));
        sandbox.write("fills.inl", header::fills(schema));
        assert_eq!(sandbox.generate().success().stderr, "", "seed {seed}");
        let flags = ["-std=c++17", "-fno-rtti", "-fno-exceptions"];
        let program = sandbox.cxx(GCC).flags(flags).json().build(&["main.cpp"]);
        (sandbox, program)
    };
    let (writer, reader) = rayon::join(|| build(&first), || build(&second));

    let folder = writer.0.path("saves");
    fs::create_dir(&folder).unwrap();
    let count = structs * values;
    for ((sandbox, program), task) in [(&writer, "write"), (&reader, "read")] {
        let mut command = sandbox.command(program);
        let run = command.args([task, folder.as_str(), &values.to_string()]).run();
        assert_eq!(run.stderr, "", "seed {seed}");
        assert_eq!(run.success().stdout, format!("{count} values\n"), "seed {seed}");
    }

    for number in 0..count {
        let file = fs::read(folder.join(format!("{number}.bin"))).unwrap();
        let mut json = Vec::new();
        mirrorc_saves::Save::open(&file).unwrap().write_json(&mut json).unwrap();
        let expected = fs::read_to_string(folder.join(format!("{number}.json"))).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), expected, "seed {seed}, value {number}");
    }
}
