//! The body of a member that calls a C function.

use crate::context::Context;
use crate::members::Member;
use crate::{names, natives};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{self, Action, Call, Entry, Outcome, Table};
use mirrorc_lower::{Argument, Crossing, Direction, Semantics, Wire};
use mirrorc_model::{Passing, Receiver, Scalar, Type};

/// Writes the members of one table.
pub struct Caller<'a> {
    pub context: &'a Context<'a>,
    pub table: &'a Table<'a>,
    pub holder: String,
    /// It writes for a derived class, which may have its own version of a virtual function.
    pub always_virtual: bool,
}

#[derive(Default)]
struct Steps {
    before: Vec<String>,
    pinned: Vec<String>,
    arguments: Vec<String>,
    after: Vec<String>,
    kept: Vec<String>,
}

impl<'a> Caller<'a> {
    pub fn new(context: &'a Context<'a>, table: &'a Table<'a>) -> Self {
        Self { context, table, holder: natives::holder(table), always_virtual: false }
    }

    /// `head` is all that stands before the parameters, and `tail` all that follows them.
    pub fn method(&self, out: &mut Writer, member: &Member, this: &str, [head, tail]: [&str; 2]) {
        member.document(out);
        let wires = || member.call.arguments.iter().map(|it| it.crossing.wire);
        if wires().any(|wire| matches!(wire, Wire::Text)) {
            out.line("[SkipLocalsInit]");
        } else if !member.is_constructor() && !wires().any(|wire| matches!(wire, Wire::Boxed)) {
            // The frame of a native call is then set up once for the caller's whole loop.
            out.line("[MethodImpl(MethodImplOptions.AggressiveInlining)]");
        }
        put!(out, "{head}({}){tail}", member.declared());
        let names: Vec<_> = member.parameters.iter().map(|it| it.name.as_str()).collect();
        self.body(out, (member.entry, member.call), this, &names, &member.ty);
    }

    /// The `get` or the `set` of a property that goes through its C function.
    pub fn accessor(&self, out: &mut Writer, member: &Member, verb: &str) {
        let Some(field) = member.field() else { return };
        let name =
            abi::names::of_property(verb.trim_start_matches("readonly "), &field.property.name);
        if let Some(found) = self.table.calls().find(|(entry, _)| entry.name == name) {
            out.line(verb);
            self.body(out, found, "this", &["value"], &member.ty);
        }
    }

    pub fn codec(&self, call: &Call, index: Option<usize>) -> String {
        let name = match call.action {
            Action::Get(field) | Action::Set(field) => {
                abi::names::of_property("shape", &field.property.name)
            }
            _ => abi::names::of_shape(&call.shapes, index),
        };
        format!("{}.{name}", self.holder)
    }

    /// `this` is the expression for the object, and `ty` the type of the result.
    fn body(
        &self,
        out: &mut Writer,
        (entry, call): (&Entry, &Call),
        this: &str,
        names: &[&str],
        ty: &str,
    ) {
        let mut steps = Steps::default();
        self.receiver(&mut steps, call, this);
        for (index, (argument, name)) in call.arguments.iter().zip(names).enumerate() {
            self.argument(&mut steps, call, index, argument, name);
        }
        let result = call.result.map(|outcome| self.result(&mut steps, call, outcome, this, ty));
        let function = match call.action {
            Action::Virtual(_) if !self.always_virtual => {
                let (holder, name) = (&self.holder, &entry.name["virtual_".len()..]);
                format!("(MirrorcScripted ? {holder}.base_{name} : {holder}.virtual_{name})")
            }
            _ => format!("{}.{}", self.holder, names::identifier(&entry.name)),
        };
        out.block("{", "}", |out| {
            if matches!(call.action, Action::Construct(_)) {
                // Here a failure is thrown as it is, and not from a type initializer.
                put!(out, "mc::Modules.{}.Load();", names::identifier(self.table.module));
            }
            steps.before.iter().for_each(|line| out.line(line));
            let arguments = steps.arguments.join(", ");
            let invoke = |out: &mut Writer| match call.takes_script {
                true => self.construct_scriptable(out, &function, &arguments),
                false => put!(out, "mc::Api.Check({function}({arguments}));"),
            };
            if steps.pinned.is_empty() {
                invoke(out);
            } else {
                steps.pinned.iter().for_each(|pin| put!(out, "fixed (void* {pin})"));
                out.block("{", "}", invoke);
            }
            let mut result = result.flatten();
            if let Some(value) =
                result.take_if(|it| *it != "__result" && steps.after.len() + steps.kept.len() > 0)
            {
                put!(out, "var __value = {value};");
                result = Some("__value".to_owned());
            }
            steps.after.iter().for_each(|line| out.line(line));
            steps.kept.iter().for_each(|name| put!(out, "global::System.GC.KeepAlive({name});"));
            result.into_iter().for_each(|value| put!(out, "return {value};"));
        });
    }

    fn construct_scriptable(&self, out: &mut Writer, function: &str, arguments: &str) {
        let own = self.table.class().map(|it| self.context.types.named(it.def)).unwrap_or_default();
        out.line("global::System.Type __type = ((object)this).GetType();");
        put!(out, "if (__type == typeof({own}))");
        out.block("{", "}", |out| {
            put!(out, "mc::Api.Check({function}(null, {arguments}));");
            put!(out, "MirrorcOwn({}.the_class, __result);", self.holder);
        });
        out.line("else");
        out.block("{", "}", |out| {
            out.line("var __subclass = new mc::Scripts.Subclass(this);");
            out.line("mc::Script __script = mc::Scripts.Hold(__subclass, __type.Assembly);");
            put!(out, "mc::Error* __error = {function}(&__script, {arguments});");
            put!(out, "__subclass.Constructed({}.the_class, __error, __result);", self.holder);
        });
    }

    fn receiver(&self, steps: &mut Steps, call: &Call, this: &str) {
        let Some(class) = self.table.class().filter(|_| call.receiver != Receiver::None) else {
            return;
        };
        if class.semantics != Semantics::Reference {
            steps.pinned.push(format!(
                "__this = &global::System.Runtime.CompilerServices.Unsafe.AsRef(in {this})"
            ));
            return steps.arguments.push("__this".to_owned());
        }
        let root = if call.receiver == Receiver::Const { "MirrorcRoot" } else { "MirrorcWritable" };
        let offset = class.parent().map(|_| format!(" - {}.root_offset", self.holder));
        steps.arguments.push(format!("{root}{}", offset.unwrap_or_default()));
        steps.kept.push(this.to_owned());
    }

    fn argument(
        &self,
        steps: &mut Steps,
        call: &Call,
        index: usize,
        argument: &Argument,
        name: &str,
    ) {
        let Argument { crossing, direction, .. } = *argument;
        let (types, local) = (self.context.types, format!("__{}", index + 1));
        let mut pin = || {
            steps
                .before
                .extend((direction == Direction::Out).then(|| format!("{name} = default;")));
            steps.pinned.push(format!("{local} = &{name}"));
            local.clone()
        };
        let passed = match crossing.wire {
            Wire::Number(_) | Wire::Plain(_) if direction != Direction::In => pin(),
            Wire::Pointer { target: Some(def), .. } if !types.is_class(def) => pin(),
            Wire::Number(kind) => match (crossing.ty, kind) {
                (Type::Enum { .. }, _) => format!("({}){name}", names::blittable(kind)),
                (_, Scalar::Bool) => format!("{name} ? (byte)1 : (byte)0"),
                _ => name.to_owned(),
            },
            Wire::Plain(_) => format!("&{name}"),
            Wire::Text => {
                let text = format!("new mc::Utf8({name}, stackalloc byte[mc::Utf8.Room])");
                steps.before.push(format!("using var {local} = {text};"));
                format!("{local}.Text")
            }
            Wire::Pointer { target: None, .. } => format!("(void*){name}"),
            Wire::Object(def) | Wire::Pointer { target: Some(def), .. } => {
                let verb =
                    if matches!(crossing.wire, Wire::Object(_)) { "Reference" } else { "Pointer" };
                let changes =
                    matches!(crossing.as_argument(), abi::CType::Address { is_const: false, .. });
                let class = natives::class_of(def);
                steps.before.push(format!("byte* {local} = {class}.{verb}({name}, {changes});"));
                steps.kept.push(name.to_owned());
                local
            }
            Wire::Boxed => {
                self.boxed(steps, &self.codec(call, Some(index)), argument, name, &local);
                format!("{local}.Address")
            }
        };
        steps.arguments.push(passed);
    }

    fn boxed(&self, steps: &mut Steps, codec: &str, argument: &Argument, name: &str, local: &str) {
        let (types, Crossing { ty, passing, .. }) = (self.context.types, argument.crossing);
        let value = match names::sequence_of(argument.crossing) {
            Some(element) => format!("mc::ListCodec<{}>.From({name})", types.general(element)),
            None => name.to_owned(),
        };
        let points_to_class =
            matches!(ty, Type::Object { name, .. } if types.class(name).is_some());
        let made = match (argument.direction, passing) {
            (Direction::Out, _) => "Default()".to_owned(),
            (Direction::In, Passing::ConstReference) if points_to_class => format!("Show({value})"),
            (Direction::In, Passing::ConstReference) => format!("Lend({value}, false)"),
            (Direction::In, Passing::Reference) => format!("Lend({value}, true)"),
            _ => format!("Make({value})"),
        };
        steps.before.push(format!("using var {local} = {codec}.{made};"));
        match (argument.direction, passing) {
            (Direction::In, Passing::Reference) => {
                steps.after.push(format!("{codec}.Update({name}, {local});"))
            }
            (Direction::In, _) => {}
            _ => steps.after.push(format!("{name} = {codec}.Take({local});")),
        }
    }

    /// Gives what to return, unless it is a constructor.
    fn result(
        &self,
        steps: &mut Steps,
        call: &Call,
        outcome: Outcome,
        this: &str,
        ty: &str,
    ) -> Option<String> {
        let types = self.context.types;
        let (Outcome::Made(wire) | Outcome::Value(Crossing { wire, .. })) = outcome;
        let stored = match wire {
            Wire::Plain(def) => &types.named(def),
            Wire::Number(_) => ty,
            Wire::Text => "mc::Text",
            Wire::Object(_) | Wire::Pointer { .. } | Wire::Boxed => "byte*",
        };
        steps.before.push(format!("{stored} __result;"));
        steps.arguments.push("&__result".to_owned());
        let Outcome::Value(Crossing { passing, .. }) = outcome else {
            match wire {
                Wire::Plain(_) if this.is_empty() => return Some("__result".to_owned()),
                Wire::Plain(_) => steps.after.push("this = __result;".to_owned()),
                _ if call.takes_script => {}
                _ => steps
                    .after
                    .insert(0, format!("MirrorcOwn({}.the_class, __result);", self.holder)),
            }
            return None;
        };

        let is_class = self.table.class().is_some_and(|it| it.semantics == Semantics::Reference);
        let lender = if is_class && call.receiver != Receiver::None { "this" } else { "null" };
        // A change to a getter's copy would be lost.
        let frozen = passing == Passing::ConstReference || matches!(call.action, Action::Get(_));
        // It may refer to an argument that was made for this call alone.
        let fleeting = passing == Passing::ConstReference
            && call
                .arguments
                .iter()
                .any(|it| matches!(it.crossing.wire, Wire::Boxed) && it.crossing.is_view());
        let converted = match wire {
            Wire::Number(_) | Wire::Plain(_) => return Some("__result".to_owned()),
            Wire::Text => return Some("__result.ToString()".to_owned()),
            Wire::Pointer { target: None, .. } => "__result".to_owned(),
            Wire::Pointer { target: Some(def), .. } if !types.is_class(def) => {
                format!("(__result == null ? null : *({}*)__result)", types.named(def))
            }
            Wire::Pointer { target: Some(def), is_const } => {
                format!("{}.Borrow(__result, {is_const}, {lender})", natives::class_of(def))
            }
            Wire::Object(def) => match (natives::class_of(def), passing) {
                (class, Passing::Value) => format!("{class}.Own(__result, {frozen})"),
                (class, _) if fleeting && def.may_copy() && !def.polymorphic => {
                    format!("{class}.At(mc::Box.CopyOf({class}.Shape, __result), true)")
                }
                (class, _) => format!("{class}.Borrow(__result, {frozen}, {lender})!"),
            },
            Wire::Boxed => match (self.codec(call, None), passing) {
                (codec, Passing::Value) => format!("{codec}.Take(__result, {frozen})"),
                (codec, _) if fleeting => format!("{codec}.Copy(__result, true)"),
                (codec, _) => format!("{codec}.Borrow(__result, {frozen}, {lender})"),
            },
        };
        Some(format!("({ty}){converted}"))
    }
}
