//! Removes the metadata that only an editor reads from the model.

use mirrorc_model::{Function, Metadata, Model, Property, keys};
use mirrorc_project::Settings;
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::Consumer;

pub fn strip(model: &mut Model, settings: &Settings) {
    let strip = |marker, metadata: &mut Metadata| {
        metadata.retain(|name| {
            let row = settings.specifiers.find(marker, name);
            let is_editors = row.is_some_and(|row| row.consumer == Consumer::Editor)
                || name == keys::TOOL_TIP.name();
            !is_editors
                || settings.shipping_keeps.contains(name)
                || (marker == MarkerKind::Property && Property::ACCESS.contains(&name))
        });
    };
    let strip_function = |marker, function: &mut Function| {
        strip(marker, &mut function.metadata);
        function.script_forms.iter_mut().for_each(|form| strip(marker, &mut form.metadata));
    };
    for def in &mut model.types {
        strip(MarkerKind::Reflect, &mut def.metadata);
        let accessors = def.statics.iter_mut().flat_map(|it| &mut it.static_accessors);
        accessors.for_each(|it| strip_function(MarkerKind::Property, it));
        let properties =
            def.properties.iter_mut().chain(&mut def.statics).map(|it| &mut it.metadata);
        let enumerators = def.enumerators.iter_mut().map(|it| &mut it.metadata);
        properties.chain(enumerators).for_each(|it| strip(MarkerKind::Property, it));
        let functions = def.functions.iter_mut().chain(&mut def.constructors);
        functions.for_each(|it| strip_function(MarkerKind::Function, it));
    }
    for export in &mut model.exports {
        strip_function(MarkerKind::ScriptExport, &mut export.function);
    }
    let unkept = Property::ACCESS.into_iter().filter(|it| !settings.shipping_keeps.contains(*it));
    let unspelled: Vec<_> = unkept.collect();
    model.modules.iter_mut().for_each(|module| module.unspelled = unspelled.clone());
}
