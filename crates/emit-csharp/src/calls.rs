//! The body of a member that calls a C function.

use crate::context::CSharpContext;
use crate::members::{self, CsharpMember};
use crate::names::{self, UNSAFE};
use crate::natives;
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{self, AbiCall, AbiEntry, AbiEntryKind, AbiResult, AbiTable, Action};
use mirrorc_lower::{Semantics, Wire};
use mirrorc_model::Receiver;

/// Writes the members of one table.
pub struct MemberWriter<'a> {
    pub context: &'a CSharpContext<'a>,
    pub table: &'a AbiTable<'a>,
    pub holder: String,
    /// The members are for a derived class, which may have its own version of a virtual function.
    pub always_virtual: bool,
}

/// The statements of a body, in the order in which they run.
#[derive(Default)]
pub struct BodyParts {
    /// These may run the caller's code, such as a query, so no address is taken before them.
    pub before: Vec<String>,
    pub addresses: Vec<String>,
    /// These hand an object over, which cannot be undone, so all else has been checked by then.
    pub handovers: Vec<String>,
    pub pinned: Vec<String>,
    /// The values that C++ uses while it may call back, as the arguments of `Use.Begin` after the
    /// first.
    pub uses: Vec<String>,
    pub arguments: Vec<String>,
    /// These report the pointers that C++ was given, even if the call has failed.
    pub keeps: Vec<String>,
    pub after: Vec<String>,
    pub kept_alive: Vec<String>,
}

impl<'a> MemberWriter<'a> {
    pub fn new(context: &'a CSharpContext<'a>, table: &'a AbiTable<'a>) -> Self {
        Self { context, table, holder: natives::holder(table), always_virtual: false }
    }

    /// Writes a method. `head` is the text before the parameters, and `tail` the text after them.
    pub fn method(
        &self,
        out: &mut Writer,
        member: &CsharpMember,
        this: &str,
        [head, tail]: [&str; 2],
    ) {
        member.document(out);
        if member.is_event() {
            out.line(head.replacen(&member.ty, &format!("event {}", member.ty), 1));
            return out.block("{", "}", |out| self.static_event_accessors(out, member));
        }
        if member.is_variable() {
            out.line(head);
            return out.block("{", "}", |out| self.variable_accessors(out, member));
        }
        attributes(out, member.call);
        put!(out, "{head}({}){tail}", member.declared());
        let names: Vec<_> = member.parameters.iter().map(|it| it.name.as_str()).collect();
        let body = |out: &mut Writer, call| self.body(out, call, this, &names, &member.ty);
        let Some(twin) = member.const_twin else { return body(out, (member.entry, member.call)) };
        out.block("{", "}", |out| {
            out.line("if (MirrorcReadOnly)");
            body(out, twin);
            out.line("else");
            body(out, (member.entry, member.call));
        });
    }

    fn variable_accessors(&self, out: &mut Writer, member: &CsharpMember) {
        let (holder, ty) = (&self.holder, &member.ty);
        if natives::is_constant(member.call) {
            return put!(out, "get => {holder}.{};", names::identifier(&member.entry.name));
        }
        if let Some(address) = self.address_of(member) {
            put!(out, "get => {UNSAFE}.ReadUnaligned<{ty}>({holder}.{address});");
            if self.setter_of(member).is_some() {
                put!(out, "set => {UNSAFE}.WriteUnaligned({holder}.{address}, value);");
            }
            return;
        }

        out.line("get");
        self.body(out, (member.entry, member.call), "", &[], &member.ty);
        if let Some(setter) = self.setter_of(member) {
            out.line("set");
            self.body(out, setter, "", &["value"], &member.ty);
        }
    }

    fn static_event_accessors(&self, out: &mut Writer, member: &CsharpMember) {
        for (accessor, method) in [("add", "Add"), ("remove", "Remove")] {
            out.line(accessor);
            out.block("{", "}", |out| {
                let getter = names::identifier(&member.entry.name);
                out.line("byte* __result;");
                put!(out, "mc::Api.Check({}.{getter}(&__result));", self.holder);
                put!(out, "{}.{method}(__result, value);", self.codec(member.call, None));
            });
        }
    }

    /// Finds the entry that returns a variable's address, which precedes the one that reads it.
    fn address_of(&self, variable: &CsharpMember) -> Option<String> {
        let mut pairs = self.table.entries.windows(2);
        let before = &pairs.find(|pair| std::ptr::eq(&pair[1], variable.entry))?[0];
        matches!(before.kind, AbiEntryKind::Address(_)).then(|| names::identifier(&before.name))
    }

    /// Finds the entry that assigns a variable, which follows the one that reads it.
    fn setter_of(&self, variable: &CsharpMember) -> Option<(&'a AbiEntry<'a>, &'a AbiCall<'a>)> {
        let mut calls =
            self.table.calls().skip_while(|(entry, _)| !std::ptr::eq(*entry, variable.entry));
        calls.nth(1).filter(|(_, call)| members::is_setter(call))
    }

    /// Writes the `get` or the `set` of a property that goes through its C function.
    pub fn accessor(&self, out: &mut Writer, member: &CsharpMember, verb: &str) {
        let Some(field) = member.field() else { return };
        let name =
            abi::names::of_property(verb.trim_start_matches("readonly "), &field.property.name);
        if let Some(found) = self.table.calls().find(|(entry, _)| entry.name == name) {
            attributes(out, found.1);
            out.line(verb);
            self.body(out, found, "this", &["value"], &member.ty);
        }
    }

    pub fn codec(&self, call: &AbiCall, index: Option<usize>) -> String {
        let name = match call.action {
            Action::Get(field) | Action::Set(field) => {
                abi::names::of_property("shape", &field.property.name)
            }
            _ => abi::names::of_shape(&call.shapes, index),
        };
        format!("{}.{name}", self.holder)
    }

    /// Writes a body. `this` is the expression for the object, and `ty` the type of the result.
    fn body(
        &self,
        out: &mut Writer,
        (entry, call): (&AbiEntry, &AbiCall),
        this: &str,
        names: &[&str],
        ty: &str,
    ) {
        let pointer = format!("{}.{}", self.holder, names::identifier(&entry.name));
        let mut parts = BodyParts::default();
        self.arguments(&mut parts, call, this, names);
        self.keeps(&mut parts, call, &pointer, names);
        let result = self.result(&mut parts, call, this, ty);
        let inheritances = self.inheritances(call, names);
        parts.after.extend(inheritances);
        self.name_heirs(&mut parts, call, names);
        let function = match call.action {
            Action::Virtual(_) if !self.always_virtual => {
                let own = format!("{}.base_{}", self.holder, &entry.name["virtual_".len()..]);
                format!("(MirrorcScripted ? {own} : {pointer})")
            }
            _ => pointer,
        };

        out.block("{", "}", |out| {
            if matches!(call.action, Action::Construct(_)) {
                // Loading here throws a failure as it is, and not wrapped by a type initializer.
                put!(out, "mc::Modules.{}.Load();", names::identifier(self.table.module));
            }
            if self.returns_wrapper(call) {
                out.line("mc::Reaper.Poll();");
            }
            let BodyParts { before, addresses, handovers, after, kept_alive, .. } = &parts;
            before.iter().chain(addresses).chain(handovers).for_each(|line| out.line(line));
            self.invoke(out, call, &function, &parts);

            let mut result = result;
            let has_more = after.len() + kept_alive.len() > 0;
            if let Some(value) = result.take_if(|it| *it != "__result" && has_more) {
                put!(out, "var __value = {value};");
                result = Some("__value".to_owned());
            }
            after.iter().for_each(|line| out.line(line));
            kept_alive.iter().for_each(|name| put!(out, "global::System.GC.KeepAlive({name});"));
            result.into_iter().for_each(|value| put!(out, "return {value};"));
        });
    }

    fn invoke(&self, out: &mut Writer, call: &AbiCall, function: &str, parts: &BodyParts) {
        let statements = |out: &mut Writer| {
            if constructs_wrapper(call) {
                self.construct(out, call, function, parts);
                parts.keeps.iter().for_each(|line| out.line(line));
            } else {
                checked_call(out, function, "", parts, &parts.keeps);
            }
        };
        if parts.pinned.is_empty() {
            return statements(out);
        }
        parts.pinned.iter().for_each(|pin| put!(out, "fixed (void* {pin})"));
        out.block("{", "}", statements);
    }

    fn construct(&self, out: &mut Writer, call: &AbiCall, function: &str, parts: &BodyParts) {
        let plain = |out: &mut Writer, script: &str| {
            checked_call(out, function, script, parts, &[]);
            put!(out, "MirrorcOwn({}.the_class, __result);", self.holder);
        };
        if !call.takes_script {
            return plain(out, "");
        }
        let own = self.table.class().map(|it| self.context.types.named(it.def)).unwrap_or_default();
        out.line("global::System.Type __type = ((object)this).GetType();");
        put!(out, "if (__type == typeof({own}))");
        out.block("{", "}", |out| plain(out, "null, "));
        put!(out, "else if (!MirrorcMakeNativeHalf({}))", !call.arguments.is_empty());
        out.block("{", "}", |out| {
            out.line("var __subclass = new mc::Scripts.Subclass(this);");
            out.line(
                "mc::Script __script = mc::Scripts.Hold(__subclass, &MirrorcInvoke, __type.Assembly);",
            );
            unchecked_call(out, function, "&__script, ", parts);
            put!(out, "__subclass.Constructed({}.the_class, __error, __result);", self.holder);
        });
    }

    /// Whether it is called on a wrapper, as opposed to a value struct or nothing.
    pub fn has_wrapper(&self, call: &AbiCall) -> bool {
        call.receiver != Receiver::None
            && self.table.class().is_some_and(|it| it.semantics == Semantics::Reference)
    }
}

/// Whether the call is the constructor of a wrapper, as opposed to that of a value struct.
pub fn constructs_wrapper(call: &AbiCall) -> bool {
    matches!(call.result, Some(AbiResult::Made(Wire::Object(_))))
}

fn attributes(out: &mut Writer, call: &AbiCall) {
    let converts =
        call.arguments.iter().any(|it| matches!(it.crossing.wire, Wire::Text | Wire::Boxed));
    if converts || matches!(call.action, Action::Construct(_)) {
        out.line("[SkipLocalsInit]");
    } else {
        // Inlining lets the JIT set up the native call's stack frame once for the caller's whole
        // loop.
        out.line("[SkipLocalsInit, MethodImpl(MethodImplOptions.AggressiveInlining)]");
    }
}

/// Writes a call that throws on failure. `script` precedes the arguments, and `then` runs even if
/// the call has failed.
fn checked_call(
    out: &mut Writer,
    function: &str,
    script: &str,
    parts: &BodyParts,
    then: &[String],
) {
    if parts.uses.is_empty() && then.is_empty() {
        return put!(out, "mc::Api.Check({function}({script}{}));", parts.arguments.join(", "));
    }
    unchecked_call(out, function, script, parts);
    then.iter().for_each(|line| out.line(line));
    out.line("mc::Api.Check(__error);");
}

/// Writes a call that leaves its status in `__error`.
fn unchecked_call(out: &mut Writer, function: &str, script: &str, parts: &BodyParts) {
    let mut callee = function;
    if !parts.uses.is_empty() {
        // Reading the pointer loads the module, which may throw, and nothing may throw during a
        // use.
        put!(out, "var __function = {function};");
        callee = "__function";
    }
    for (index, used) in parts.uses.iter().enumerate() {
        put!(out, "mc::Use __use{index};");
        put!(out, "mc::Use.Begin(&__use{index}, {used});");
    }
    put!(out, "mc::Error* __error = {callee}({script}{});", parts.arguments.join(", "));
    if !parts.uses.is_empty() {
        out.line("mc::Use.End(&__use0);");
    }
}
