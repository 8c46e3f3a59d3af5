//! Written by `cargo xtask codegen` from `specifiers/*.toml`. Do not edit.
use crate::{Consumer, Form, Row, Target};
use mirrorc_scan::MarkerKind;
use std::borrow::Cow::Borrowed;

/// The specifiers of every marker.
pub static ROWS: &[Row] = &[
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("ReflectedName"),
        form: Form::Value,
        consumer: Consumer::Reflector,
        doc: Borrowed(
            "Registers the type under this name, in its own namespace unless the name holds `::`.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("FormerName"),
        form: Form::Value,
        consumer: Consumer::Runtime,
        doc: Borrowed(
            "Earlier names that saved data may still use, separated by commas.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("AllFields"),
        form: Form::Flag,
        consumer: Consumer::Reflector,
        doc: Borrowed("Reflects every public field of the aliased type, marked or not."),
        applies_to: Borrowed(&[Target::Alias]),
        conflicts: Borrowed(&[Borrowed("Fields")]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Fields"),
        form: Form::Value,
        consumer: Consumer::Reflector,
        doc: Borrowed("Reflects these fields of the aliased type, separated by commas."),
        applies_to: Borrowed(&[Target::Alias]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Methods"),
        form: Form::Value,
        consumer: Consumer::Reflector,
        doc: Borrowed(
            "Reflects these methods of the aliased type, with all their overloads, separated by commas.",
        ),
        applies_to: Borrowed(&[Target::Alias]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("NoCopy"),
        form: Form::Flag,
        consumer: Consumer::Reflector,
        doc: Borrowed("Generated code never copies the type."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("MinimalAPI"),
        form: Form::Flag,
        consumer: Consumer::Reflector,
        doc: Borrowed(
            "The class is not exported as a whole; other libraries reach it through reflection.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Abstract"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Reflection never constructs the type."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("BitMask"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Values of the enum are combinations of its enumerators."),
        applies_to: Borrowed(&[Target::Enum]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Component"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("The type is a component of an entity system."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("System"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("The type is a system of an entity system."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Event"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("The type is an event."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("ConfigFile"),
        form: Form::Value,
        consumer: Consumer::Runtime,
        doc: Borrowed("The settings file that the type is kept in."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Category"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The group that the type is listed under."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("DisplayName"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The name that people see."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("ToolTip"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("Help text. The default is the doc comment."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("HideInComponentList"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("The component is not offered for adding."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("HideInDetails"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("The type is not shown in the inspector."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Scriptable"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts may override its reflected virtual functions."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("ScriptValue"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts copy this plain-data struct as they do a number."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[Borrowed("Scriptable")]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("ScriptFastCalls"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Every call from C# skips the GC transition."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("CSharpValueMirror"),
        form: Form::Either,
        consumer: Consumer::Script,
        doc: Borrowed(
            "C# has a hand-written value type for it: the one named, or else one of its own name. It holds even beside `NoCSharp`.",
        ),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("NoCSharp"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("The type is left out of C#."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("NoLua"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("The type is left out of Luau."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("Hosted"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "An engine that loads the game library makes objects of this class, and of those derived from it.",
        ),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("GodotClass"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed(
            "It is a class in Godot, and extends the one named, such as `Node2D`. So are those derived from it.",
        ),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("GodotName"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed(
            "The name of the class in Godot. The default is its own, without namespaces.",
        ),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("GodotTool"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Its code runs in Godot's editor too."),
        applies_to: Borrowed(&[Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Reflect),
        name: Borrowed("NoGodot"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("The type is left out of Godot."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Getter"),
        form: Form::Either,
        consumer: Consumer::Reflector,
        doc: Borrowed(
            "Reads go through this method; without a value, through `Get<Name>`.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Setter"),
        form: Form::Either,
        consumer: Consumer::Reflector,
        doc: Borrowed(
            "Writes go through this method; without a value, through `Set<Name>`.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ReflectAs"),
        form: Form::Value,
        consumer: Consumer::Reflector,
        doc: Borrowed("Reads the field's bytes as this reflected type or number type."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("FormerName"),
        form: Form::Value,
        consumer: Consumer::Runtime,
        doc: Borrowed(
            "Earlier names that saved data may still use, separated by commas.",
        ),
        applies_to: Borrowed(&[Target::Field, Target::Enumerator]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoSerialize"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Never saved or loaded."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("EditorOnly"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Saved for the editor, and left out of shipped data."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Replicated"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Sent over the network."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("DuplicateTransient"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Not carried over when its owner is duplicated."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Editable"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Shown and editable in the inspector."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[Borrowed("ReadOnly")]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ReadOnly"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Shown in the inspector, but not editable."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Hidden"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Not shown in the inspector."),
        applies_to: Borrowed(&[Target::Field, Target::Enumerator]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Category"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The group that it is shown under."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("DisplayName"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The name that people see."),
        applies_to: Borrowed(&[Target::Field, Target::Enumerator]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ToolTip"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("Help text. The default is the doc comment."),
        applies_to: Borrowed(&[Target::Field, Target::Enumerator]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ClampMin"),
        form: Form::Number,
        consumer: Consumer::Editor,
        doc: Borrowed("The least value that the inspector accepts."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ClampMax"),
        form: Form::Number,
        consumer: Consumer::Editor,
        doc: Borrowed("The greatest value that the inspector accepts."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Delta"),
        form: Form::Number,
        consumer: Consumer::Editor,
        doc: Borrowed("The step of a drag."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Units"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The unit shown after the value."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Color"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Edited as a colour."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoDrag"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Typed in, not dragged."),
        applies_to: Borrowed(&[Target::Number, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("Multiline"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Edited as several lines of text."),
        applies_to: Borrowed(&[Target::String]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("FilePath"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Edited with a file picker."),
        applies_to: Borrowed(&[Target::String, Target::Record]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("AssetType"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The kinds of asset that its picker offers."),
        applies_to: Borrowed(&[Target::String, Target::Record, Target::Object]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoReorder"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("The inspector does not move its elements."),
        applies_to: Borrowed(&[Target::Container]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoResize"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("The inspector does not add or remove elements."),
        applies_to: Borrowed(&[Target::Container]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("DefaultCollapsed"),
        form: Form::Flag,
        consumer: Consumer::Editor,
        doc: Borrowed("Folded when first shown."),
        applies_to: Borrowed(&[Target::Container, Target::Record, Target::Object]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("EditCondition"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed(
            "Editable only while this holds: a property of the same type, with `!` before it or a comparison after it if need be.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ScriptReadOnly"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts may read it, but not write it."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[Borrowed("ScriptWritable")]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ScriptWritable"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts may write it, even if it is `ReadOnly`."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("ScriptHidden"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts do not see it."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[Borrowed("ScriptReadOnly"), Borrowed("ScriptWritable")]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoCSharp"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of C#."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoLua"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of Luau."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("GodotClass"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed(
            "The Godot class that a `mirrorc::bridge::Object` takes. The default is `Node`.",
        ),
        applies_to: Borrowed(&[Target::Object]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Property),
        name: Borrowed("NoGodot"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of Godot."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("PostLoad"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed("Called after its object is loaded. It takes no parameters."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("PropertyChanged"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed(
            "Called after a property is changed. It takes no parameters, or the property's name.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("Hookable"),
        form: Form::Flag,
        consumer: Consumer::Runtime,
        doc: Borrowed(
            "Scripts can hook it. mirrorc defines it, and you write its body as `<Name>_Implementation`.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("Category"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The group that it is shown under."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("DisplayName"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("The name that people see."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("ToolTip"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("Help text. The default is the doc comment."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("SuppressGCTransition"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "A call from C# skips the GC transition. Only for short calls that never block or call back.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("NoSuppressGCTransition"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "A call from C# keeps the GC transition, whatever else asks to skip it.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("ScriptHidden"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Scripts do not see it."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("NoCSharp"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of C#."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("NoLua"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of Luau."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("ScriptNullable"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed(
            "Luau may pass nil for these pointer or function parameters, separated by commas.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("ScriptVariadic"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "Its last parameter, a vector, collects the remaining arguments of a call from Luau.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("ScriptFactory"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("This static function is its class's `new` in Luau."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("Signal"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "Only declared: in a game library, a call to it emits the signal of its name.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::Function),
        name: Borrowed("NoGodot"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of Godot."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("Class"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed("The script class that gets the function, as `Namespace.Class`."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: true,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("ToolTip"),
        form: Form::Value,
        consumer: Consumer::Editor,
        doc: Borrowed("Help text. The default is the doc comment."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("SuppressGCTransition"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "A call from C# skips the GC transition. Only for short calls that never block or call back.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("NoCSharp"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of C#."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("NoLua"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed("Left out of Luau."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("ScriptNullable"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed(
            "Luau may pass nil for these pointer or function parameters, separated by commas.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: Some(MarkerKind::ScriptExport),
        name: Borrowed("ScriptVariadic"),
        form: Form::Flag,
        consumer: Consumer::Script,
        doc: Borrowed(
            "Its last parameter, a vector, collects the remaining arguments of a call from Luau.",
        ),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
];

/// Metadata that a host attaches at run time.
pub static RUN_TIME: &[Row] = &[
    Row {
        marker: None,
        name: Borrowed("Aliases"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed("Other names that a script type answers to."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: None,
        name: Borrowed("ScriptTypeName"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed("The name of the script type behind a reflected one."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
    Row {
        marker: None,
        name: Borrowed("ScriptInstanceBase"),
        form: Form::Value,
        consumer: Consumer::Script,
        doc: Borrowed("The native base of a type that a script defines."),
        applies_to: Borrowed(&[]),
        conflicts: Borrowed(&[]),
        requires: Borrowed(&[]),
        implies: Borrowed(&[]),
        required: false,
    },
];

/// The specifiers of `REFLECT(...)`.
pub mod reflect {
    use crate::Key;
    /// Registers the type under this name, in its own namespace unless the name holds `::`.
    pub const REFLECTED_NAME: Key = Key("ReflectedName");
    /// Earlier names that saved data may still use, separated by commas.
    pub const FORMER_NAME: Key = Key("FormerName");
    /// Reflects every public field of the aliased type, marked or not.
    pub const ALL_FIELDS: Key = Key("AllFields");
    /// Reflects these fields of the aliased type, separated by commas.
    pub const FIELDS: Key = Key("Fields");
    /// Reflects these methods of the aliased type, with all their overloads, separated by commas.
    pub const METHODS: Key = Key("Methods");
    /// Generated code never copies the type.
    pub const NO_COPY: Key = Key("NoCopy");
    /// The class is not exported as a whole; other libraries reach it through reflection.
    pub const MINIMAL_API: Key = Key("MinimalAPI");
    /// Reflection never constructs the type.
    pub const ABSTRACT: Key = Key("Abstract");
    /// Values of the enum are combinations of its enumerators.
    pub const BIT_MASK: Key = Key("BitMask");
    /// The type is a component of an entity system.
    pub const COMPONENT: Key = Key("Component");
    /// The type is a system of an entity system.
    pub const SYSTEM: Key = Key("System");
    /// The type is an event.
    pub const EVENT: Key = Key("Event");
    /// The settings file that the type is kept in.
    pub const CONFIG_FILE: Key = Key("ConfigFile");
    /// The group that the type is listed under.
    pub const CATEGORY: Key = Key("Category");
    /// The name that people see.
    pub const DISPLAY_NAME: Key = Key("DisplayName");
    /// Help text. The default is the doc comment.
    pub const TOOL_TIP: Key = Key("ToolTip");
    /// The component is not offered for adding.
    pub const HIDE_IN_COMPONENT_LIST: Key = Key("HideInComponentList");
    /// The type is not shown in the inspector.
    pub const HIDE_IN_DETAILS: Key = Key("HideInDetails");
    /// Scripts may override its reflected virtual functions.
    pub const SCRIPTABLE: Key = Key("Scriptable");
    /// Scripts copy this plain-data struct as they do a number.
    pub const SCRIPT_VALUE: Key = Key("ScriptValue");
    /// Every call from C# skips the GC transition.
    pub const SCRIPT_FAST_CALLS: Key = Key("ScriptFastCalls");
    /// C# has a hand-written value type for it: the one named, or else one of its own name. It holds even beside `NoCSharp`.
    pub const C_SHARP_VALUE_MIRROR: Key = Key("CSharpValueMirror");
    /// The type is left out of C#.
    pub const NO_C_SHARP: Key = Key("NoCSharp");
    /// The type is left out of Luau.
    pub const NO_LUA: Key = Key("NoLua");
    /// An engine that loads the game library makes objects of this class, and of those derived from it.
    pub const HOSTED: Key = Key("Hosted");
    /// It is a class in Godot, and extends the one named, such as `Node2D`. So are those derived from it.
    pub const GODOT_CLASS: Key = Key("GodotClass");
    /// The name of the class in Godot. The default is its own, without namespaces.
    pub const GODOT_NAME: Key = Key("GodotName");
    /// Its code runs in Godot's editor too.
    pub const GODOT_TOOL: Key = Key("GodotTool");
    /// The type is left out of Godot.
    pub const NO_GODOT: Key = Key("NoGodot");
}

/// The specifiers of `PROPERTY(...)`.
pub mod property {
    use crate::Key;
    /// Reads go through this method; without a value, through `Get<Name>`.
    pub const GETTER: Key = Key("Getter");
    /// Writes go through this method; without a value, through `Set<Name>`.
    pub const SETTER: Key = Key("Setter");
    /// Reads the field's bytes as this reflected type or number type.
    pub const REFLECT_AS: Key = Key("ReflectAs");
    /// Earlier names that saved data may still use, separated by commas.
    pub const FORMER_NAME: Key = Key("FormerName");
    /// Never saved or loaded.
    pub const NO_SERIALIZE: Key = Key("NoSerialize");
    /// Saved for the editor, and left out of shipped data.
    pub const EDITOR_ONLY: Key = Key("EditorOnly");
    /// Sent over the network.
    pub const REPLICATED: Key = Key("Replicated");
    /// Not carried over when its owner is duplicated.
    pub const DUPLICATE_TRANSIENT: Key = Key("DuplicateTransient");
    /// Shown and editable in the inspector.
    pub const EDITABLE: Key = Key("Editable");
    /// Shown in the inspector, but not editable.
    pub const READ_ONLY: Key = Key("ReadOnly");
    /// Not shown in the inspector.
    pub const HIDDEN: Key = Key("Hidden");
    /// The group that it is shown under.
    pub const CATEGORY: Key = Key("Category");
    /// The name that people see.
    pub const DISPLAY_NAME: Key = Key("DisplayName");
    /// Help text. The default is the doc comment.
    pub const TOOL_TIP: Key = Key("ToolTip");
    /// The least value that the inspector accepts.
    pub const CLAMP_MIN: Key = Key("ClampMin");
    /// The greatest value that the inspector accepts.
    pub const CLAMP_MAX: Key = Key("ClampMax");
    /// The step of a drag.
    pub const DELTA: Key = Key("Delta");
    /// The unit shown after the value.
    pub const UNITS: Key = Key("Units");
    /// Edited as a colour.
    pub const COLOR: Key = Key("Color");
    /// Typed in, not dragged.
    pub const NO_DRAG: Key = Key("NoDrag");
    /// Edited as several lines of text.
    pub const MULTILINE: Key = Key("Multiline");
    /// Edited with a file picker.
    pub const FILE_PATH: Key = Key("FilePath");
    /// The kinds of asset that its picker offers.
    pub const ASSET_TYPE: Key = Key("AssetType");
    /// The inspector does not move its elements.
    pub const NO_REORDER: Key = Key("NoReorder");
    /// The inspector does not add or remove elements.
    pub const NO_RESIZE: Key = Key("NoResize");
    /// Folded when first shown.
    pub const DEFAULT_COLLAPSED: Key = Key("DefaultCollapsed");
    /// Editable only while this holds: a property of the same type, with `!` before it or a comparison after it if need be.
    pub const EDIT_CONDITION: Key = Key("EditCondition");
    /// Scripts may read it, but not write it.
    pub const SCRIPT_READ_ONLY: Key = Key("ScriptReadOnly");
    /// Scripts may write it, even if it is `ReadOnly`.
    pub const SCRIPT_WRITABLE: Key = Key("ScriptWritable");
    /// Scripts do not see it.
    pub const SCRIPT_HIDDEN: Key = Key("ScriptHidden");
    /// Left out of C#.
    pub const NO_C_SHARP: Key = Key("NoCSharp");
    /// Left out of Luau.
    pub const NO_LUA: Key = Key("NoLua");
    /// The Godot class that a `mirrorc::bridge::Object` takes. The default is `Node`.
    pub const GODOT_CLASS: Key = Key("GodotClass");
    /// Left out of Godot.
    pub const NO_GODOT: Key = Key("NoGodot");
}

/// The specifiers of `FUNCTION(...)`.
pub mod function {
    use crate::Key;
    /// Called after its object is loaded. It takes no parameters.
    pub const POST_LOAD: Key = Key("PostLoad");
    /// Called after a property is changed. It takes no parameters, or the property's name.
    pub const PROPERTY_CHANGED: Key = Key("PropertyChanged");
    /// Scripts can hook it. mirrorc defines it, and you write its body as `<Name>_Implementation`.
    pub const HOOKABLE: Key = Key("Hookable");
    /// The group that it is shown under.
    pub const CATEGORY: Key = Key("Category");
    /// The name that people see.
    pub const DISPLAY_NAME: Key = Key("DisplayName");
    /// Help text. The default is the doc comment.
    pub const TOOL_TIP: Key = Key("ToolTip");
    /// A call from C# skips the GC transition. Only for short calls that never block or call back.
    pub const SUPPRESS_GC_TRANSITION: Key = Key("SuppressGCTransition");
    /// A call from C# keeps the GC transition, whatever else asks to skip it.
    pub const NO_SUPPRESS_GC_TRANSITION: Key = Key("NoSuppressGCTransition");
    /// Scripts do not see it.
    pub const SCRIPT_HIDDEN: Key = Key("ScriptHidden");
    /// Left out of C#.
    pub const NO_C_SHARP: Key = Key("NoCSharp");
    /// Left out of Luau.
    pub const NO_LUA: Key = Key("NoLua");
    /// Luau may pass nil for these pointer or function parameters, separated by commas.
    pub const SCRIPT_NULLABLE: Key = Key("ScriptNullable");
    /// Its last parameter, a vector, collects the remaining arguments of a call from Luau.
    pub const SCRIPT_VARIADIC: Key = Key("ScriptVariadic");
    /// This static function is its class's `new` in Luau.
    pub const SCRIPT_FACTORY: Key = Key("ScriptFactory");
    /// Only declared: in a game library, a call to it emits the signal of its name.
    pub const SIGNAL: Key = Key("Signal");
    /// Left out of Godot.
    pub const NO_GODOT: Key = Key("NoGodot");
}

/// The specifiers of `SCRIPT_EXPORT(...)`.
pub mod script_export {
    use crate::Key;
    /// The script class that gets the function, as `Namespace.Class`.
    pub const CLASS: Key = Key("Class");
    /// Help text. The default is the doc comment.
    pub const TOOL_TIP: Key = Key("ToolTip");
    /// A call from C# skips the GC transition. Only for short calls that never block or call back.
    pub const SUPPRESS_GC_TRANSITION: Key = Key("SuppressGCTransition");
    /// Left out of C#.
    pub const NO_C_SHARP: Key = Key("NoCSharp");
    /// Left out of Luau.
    pub const NO_LUA: Key = Key("NoLua");
    /// Luau may pass nil for these pointer or function parameters, separated by commas.
    pub const SCRIPT_NULLABLE: Key = Key("ScriptNullable");
    /// Its last parameter, a vector, collects the remaining arguments of a call from Luau.
    pub const SCRIPT_VARIADIC: Key = Key("ScriptVariadic");
}
