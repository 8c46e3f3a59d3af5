//! Turns static fields and constants into properties, and variables into exports.
//!
//! Scripts access both through a pair of static functions, which back ends show as one property.

use crate::instances::scalar_word;
use crate::module::Checker;
use crate::properties::number_named;
use crate::resolve::Problem;
use mirrorc_diagnostics::{Code, Span};
use mirrorc_model::parsed::{ParsedHeader, ParsedRecord, Variable, VariableType};
use mirrorc_model::{
    Accessor, CppSpelling, Elements, Export, Function, Ownership, Parameter, Passing, Property,
    Receiver, Spelling, Storage, Type, Value, keys,
};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{Specifiers, metadata, names};

/// The name of the setter's parameter.
const ASSIGNED: &str = "value";

impl<'a> Checker<'a, '_> {
    pub fn statics(&mut self, index: usize, record: &'a ParsedRecord) -> Vec<Property> {
        let listed = self.state.known[index].metadata.value(keys::FIELDS).unwrap_or_default();
        let is_asked = |Variable { declared, .. }: &&Variable| {
            declared.marker.is_some() || names(listed).any(|name| name == declared.name)
        };
        let asked: Vec<_> = record.statics.iter().filter(is_asked).collect();
        let mut statics = Vec::new();
        for variable in asked {
            let declared = &variable.declared;
            let specifiers = self.specifiers(MarkerKind::Property, declared);
            self.check_access(index, record, declared, variable.access);
            if let Some(specifiers) = &specifiers {
                self.refuse_specifiers_of_fields(specifiers);
            }
            let label = format!("{}::{}", self.state.known[index].name, declared.name);
            let span = self.place_of(index, declared);
            let Some(property) = self.variable(variable, specifiers.as_ref(), &label, &span) else {
                continue;
            };
            self.check_editor_specifiers(index, specifiers.as_ref(), &property.ty);
            statics.push(property);
        }
        statics
    }

    pub fn export_variables(&mut self, header: &'a ParsedHeader) {
        for exported in &header.exported_variables {
            let (variable, qualified) = (&exported.variable, &exported.qualified);
            let specifiers = self.specifiers(MarkerKind::ScriptExport, &variable.declared);
            let property =
                self.variable(variable, specifiers.as_ref(), qualified, &variable.declared.span);
            for function in property.into_iter().flat_map(|it| it.static_accessors) {
                self.exports.push(Export {
                    module: self.module.name.clone(),
                    header: self.input.relative(&header.path),
                    cpp: CppSpelling::new(qualified),
                    function,
                });
            }
        }
    }

    /// Reports specifiers that need an object. A static field belongs to none, so it is not saved
    /// and has no accessor methods.
    fn refuse_specifiers_of_fields(&mut self, specifiers: &Specifiers) {
        let valued = [keys::GETTER, keys::SETTER, keys::REFLECT_AS]
            .map(|key| (key.name(), specifiers.get(key)));
        let flags =
            [keys::REPLICATED, keys::ELEMENT_KEY].map(|key| (key.name(), specifiers.get(key)));
        for (name, found) in valued.into_iter().chain(flags) {
            if let Some((_, span)) = found {
                let message = format!("a static field or a constant cannot have `{name}`");
                self.report(Code::ConflictingSpecifiers, &span, message, "delete it");
            }
        }
    }

    /// Builds the property for a static field or a variable. A diagnostic calls it `label`, and is
    /// shown at `span`.
    pub fn variable(
        &mut self,
        Variable { declared, access, ty, is_thread_local }: &'a Variable,
        specifiers: Option<&Specifiers>,
        label: &str,
        span: &Span,
    ) -> Option<Property> {
        if self.is_tainted(label, &declared.taints) {
            return None;
        }
        let (value, is_const, can_copy) = match ty {
            VariableType::Declared(ty) => match self.resolve(ty) {
                Ok(resolved) => {
                    (by_value(resolved, self.spelling(ty)), ty.is_const, self.can_copy(ty))
                }
                Err(Problem { code, message, help }) => {
                    self.report(
                        code,
                        span,
                        format!("`{label}` cannot be a property: {message}"),
                        help,
                    );
                    return None;
                }
            },
            VariableType::Enumerator(kind) => {
                let (kind, cpp) = number_named(scalar_word(*kind))?;
                (by_value(Type::Scalar { kind }, Spelling::plain(&cpp)), true, true)
            }
        };
        let enumerator = matches!(ty, VariableType::Enumerator(_));
        let mut property = Property {
            name: self.property_name(&declared.name, specifiers),
            cpp_name: declared.name.clone(),
            span: span.clone(),
            offset: 0,
            ty: value.ty.clone(),
            spelling: value.spelling.clone(),
            access: *access,
            storage: Storage::Static { cpp: value.cpp.clone(), enumerator },
            is_const,
            getter: None,
            setter: None,
            metadata: metadata(declared.doc.as_deref(), specifiers),
            static_accessors: Vec::new(),
        };
        let read = reader(&property, value.clone());
        property
            .static_accessors
            .push(Function { reads_shared_variable: !is_thread_local, ..read });
        if !is_const
            && can_copy
            && !property.metadata.forbids_script_writes()
            && !property.ty.borrows_text()
            && !matches!(property.ty, Type::Event { .. })
        {
            property.static_accessors.push(writer(&property, value));
        }
        Some(property)
    }
}

fn by_value(ty: Type, spelling: Spelling) -> Value {
    Value { ty, cpp: spelling.cpp.clone(), passing: Passing::Value, spelling, is_move_only: false }
}

fn reader(property: &Property, value: Value) -> Function {
    let is_changed_in_place = matches!(
        value.ty,
        Type::Struct { .. }
            | Type::Vector { .. }
            | Type::Array { .. }
            | Type::Set { .. }
            | Type::Map { .. }
    );
    let passing = if property.may_lack_an_address() {
        Passing::Value
    } else if is_changed_in_place
        && !property.is_const
        && !property.metadata.forbids_script_writes()
    {
        Passing::Reference
    } else {
        Passing::ConstReference
    };
    let kind = if property.is_const { Accessor::ReadConstant } else { Accessor::Read };
    Function { result: Some(Value { passing, ..value }), ..accessor(property, kind) }
}

fn writer(property: &Property, value: Value) -> Function {
    let mut function = accessor(property, Accessor::Write);
    if matches!(value.ty, Type::Object { .. } | Type::Pointer { .. } | Type::Function { .. }) {
        function.metadata.set(keys::SCRIPT_NULLABLE, ASSIGNED);
    }
    function.metadata.set(keys::SCRIPT_REPLACES, ASSIGNED);
    let is_raw_pointer = matches!(value.ty, Type::Object { ownership: Ownership::Borrowed, .. });
    let passing = if is_raw_pointer { Passing::Value } else { Passing::ConstReference };
    function.parameters.push(Parameter {
        name: ASSIGNED.to_owned(),
        span: property.span.clone(),
        value: Value { passing, ..value },
        default: None,
        elements: Elements::One,
        may_be_stored: false,
    });
    function
}

fn accessor(property: &Property, kind: Accessor) -> Function {
    Function {
        name: property.name.clone(),
        cpp_name: property.cpp_name.clone(),
        span: property.span.clone(),
        access: property.access,
        receiver: Receiver::None,
        is_virtual: false,
        is_pure: false,
        is_noexcept: false,
        is_lvalue_qualified: false,
        parameters: Vec::new(),
        result: None,
        metadata: property.metadata.clone(),
        accessor: Some(kind),
        reads_shared_variable: false,
        template_argument: None,
        script_forms: Vec::new(),
        stand_in: None,
        unmarked_overloads: Vec::new(),
    }
}
