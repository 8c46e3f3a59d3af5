//! The thunk of a function, which is the one piece of generated code that calls it.
//!
//! Every thunk has the same signature, `mirrorc::detail::Thunk`. It receives the addresses of the
//! object, of each argument and of the storage for the result. Reflection, the C ABI, Luau and the
//! bridge differ only in how they obtain those addresses.
//!
//! A thunk is the member `thunk` of a struct, which also names the function's types: `argument_0`,
//! `argument_1` and so on, and `returned`.

use super::fields::{EMPTY, Fields, text};
use super::{conversions, exact_callee, forms, spelled};
use crate::{Writer, header_group::HeaderGroup, put};
use mirrorc_model::{
    Conversion, Elements, Function, Overload, Parameter, Passing, Receiver, Returned, StandIn,
    Type, Value,
};

/// The function or expression that a thunk calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee<'a> {
    /// The method of `MirrorcType` that has the function's name.
    Method,
    /// A constructor of `MirrorcType`.
    Constructor,
    /// The free function with this qualified name.
    Free(&'a str),
    /// This expression, in which `self` is the object.
    Expression(&'a str),
    /// This function, which receives the thunk's `object` and `result` before the arguments.
    Factory(&'a str),
}

#[derive(Clone, Copy)]
pub struct Thunk<'a> {
    pub function: &'a Function,
    pub callee: Callee<'a>,
    pub overload: Overload,
}

impl Thunk<'_> {
    /// Writes the struct `scope`, with the thunk and nothing else.
    pub fn write(&self, out: &mut Writer, group: &HeaderGroup, scope: &str) {
        out.gap();
        out.block(format_args!("struct {scope} {{"), "};", |out| self.members(out, group));
        out.gap();
    }

    /// Writes the thunk and the names of its types, in a struct that the caller has opened.
    pub fn members(&self, out: &mut Writer, group: &HeaderGroup) {
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            put!(out, "using argument_{index} = {};", forms::pass(group, &parameter.value));
        }
        if let Some(result) = &self.function.result {
            put!(out, "using returned = {};", forms::pass(group, result));
        }
        out.gap();
        out.block(self.head(), "}", |out| self.body(out));
    }

    /// Writes the table of parameters in the struct `scope`, after its [`Self::members`]. Returns
    /// the initialiser of the function's `mirrorc::Signature`.
    pub fn signature(&self, out: &mut Writer, scope: &str) -> String {
        let parameters = self.function.parameters.iter().enumerate().map(|(index, parameter)| {
            let default = parameter.default.as_ref().map(|it| format!(", {}", text(it)));
            let (name, default) = (text(&parameter.name), default.unwrap_or_default());
            format!("argument_{index}::parameter({name}{default})")
        });
        let parameters: Vec<_> = parameters.collect();
        let mut table = EMPTY.to_owned();
        if !parameters.is_empty() {
            out.gap();
            let open = "static constexpr mirrorc::Parameter parameter_table[] = {";
            out.list(open, &parameters, "};");
            table = format!("{scope}::parameter_table");
        }

        let result = self.function.result.as_ref();
        let shape = match (self.callee, result) {
            (Callee::Constructor, _) => "&type_table".to_owned(),
            (_, Some(_)) => format!("{scope}::returned::shape()"),
            (_, None) => "nullptr".to_owned(),
        };
        let passing = match result.is_some_and(|result| result.passing != Passing::Value) {
            true => format!("{scope}::returned::declared"),
            false => EMPTY.to_owned(),
        };
        Fields::default()
            .required("thunk", format!("{scope}::thunk"))
            .optional("parameters", table)
            .optional("required", self.overload.required.to_string())
            .optional("result", shape)
            .optional("result_passing", passing)
            .braced()
    }

    /// Returns true if the callee is not a constructor, and returns nothing, or a number or an enum
    /// by value.
    pub fn has_plain_result(&self) -> bool {
        let is_plain = |result: &Value| {
            result.passing == Passing::Value
                && matches!(result.ty, Type::Scalar { .. } | Type::Enum { .. })
        };
        !self.constructs() && self.function.result.as_ref().is_none_or(is_plain)
    }

    /// Returns true if the result of a call with `count` arguments may refer to a default argument.
    /// The thunk then lets its caller copy the result before the default arguments are destroyed.
    pub fn may_refer_to_defaults(&self, count: usize) -> bool {
        count < self.function.parameters.len() && !self.constructs() && !self.has_plain_result()
    }

    fn constructs(&self) -> bool {
        matches!(self.callee, Callee::Constructor | Callee::Factory(_))
    }

    fn head(&self) -> String {
        let Self { function, callee, overload } = *self;
        let most = function.parameters.len();
        let name_if = |is_used: bool, name: &'static str| if is_used { name } else { "" };
        let has_object =
            function.receiver != Receiver::None || matches!(callee, Callee::Factory(_));
        format!(
            "static void thunk(void*{}, void* const*{}, std::size_t{}, void*{}) {{",
            name_if(has_object, " object"),
            name_if(most > 0, " arguments"),
            name_if(overload.required < most, " count"),
            name_if(function.result.is_some() || self.constructs(), " result"),
        )
    }

    fn body(&self, out: &mut Writer) {
        match self.function.receiver {
            Receiver::None => {}
            Receiver::Const => out.line("auto& self = *static_cast<const MirrorcType*>(object);"),
            Receiver::Mutable => out.line("auto& self = *static_cast<MirrorcType*>(object);"),
        }
        let has_va_list = |it: &Parameter| it.has_conversion(&Conversion::VaList);
        if let Some(index) = self.function.parameters.iter().position(has_va_list) {
            let text = conversions::thunk_argument(index);
            let open = format!("mirrorc::library::with_text({text}, [&](std::va_list list) {{");
            return out.block(open, "});", |out| self.calls(out));
        }
        self.calls(out);
    }

    fn calls(&self, out: &mut Writer) {
        let (required, most) = (self.overload.required, self.function.parameters.len());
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
    }

    /// Writes the statement of an accessor, which reads or assigns a variable.
    fn access(&self, out: &mut Writer) {
        let variable = self.spelled_callee(0);
        match self.function.result.as_ref().map(|result| result.passing) {
            Some(Passing::Value) => put!(out, "::new (result) returned::Cpp{{{variable}}};"),
            Some(_) => put!(out, "mirrorc::tables::refer(result, {variable});"),
            None => {
                let address = format!("mirrorc::detail::address_of({variable})");
                let arguments = ["*argument_0::shape()", &address, "arguments[0]"];
                out.list("mirrorc::detail::assign_variable(", &arguments, ");");
            }
        }
    }

    fn call(&self, out: &mut Writer, count: usize) {
        if self.function.accessor.is_some() {
            return self.access(out);
        }
        let mut arguments: Vec<_> =
            (0..count).flat_map(|index| conversions::arguments(self.function, index)).collect();
        if let Some(comparison) = self.comparison(&arguments) {
            return put!(out, "::new (result) bool({comparison});");
        }
        if let Callee::Factory(_) = self.callee {
            arguments.splice(0..0, ["object".to_owned(), "result".to_owned()]);
        }
        let callee = self.spelled_callee(count);
        let converted = self.returned().map(|it| conversions::result(self.function, it));
        let (before, after) = converted.unwrap_or_default();
        let (open, close) = match self.function.result.as_ref().map(|result| result.passing) {
            None => (format!("{callee}("), ")".to_owned()),
            Some(Passing::Value) => {
                (format!("::new (result) returned::Cpp({before}{callee}("), format!("){after})"))
            }
            Some(_) => (format!("mirrorc::tables::refer(result, {callee}("), "))".to_owned()),
        };
        if self.may_refer_to_defaults(count) {
            out.list(&format!("void({open}"), &arguments, &format!("{close}),"));
            out.indented(|out| {
                put!(out, "mirrorc::tables::before_defaults_die(arguments[{count}]);");
            });
        } else {
            out.list(&open, &arguments, &format!("{close};"));
        }
    }

    /// Returns the conversion of the declared result, if this is a script form that has one.
    fn returned(&self) -> Option<&Returned> {
        match &self.function.stand_in {
            Some(StandIn::Call(returned)) => returned.as_deref(),
            Some(StandIn::Ordering | StandIn::Equality) | None => None,
        }
    }

    /// Returns the expression of a comparison that is derived from `operator<=>`.
    fn comparison(&self, arguments: &[String]) -> Option<String> {
        let sign = self.function.name.strip_prefix("operator")?;
        Some(match (self.function.stand_in.as_ref()?, self.callee, arguments) {
            (StandIn::Call(_), ..) => return None,
            (StandIn::Equality, _, [left, right]) => format!("{left} == {right}"),
            (StandIn::Equality, ..) => format!("self == {}", arguments.concat()),
            (StandIn::Ordering, Callee::Free(name), _) => {
                format!("::{name}({}) {sign} 0", arguments.join(", "))
            }
            (StandIn::Ordering, ..) => format!("self.operator<=>({}) {sign} 0", arguments.concat()),
        })
    }

    fn spelled_callee(&self, count: usize) -> String {
        let Function { cpp_name: name, receiver, parameters, result, .. } = self.function;
        let qualified = match self.callee {
            Callee::Constructor => return "::new (result) MirrorcType".to_owned(),
            Callee::Expression(text) | Callee::Factory(text) => return text.to_owned(),
            Callee::Method => format!("MirrorcType::{name}"),
            Callee::Free(name) => format!("::{name}"),
        };
        if (self.overload.needs_cast || self.function.is_variadic()) && count == parameters.len() {
            let own = if result.is_some() { "returned::Spelled" } else { "void" };
            let result = &self.returned().map_or(own.to_owned(), |it| spelled(&it.declared));
            let types = parameters.iter().enumerate().flat_map(|(at, it)| match &it.elements {
                Elements::Parts(parts) => parts.iter().map(|it| spelled(&it.declared)).collect(),
                Elements::One | Elements::Unknown => vec![format!("argument_{at}::Spelled")],
            });
            let mut types: Vec<_> = types.collect();
            types.extend(self.function.is_variadic().then(|| "...".to_owned()));
            return exact_callee(self.function, (result, &types), &qualified, "self");
        }
        if *receiver == Receiver::None { qualified } else { format!("self.{name}") }
    }
}
