//! Writes `Foo.generated.cs`.

use crate::calls::MemberWriter;
use crate::context::CSharpContext;
use crate::{PREAMBLE, classes, members, names, natives, values};
use mirrorc_emit::{GeneratedFile, Writer, header_group::HeaderGroup, put, start};
use mirrorc_lower::abi::{AbiTable, AbiTableOwner, Action};
use mirrorc_lower::{Semantics, Skip};

/// The compiler's warnings about C++'s names, about `==` without `Equals`, and about missing
/// documentation.
const SUPPRESSED_WARNINGS: &str = "CS0108, CS0114, CS0465, CS0660, CS0661, CS1591, CS8981";

pub fn open(out: &mut Writer) {
    out.line(PREAMBLE);
    put!(out, "#pragma warning disable {SUPPRESSED_WARNINGS}");
    out.gap();
    out.line(
        "using System.Runtime.CompilerServices;\nusing Mirrorc.Generated;\nusing mc = Mirrorc;",
    );
    out.gap();
}

pub fn file<'a>(
    context: &'a CSharpContext<'a>,
    group: &HeaderGroup,
    tables: &[&'a AbiTable<'a>],
    skipped: &mut Vec<Skip>,
) -> GeneratedFile {
    let mut out = start(group);
    open(&mut out);
    for &table in tables {
        let writer = MemberWriter::new(context, table);
        let mut scope: Vec<_> = table.name.split("::").collect();
        scope.pop();
        match table.subject {
            AbiTableOwner::Enum(def) => {
                within(&mut out, context, &scope, &|out| values::enumeration(out, def))
            }
            AbiTableOwner::Class(class) => {
                let members = members::of_class(context, table, skipped);
                if !matches!(class.semantics, Semantics::Mirror(_)) {
                    within(&mut out, context, &scope, &|out| match class.semantics {
                        Semantics::Reference => classes::write(out, &writer, class, &members),
                        _ => values::structure(out, &writer, class, &members),
                    });
                }
                if class.semantics != Semantics::Reference {
                    values::extensions(&mut out, &writer, class, &members);
                }
            }
            AbiTableOwner::Exports => exports(&mut out, &writer),
        }
    }
    let mut called = tables.iter().filter(|table| !table.entries.is_empty()).peekable();
    if called.peek().is_some() {
        out.gap();
        out.line("namespace Mirrorc.Generated");
        out.block("{", "}", |out| called.for_each(|table| natives::write(out, context, table)));
    }
    mirrorc_emit::file(group.module, format!("{}.generated.cs", group.stem), out)
}

fn exports(out: &mut Writer, writer: &MemberWriter) {
    let class_of = |member: &members::CsharpMember<'_>| match member.call.action {
        Action::Free(export) => export.class.join("::"),
        _ => String::new(),
    };
    let all = writer.context.exports_beside(writer.table);
    for members in all.chunk_by(|a, b| class_of(a) == class_of(b)) {
        let name = class_of(&members[0]);
        let segments: Vec<_> = name.split("::").collect();
        within(out, writer.context, &segments[..segments.len() - 1], &|out| {
            put!(out, "{}", reopened(writer.context, &segments));
            out.block("{", "}", |out| {
                for member in members {
                    let head = format!("public static unsafe {} {}", member.ty, member.name);
                    writer.method(out, member, "", [&head, ""]);
                }
            });
        });
    }
}

/// The head of another part of the class with these segments.
fn reopened(context: &CSharpContext, segments: &[&str]) -> String {
    let kind = match context.declared(&segments.join("::")).map(|class| class.semantics) {
        None => "public static partial class",
        Some(Semantics::Reference) => "partial class",
        Some(Semantics::Value | Semantics::Mirror(_)) => "partial struct",
    };
    format!("{kind} {}", names::path(segments.last().copied()))
}

/// Opens the namespace, and then each class, that `scope` names.
fn within(out: &mut Writer, context: &CSharpContext, scope: &[&str], body: &dyn Fn(&mut Writer)) {
    fn nest(out: &mut Writer, heads: &[String], body: &dyn Fn(&mut Writer)) {
        let [head, rest @ ..] = heads else { return body(out) };
        out.line(head);
        out.block("{", "}", |out| nest(out, rest, body));
    }
    let is_class = |index: &usize| context.declared(&scope[..=*index].join("::")).is_some();
    let first_class = (0..scope.len()).find(is_class).unwrap_or(scope.len());
    let namespace = format!("namespace {}", names::path(scope[..first_class].iter().copied()));
    let classes = (first_class..scope.len()).map(|index| reopened(context, &scope[..=index]));
    let heads: Vec<_> = (first_class > 0).then_some(namespace).into_iter().chain(classes).collect();
    out.gap();
    nest(out, &heads, body);
}
