//! Prints `<Module>.broma.h`, which declares the library's classes, enums and functions.

use super::functions::{SignatureUse, define, head};
use crate::{include, start_from};
use mirrorc_emit::{Writer, cpp::confirm::integer_literal, put};
use mirrorc_model::Receiver;
use mirrorc_model::broma::{
    self, BromaCall, BromaClass, BromaEnum, BromaFieldContent, BromaLibrary, BromaMethod,
    DEFAULTED, MethodRole,
};

/// Opens a namespace only when something goes in it.
struct Scopes<'a> {
    out: &'a mut Writer,
    open: &'a str,
}

impl<'a> Scopes<'a> {
    /// Enters the namespace of `path`, and returns its unqualified name.
    fn enter(&mut self, path: &'a str) -> &'a str {
        let (scope, name) = path.rsplit_once("::").unwrap_or(("", path));
        if scope != self.open {
            if !self.open.is_empty() {
                put!(self.out, "}} // namespace {}", self.open);
            }
            self.out.gap();
            if !scope.is_empty() {
                put!(self.out, "namespace {scope} {{");
            }
            self.open = scope;
        }
        name
    }
}

pub fn header(library: &BromaLibrary) -> Writer {
    let (module, platform) = (&library.module, library.platform.name());
    let mut out = start_from(&format!("the module {module}"));
    out.line("#pragma once");
    out.gap();
    out.line("#include <mirrorc/broma.h>");
    out.gap();
    put!(out, "#ifndef MIRRORC_BROMA_{}", platform.to_uppercase());
    let remedy = match library.platform.is_microsoft() {
        true => ", which means MSVC's ABI on x86-64: use MSVC or clang-cl, not MinGW, or change",
        false => ", and this compiler builds for another: change",
    };
    put!(out, "#error \"{module} was generated for {platform}{remedy} `platform` under [broma]\"");
    out.line("#endif");
    out.gap();
    library.includes.iter().for_each(|header| include(&mut out, header));
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.line("#if defined(__GNUC__) || defined(__clang__)");
    out.line("#pragma GCC diagnostic ignored \"-Winaccessible-base\"\n#endif");
    out.gap();
    put!(out, "namespace {} {{", broma::namespace(module));
    out.gap();
    out.line("/// Call this before anything else here, and again if a base address changes.");
    out.line("void attach(const mirrorc::broma::Host& host);");
    out.gap();
    out.line("extern mirrorc::broma::Library mirrorc_library;");
    out.line("extern mirrorc::broma::File mirrorc_files[];");
    out.gap();
    if super::has_selectors(library) {
        out.line("extern mirrorc::broma::Selectors mirrorc_selectors;");
        out.gap();
    }
    out.line(
        "/// Releases the targets of selectors that nothing else retains. Call it once a frame.",
    );
    out.line("void collect();");
    out.gap();
    if library.includes.iter().any(|header| header == broma::GEODE_CONTAINERS) {
        out.line("namespace gd = mirrorc::broma::gd;");
        out.gap();
    } else if library.includes.iter().any(|header| header.starts_with('<')) {
        out.block("namespace gd {", "}", |out| out.line("using namespace ::std;"));
        out.gap();
    }
    if !library.undeclared.is_empty() {
        out.block("namespace undeclared {", "}", |out| {
            library.undeclared.iter().for_each(|name| put!(out, "struct {name};"));
        });
        out.gap();
    }
    declare_all(&mut Scopes { out: &mut out, open: "" }, library);
    out.gap();
    put!(out, "}} // namespace {}", broma::namespace(module));
    out.gap();
    out.line("MIRRORC_QUIET_END");
    out
}

fn declare_all<'a>(scopes: &mut Scopes<'a>, library: &'a BromaLibrary) {
    for class in &library.classes {
        let name = scopes.enter(&class.path);
        put!(scopes.out, "struct {name};");
    }
    for item in &library.enums {
        let name = scopes.enter(&item.path);
        enumeration(scopes.out, name, item);
    }
    for (path, cpp) in &library.aliases {
        let name = scopes.enter(path);
        put!(scopes.out, "using {name} = {cpp};");
    }
    let namespace = broma::namespace(&library.module);
    for class in &library.classes {
        let name = scopes.enter(&class.path);
        class_definition(scopes.out, &namespace, name, class);
    }
    for class in library.classes.iter().filter(|class| class.is_interface) {
        let name = scopes.enter(&class.path);
        interface(scopes.out, name, class);
    }
    scopes.out.gap();
    for function in &library.functions {
        let name = scopes.enter(&function.name).to_owned();
        head(
            scopes.out,
            "auto ",
            &BromaMethod { name, ..function.clone() },
            SignatureUse::Declaration,
            ";",
        );
    }
    scopes.enter("");
}

fn enumeration(out: &mut Writer, name: &str, item: &BromaEnum) {
    let scoped = if item.is_scoped { " class" } else { "" };
    out.gap();
    out.block(format_args!("enum{scoped} {name} : {} {{", item.underlying), "};", |out| {
        for (name, value) in &item.enumerators {
            put!(out, "{name} = {},", integer_literal(*value));
        }
    });
    out.gap();
}

fn class_definition(out: &mut Writer, namespace: &str, name: &str, class: &BromaClass) {
    let table = class.has_own_table.then(|| format!("mirrorc::broma::Table<{name}>"));
    let bases = class.bases.iter().map(|base| format!("{namespace}::{}", base.path));
    let bases = table.into_iter().chain(bases).collect::<Vec<_>>().join(", ");
    let colon = if bases.is_empty() { "" } else { " : " };
    out.gap();
    out.block(format_args!("struct {name}{colon}{bases} {{"), "};", |out| {
        special_members(out, name, class);
        out.gap();
        for method in
            class.methods.iter().filter(|it| it.role == MethodRole::Function || !class.is_borrowed)
        {
            let start = match (method.role, method.receiver) {
                (MethodRole::Function, Receiver::None) => "static auto ",
                (MethodRole::Function, _) => "auto ",
                _ => "",
            };
            let is_defaulted =
                method.call == BromaCall::Body && method.body.as_deref() == Some(DEFAULTED);
            head(
                out,
                start,
                method,
                SignatureUse::Declaration,
                if is_defaulted { " = default;" } else { ";" },
            );
        }
        out.gap();
        for field in &class.fields {
            match &field.content {
                BromaFieldContent::Member { name, cpp } => put!(out, "{cpp} {name};"),
                BromaFieldContent::Bytes { size, align } => {
                    put!(
                        out,
                        "alignas({align}) unsigned char mirrorc_at_{}[{size}];",
                        field.offset
                    );
                }
            }
        }
        out.gap();
        out.line("static const mirrorc::broma::Class mirrorc_class;");
        if class.is_polymorphic {
            out.line(
                "auto MirrorcReal() const { return mirrorc::broma::real(mirrorc_library, this); }",
            );
        }
        if class.is_interface {
            out.line("struct MirrorcVirtuals;");
        }
    });
    out.gap();
}

fn special_members(out: &mut Writer, name: &str, class: &BromaClass) {
    if class.is_borrowed || class.has_constructors {
        put!(out, "explicit {name}(mirrorc::broma::Never);");
    }
    if class.is_borrowed {
        put!(out, "{name}(const {name}&) = delete;");
        put!(out, "void operator=(const {name}&) = delete;");
        return put!(out, "~{name}() = delete;");
    }
    let is_default =
        |it: &BromaMethod| it.role == MethodRole::Constructor && it.parameters.is_empty();
    if class.has_constructors && class.is_constructible && !class.methods.iter().any(is_default) {
        put!(out, "{name}() = default;");
    }
    let copies = |it: &BromaMethod| {
        it.role == MethodRole::CopyConstructor && it.body.as_deref() != Some(DEFAULTED)
    };
    if class.methods.iter().any(copies) {
        out.block(format_args!("{name}& operator=(const {name}& other) {{"), "}", |out| {
            out.line("return mirrorc::broma::assign(*this, other);");
        });
    }
}

/// Writes a class with the same virtual table as the interface. The class that lets a script
/// implement the interface derives from it.
fn interface(out: &mut Writer, name: &str, class: &BromaClass) {
    out.gap();
    out.block(format_args!("struct {name}::MirrorcVirtuals {{"), "};", |out| {
        for method in class.methods.iter().filter(|it| matches!(it.call, BromaCall::Slot { .. })) {
            let own = |call| BromaMethod { call, ..method.clone() };
            match (method.role, method.is_located(), &method.body) {
                (MethodRole::Destructor, ..) => out.line("virtual ~MirrorcVirtuals() = default;"),
                (_, true, _) => define(out, "virtual auto ", &own(BromaCall::Direct), name),
                (_, _, Some(_)) => define(out, "virtual auto ", &own(BromaCall::Body), name),
                _ if method.result == "void" => {
                    head(out, "virtual auto ", method, SignatureUse::UserBody, " {}")
                }
                _ => head(out, "virtual auto ", method, SignatureUse::Definition, " = 0;"),
            }
        }
    });
    out.gap();
}
