//! How the object and the arguments of a member become those of a C function.

use crate::calls::{BodyParts, MemberWriter};
use crate::names::{self, UNSAFE};
use crate::natives;
use mirrorc_lower::abi::{self, AbiCall, Reentry};
use mirrorc_lower::{Argument, Crossing, Direction, Keep, Wire};
use mirrorc_model::{Ownership, Passing, Receiver, Scalar, Type};

/// The local variable for the argument at an index.
pub fn local(index: usize) -> String {
    format!("__{}", index + 1)
}

/// The expression for a boxed argument, as its converter takes it.
pub fn boxed_value(argument: &Argument, index: usize, name: &str) -> String {
    match names::sequence_of(argument.crossing) {
        Some(_) => format!("{}_list", local(index)),
        None => name.to_owned(),
    }
}

/// Whether passing it takes an object from its wrapper.
pub fn hands_over(ty: &Type) -> bool {
    match ty {
        Type::Object { ownership, .. } => *ownership == Ownership::Unique,
        Type::Function { .. } => false,
        _ => ty.children().into_iter().any(hands_over),
    }
}

impl MemberWriter<'_> {
    pub fn arguments(&self, parts: &mut BodyParts, call: &AbiCall, this: &str, names: &[&str]) {
        self.receiver(parts, call, this);
        for (index, name) in names.iter().enumerate().take(call.arguments.len()) {
            let passed = self.argument(parts, call, index, name);
            parts.arguments.push(passed);
        }
    }

    fn receiver(&self, parts: &mut BodyParts, call: &AbiCall, this: &str) {
        let Some(class) = self.table.class().filter(|_| call.receiver != Receiver::None) else {
            return;
        };
        if !self.has_wrapper(call) {
            parts.pinned.push(format!("__this = &{UNSAFE}.AsRef(in {this})"));
            return parts.arguments.push("__this".to_owned());
        }
        let root = if call.receiver == Receiver::Const { "MirrorcRoot" } else { "MirrorcWritable" };
        let offset = class.parent().map(|_| format!(" - {}.root_offset", self.holder));
        let mut address = format!("{root}{}", offset.unwrap_or_default());
        let Reentry { is_possible, walks, spoils_walks } = call.reentry;
        if is_possible || call.arguments.iter().any(|it| hands_over(it.crossing.ty)) {
            parts.addresses.push(format!("byte* __this = {address};"));
            address = "__this".to_owned();
        }
        parts.addresses.extend(spoils_walks.then(|| "mc::Use.RequireIdle(__this);".to_owned()));
        let walked = walks.then(|| format!(", {}.the_class.Shape", self.holder));
        parts.uses.extend(is_possible.then(|| format!("__this{}", walked.unwrap_or_default())));
        parts.arguments.push(address);
        parts.kept_alive.push(this.to_owned());
    }

    /// Adds the statements that convert one argument, and returns the expression that the C
    /// function is passed.
    fn argument(&self, parts: &mut BodyParts, call: &AbiCall, index: usize, name: &str) -> String {
        let Argument { crossing, direction, keep, .. } = call.arguments[index];
        let (types, local) = (self.context.types, local(index));
        if direction == Direction::Out {
            // C++ may read it, so the variable keeps the value that it has.
            parts.before.push(format!("{UNSAFE}.SkipInit(out {name});"));
        }
        let mut pin = || {
            parts.pinned.push(format!("{local} = &{name}"));
            local.clone()
        };
        match crossing.wire {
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
                parts.before.push(format!("using var {local} = {text};"));
                format!("{local}.Text")
            }
            Wire::Pointer { target: None, .. } => format!("(void*){name}"),
            Wire::Object(def) | Wire::Pointer { target: Some(def), .. } => {
                let verb =
                    if matches!(crossing.wire, Wire::Object(_)) { "Reference" } else { "Pointer" };
                let changes =
                    matches!(crossing.as_argument(), abi::CType::Address { is_const: false, .. });
                let class = natives::class_of(def);
                if keep != Keep::No && call.action.method().is_some() {
                    parts.addresses.push(format!("mc::Site.RequireLasting({name});"));
                }
                parts.addresses.push(format!("byte* {local} = {class}.{verb}({name}, {changes});"));
                parts.uses.extend(call.reentry.is_possible.then(|| local.clone()));
                parts.kept_alive.push(name.to_owned());
                local
            }
            Wire::Boxed => {
                self.boxed(parts, call, index, name);
                format!("{local}.Address")
            }
        }
    }

    fn boxed(&self, parts: &mut BodyParts, call: &AbiCall, index: usize, name: &str) {
        let (types, argument) = (self.context.types, &call.arguments[index]);
        let Crossing { ty, passing, .. } = argument.crossing;
        let (codec, local) = (self.codec(call, Some(index)), local(index));
        let value = boxed_value(argument, index, name);
        if let Some(element) = names::sequence_of(argument.crossing) {
            let list = format!("mc::ListCodec<{}>.From({name})", types.general(element));
            parts.before.push(format!("var {value} = {list};"));
        }

        let points_to_class =
            matches!(ty, Type::Object { name, .. } if types.class(name).is_some());
        // The thunk copies a function that is taken by value. Only a setter moves from it.
        let is_copied_function =
            matches!(ty, Type::Function { .. }) && call.action.method().is_some();
        let made = match (argument.direction, passing) {
            (Direction::Out, _) => format!("Start({value})"),
            (Direction::In, Passing::ConstReference) if points_to_class => format!("Show({value})"),
            (Direction::In, Passing::ConstReference) => format!("Lend({value}, false)"),
            (Direction::In, Passing::Value) if is_copied_function => {
                format!("Lend({value}, false)")
            }
            (Direction::In, Passing::Reference) => format!("Lend({value}, true)"),
            _ => format!("Make({value})"),
        };
        let stage = if hands_over(ty) { &mut parts.handovers } else { &mut parts.before };
        stage.push(format!("using var {local} = {codec}.{made};"));
        if call.reentry.is_possible && argument.crossing.is_view() {
            // C++ may pass a mutable container on for a script to fill, so that may be resized.
            let walked = (passing != Passing::Reference).then(|| format!(", {codec}.Shape"));
            parts.uses.push(format!("{local}.Address{}", walked.unwrap_or_default()));
        }

        match (argument.direction, passing) {
            (Direction::In, Passing::Reference) => {
                parts.after.push(format!("{codec}.Update({name}, {local});"))
            }
            (Direction::In, _) => {}
            _ => parts.after.push(format!("{name} = {codec}.Take({local});")),
        }
    }
}
