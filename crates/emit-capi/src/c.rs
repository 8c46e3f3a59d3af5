//! Spells the signature of an entry in C.

use mirrorc_lower::abi::{AbiCall, AbiEntry, AbiEntryKind, AbiTable, CType, names};
use mirrorc_model::{Receiver, Scalar, TypeDef};

pub fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "int8_t",
        Scalar::I16 => "int16_t",
        Scalar::I32 => "int32_t",
        Scalar::I64 => "int64_t",
        Scalar::U8 => "uint8_t",
        Scalar::U16 => "uint16_t",
        Scalar::U32 => "uint32_t",
        Scalar::U64 => "uint64_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

/// Changes a name that is a keyword of C, or that the ABI uses for a parameter of its own.
pub fn name(name: &str) -> String {
    let taken = ["restrict", "typeof", "typeof_unqual", "self", "script", "result"];
    if taken.contains(&name) { format!("{name}_") } else { name.to_owned() }
}

/// Spells C types, and remembers the structs that it has named, since they must be declared first.
#[derive(Default)]
pub struct CTypeSpeller<'a> {
    named: Vec<(&'a TypeDef, String)>,
}

/// The result and the parameters of a C function. Each parameter has its name after its type.
pub struct CSignature {
    pub result: String,
    pub parameters: Vec<String>,
}

impl<'a> CTypeSpeller<'a> {
    /// Returns the names of the structs, sorted and without repeats.
    pub fn structs(self) -> Vec<String> {
        let mut names: Vec<_> = self.named.into_iter().map(|(_, name)| name).collect();
        names.sort_unstable();
        names
    }

    fn tag(&mut self, def: &'a TypeDef) -> &str {
        let known = self.named.iter().rposition(|(named, _)| std::ptr::eq(*named, def));
        let position = known.unwrap_or_else(|| {
            self.named.push((def, names::of_type(def)));
            self.named.len() - 1
        });
        &self.named[position].1
    }

    /// Spells a type, followed by the two strings of `rest`.
    fn spell(&mut self, ty: CType<'a>, rest: [&str; 2]) -> String {
        let (constant, name, pointer) = match ty {
            CType::Number(kind) => ("", scalar(kind), ""),
            CType::NumberAddress(kind) => ("", scalar(kind), "*"),
            CType::Text => ("", "mirrorc_text", ""),
            CType::Bytes(def) => ("", self.tag(def), ""),
            CType::Address { target, is_const } => (
                if is_const { "const " } else { "" },
                target.map_or("void", |def| self.tag(def)),
                "*",
            ),
        };
        [constant, name, pointer, rest[0], rest[1]].concat()
    }

    /// Spells an entry's signature. `argument` returns the name of the argument at an index.
    pub fn signature(
        &mut self,
        table: &AbiTable<'a>,
        entry: &AbiEntry<'a>,
        argument: impl Fn(&AbiCall, usize) -> String,
    ) -> CSignature {
        let target = table.class().map(|class| class.def);
        let mut this = |is_const| self.spell(CType::Address { target, is_const }, [" ", "self"]);
        let (result, parameters) = match &entry.kind {
            AbiEntryKind::Type | AbiEntryKind::FieldShape(_) | AbiEntryKind::ValueShape(_) => {
                ("const mirrorc_shape*".to_owned(), Vec::new())
            }
            AbiEntryKind::Address(_) => ("void*".to_owned(), Vec::new()),
            AbiEntryKind::Upcast(base) => {
                let parameters = vec![this(false)];
                (format!("{}*", self.tag(base)), parameters)
            }
            AbiEntryKind::Call(call) => {
                let receiver = Some(call.receiver).filter(|it| *it != Receiver::None);
                let mut all = Vec::with_capacity(call.arguments.len() + 3);
                all.extend(receiver.map(|it| this(it == Receiver::Const)));
                all.extend(call.takes_script.then(|| "const mirrorc_script* script".to_owned()));
                for (index, it) in call.arguments.iter().enumerate() {
                    all.push(self.spell(it.crossing.as_argument(), [" ", &argument(call, index)]));
                }
                all.extend(call.result.map(|it| self.spell(it.c_type(), ["* ", "result"])));
                ("mirrorc_status".to_owned(), all)
            }
        };
        CSignature { result, parameters }
    }
}
