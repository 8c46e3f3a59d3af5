//! The statements of a C function that reads or writes a property. The runtime does the work, from
//! the property's row in the reflection tables.

use crate::calls::{CAPI, aligned_self, converter};
use crate::holder::{self, Holder};
use mirrorc_emit::{Writer, position};
use mirrorc_lower::{BoundClass, BoundField, Plan, Wire, abi::AbiCall};
use mirrorc_model::{Property, Storage};

/// Whether the tables write it through a function, which is given a value of its own to move from.
pub fn has_writer(property: &Property) -> bool {
    property.setter.is_some() || matches!(property.storage, Storage::BitField { .. })
}

pub fn get(out: &mut Writer, holder: &Holder, class: &BoundClass, field: &BoundField) {
    let BoundField { property, crossing, .. } = field;
    // A getter may lack `const`.
    let object = match property.is_indirect() {
        true => aligned_self(holder, property.getter.is_none()),
        false => "self".to_owned(),
    };
    let mut arguments = vec![row(holder, class, field), object, "result".to_owned()];
    let has_reader =
        property.getter.is_some() || matches!(property.storage, Storage::BitField { .. });
    let function = match crossing.wire {
        Wire::Number(_) | Wire::Plain(_) | Wire::Pointer { .. } if has_reader => {
            &format!("read_bytes<sizeof({}::{})>", holder.name, holder::type_alias(property))
        }
        Wire::Number(_) | Wire::Plain(_) | Wire::Pointer { .. } => "get_bytes",
        Wire::Text => "get_text",
        Wire::Object(_) | Wire::Boxed if !property.is_indirect() => "get_address",
        Wire::Boxed => "get_box",
        Wire::Object(_) => {
            arguments.push(format!(
                "{CAPI}heap<{}::{}>",
                holder.name,
                holder::type_alias(property)
            ));
            "get_object"
        }
    };
    out.list(&format!("return {CAPI}{function}("), &arguments, ");");
}

pub fn set(
    out: &mut Writer,
    plan: &Plan,
    holder: &Holder,
    class: &BoundClass,
    field: &BoundField,
    call: &AbiCall,
) {
    let (property, crossing) = (field.property, call.arguments[0].crossing);
    let row = row(holder, class, field);
    if has_writer(property) {
        let cpp = format!("{}::{}", holder.name, holder::type_alias(property));
        let converter = match crossing.wire {
            Wire::Object(_) => format!("{CAPI}in::Copy<{cpp}>"),
            _ => converter(plan, crossing, &cpp),
        };
        let arguments = [row, aligned_self(holder, false), "argument_0".to_owned()];
        return out.list(&format!("return {CAPI}write<{converter}>("), &arguments, ");");
    }

    let (function, value) = match crossing.wire {
        Wire::Number(_) | Wire::Pointer { .. } => ("set_bytes", "&argument_0"),
        Wire::Plain(_) => ("set_bytes", "argument_0"),
        Wire::Text => ("set_text", "argument_0"),
        Wire::Object(_) => ("set_object", "argument_0"),
        Wire::Boxed => ("set_box", "argument_0"),
    };
    out.list(&format!("return {CAPI}{function}("), &[row.as_str(), "self", value], ");");
}

fn row(holder: &Holder, class: &BoundClass, field: &BoundField) -> String {
    let index = position(&class.def.properties, field.property);
    format!("{}::property_table[{index}]", holder.name)
}
