//! The function through which the runtime calls a method or a constructor.

use mirrorc_emit::{Writer, cpp::exact_callee, put};
use mirrorc_model::{Function, Overload, Passing, Receiver, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Method,
    Constructor,
}

pub struct Thunk<'a> {
    pub function: &'a Function,
    pub role: Role,
    pub overloaded: bool,
    /// The fewest arguments that C++ can call it with.
    pub required: usize,
    /// Even with all its arguments, a call by name would suit another overload as well.
    needs_cast: bool,
}

impl<'a> Thunk<'a> {
    pub fn new(function: &'a Function, role: Role, siblings: &[Function]) -> Self {
        let Overload { has_rivals, required, needs_cast } = Overload::new(function, siblings);
        let needs_cast = needs_cast && role == Role::Method;
        Self { function, role, overloaded: has_rivals, required, needs_cast }
    }

    pub fn write(&self, out: &mut Writer) {
        let Self { function, role, required, .. } = *self;
        let most = function.parameters.len();
        let name_if = |used: bool, name: &'static str| if used { name } else { "" };
        let head = format!(
            "static void thunk(void*{}, void* const*{}, std::size_t{}, void*{}) {{",
            name_if(function.receiver != Receiver::None, " object"),
            name_if(most > 0, " arguments"),
            name_if(required < most, " count"),
            name_if(function.result.is_some() || role == Role::Constructor, " result"),
        );
        out.block(head, "}", |out| {
            match function.receiver {
                Receiver::None => {}
                Receiver::Const => {
                    out.line("auto& self = *static_cast<const MirrorcType*>(object);")
                }
                Receiver::Mutable => out.line("auto& self = *static_cast<MirrorcType*>(object);"),
            }
            if required == most {
                return self.call(out, most);
            }
            // The compiler supplies the default arguments that each call leaves out.
            for count in required..=most {
                match count {
                    _ if count == required => put!(out, "if (count == {count})"),
                    _ if count < most => put!(out, "else if (count == {count})"),
                    _ => out.line("else"),
                }
                out.indented(|out| self.call(out, count));
            }
        });
    }

    fn call(&self, out: &mut Writer, count: usize) {
        let argument = |index| format!("argument_{index}::from(arguments[{index}])");
        let arguments: Vec<_> = (0..count).map(argument).collect();
        let callee = self.callee(count);
        let passing = self.function.result.as_ref().map(|result| result.passing);
        let (open, close) = match (self.role, passing) {
            (Role::Constructor, _) => ("::new (result) MirrorcType(".to_owned(), ");"),
            (Role::Method, None) => (format!("{callee}("), ");"),
            (Role::Method, Some(Passing::Value)) => {
                (format!("::new (result) returned::Cpp({callee}("), "));")
            }
            (Role::Method, Some(_)) => (format!("mirrorc::tables::refer(result, {callee}("), "));"),
        };
        if self.role == Role::Constructor
            || self.has_plain_result()
            || count == self.function.parameters.len()
        {
            return out.list(&open, &arguments, close);
        }
        out.list(&format!("void({open}"), &arguments, "))),");
        out.indented(|out| put!(out, "mirrorc::tables::before_defaults_die(arguments[{count}]);"));
    }

    /// It is a method that returns nothing, or a number or an enum by value.
    pub fn has_plain_result(&self) -> bool {
        let plain = |result: &Value| {
            result.passing == Passing::Value
                && matches!(result.ty, Type::Scalar { .. } | Type::Enum { .. })
        };
        self.role == Role::Method && self.function.result.as_ref().is_none_or(plain)
    }

    fn callee(&self, count: usize) -> String {
        let Function { name, receiver, parameters, result, .. } = self.function;
        if !self.needs_cast || count < parameters.len() {
            let owner = if *receiver == Receiver::None { "MirrorcType::" } else { "self." };
            return format!("{owner}{name}");
        }
        let result = if result.is_some() { "returned::Spelled" } else { "void" };
        let types: Vec<_> = (0..count).map(|index| format!("argument_{index}::Spelled")).collect();
        exact_callee(self.function, (result, &types), &format!("MirrorcType::{name}"), "self")
    }
}
