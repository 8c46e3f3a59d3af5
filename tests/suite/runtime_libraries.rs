//! Modules in static and shared libraries: `tests/fixtures/libraries`.

use camino::Utf8PathBuf;
use mirrorc_tests::{CLANG, Cxx, GCC, Runnable, Sandbox};

const VENDOR_OUTPUT: &str = "vendored/Reflection/Vendor";

struct Build<'a> {
    sandbox: &'a Sandbox,
    cxx: Cxx<'a>,
}

impl Build<'_> {
    fn compile(&self, source: &str) -> Utf8PathBuf {
        self.cxx.objects(&[self.sandbox.path(source)]).remove(0)
    }

    fn module(&self, name: &str) -> Utf8PathBuf {
        self.compile(&format!("intermediates/Reflection/{name}/ReflectionUnity_0.gen.cpp"))
    }

    fn archive(&self, object: &Utf8PathBuf) -> Utf8PathBuf {
        let archive = object.with_extension("a");
        self.sandbox.command("ar").arg("rc").args([&archive, object]).run().success();
        archive
    }

    fn link(&self, output: &str, inputs: &[&Utf8PathBuf]) -> Utf8PathBuf {
        let path = self.sandbox.path(output);
        let shared = output.ends_with(".so").then_some(["-shared", "-Wl,-z,defs"]);
        let mut command = self.cxx.command();
        command.args(shared.iter().flatten()).args(inputs).arg("-o").arg(&path).run().success();
        path
    }
}

fn check(compiler: &'static str) {
    let sandbox = Sandbox::copy_of("tests/fixtures/libraries");
    sandbox.generate().success();
    sandbox.mirrorc(&["generate", "vendor.toml", "--out", "vendored"]).run().success();
    let flags = ["-fPIC", "-fvisibility=hidden", "-I", VENDOR_OUTPUT];
    let build = Build { sandbox: &sandbox, cxx: sandbox.cxx(compiler).flags(flags) };
    let [core, ghost, mist] = ["Core", "Ghost", "Mist"].map(|name| build.module(name));
    let vendor = build.compile(&format!("{VENDOR_OUTPUT}/ReflectionUnity_0.gen.cpp"));
    let runtime = build.cxx.runtime().into_iter().find(|it| it.ends_with("runtime.o")).unwrap();

    for object in [&core, &ghost, &runtime] {
        let sections = sandbox.command("objdump").arg("-h").arg(object).run();
        let sections = &sections.success().stdout;
        assert!(sections.contains(".data.rel.ro"), "{object} has no constant tables");
        assert!(!sections.contains(".init_array"), "{object} does work before main");
    }

    let archives = [&ghost, &mist, &core, &vendor].map(|object| build.archive(object));
    let main = build.compile("static.cpp");
    let inputs: Vec<_> = [&main].into_iter().chain(&archives).chain([&runtime]).collect();
    sandbox.command(build.link("static", &inputs)).run().success();

    let runtime = build.link("runtime.so", &[&runtime]);
    let core = build.link("core.so", &[&core, &runtime]);
    let ghost = build.link("ghost.so", &[&ghost, &core, &runtime]);
    let mist = build.link("mist.so", &[&mist, &core, &runtime]);
    let host = build.link("host", &[&build.compile("host.cpp"), &core, &runtime]);
    sandbox.command(host).args([ghost, mist]).run().success();
}

#[test]
fn modules_link_load_and_unload_under_gcc() {
    check(GCC);
}

#[test]
fn modules_link_load_and_unload_under_clang() {
    check(CLANG);
}
