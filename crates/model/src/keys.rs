//! Written by `cargo xtask codegen` from `specifiers/*.toml`. Do not edit.
use crate::{Flag, SpecifierKey, Valued};

/// - `REFLECT`: Reflection never constructs the type.
pub const ABSTRACT: SpecifierKey<Flag> = SpecifierKey::new("Abstract");

/// - `REFLECT`: Reflects every public field, marked or not. A field whose type cannot be a property gets warning LRT3020, unless it has `PROPERTY(NoSerialize, ScriptHidden)`.
pub const ALL_FIELDS: SpecifierKey<Flag> = SpecifierKey::new("AllFields");

/// - `PROPERTY`: The kinds of asset that its picker offers, separated by commas.
pub const ASSET_TYPE: SpecifierKey<Valued> = SpecifierKey::new("AssetType");

/// - `REFLECT`: Values of the enum are combinations of its enumerators.
pub const BIT_MASK: SpecifierKey<Flag> = SpecifierKey::new("BitMask");

/// - `REFLECT`: C# uses an existing public struct for it: the one named, such as `System.Numerics.Vector2`, or else one with the C++ name. Methods become extension methods, and marked constructors become `Create`. Loading checks the size, and the offset and type of each member whose name matches, ignoring the case of the first letter. It applies even beside `NoCSharp`. Such a struct cannot be a component in C#.
pub const C_SHARP_VALUE_MIRROR: SpecifierKey<Valued> = SpecifierKey::new(
    "CSharpValueMirror",
);

/// - `REFLECT`: The group that the type is listed under.
/// - `PROPERTY`: The group that it is shown under.
/// - `FUNCTION`: The group that it is shown under.
pub const CATEGORY: SpecifierKey<Valued> = SpecifierKey::new("Category");

/// - `PROPERTY`: The greatest value that the inspector accepts, whether dragged or typed.
pub const CLAMP_MAX: SpecifierKey<Valued> = SpecifierKey::new("ClampMax");

/// - `PROPERTY`: The least value that the inspector accepts, whether dragged or typed.
pub const CLAMP_MIN: SpecifierKey<Valued> = SpecifierKey::new("ClampMin");

/// - `SCRIPT_EXPORT`: The script class that gets the function, as `Namespace.Class`.
pub const CLASS: SpecifierKey<Valued> = SpecifierKey::new("Class");

/// - `PROPERTY`: Edited as a colour: three or four floats or bytes, or a `uint32_t` with red in its low byte.
pub const COLOR: SpecifierKey<Flag> = SpecifierKey::new("Color");

/// - `REFLECT`: The type is a component of an entity system.
pub const COMPONENT: SpecifierKey<Flag> = SpecifierKey::new("Component");

/// - `REFLECT`: The settings file in which the type is saved.
pub const CONFIG_FILE: SpecifierKey<Valued> = SpecifierKey::new("ConfigFile");

/// - `PROPERTY`: Folded when first shown.
pub const DEFAULT_COLLAPSED: SpecifierKey<Flag> = SpecifierKey::new("DefaultCollapsed");

/// - `PROPERTY`: The change for each pixel that is dragged.
pub const DELTA: SpecifierKey<Valued> = SpecifierKey::new("Delta");

/// - `REFLECT`: The name that an editor shows.
/// - `PROPERTY`: The label that people see. By default, `bCastsShadows` becomes `Casts Shadows`.
/// - `FUNCTION`: The name that an editor shows.
pub const DISPLAY_NAME: SpecifierKey<Valued> = SpecifierKey::new("DisplayName");

/// - `PROPERTY`: Not copied when its object is duplicated.
pub const DUPLICATE_TRANSIENT: SpecifierKey<Flag> = SpecifierKey::new(
    "DuplicateTransient",
);

/// - `PROPERTY`: Greyed out unless this condition on the type's properties is true, such as `!bFixed && (Rhythm == Waves || Count > 2)`.
pub const EDIT_CONDITION: SpecifierKey<Valued> = SpecifierKey::new("EditCondition");

/// - `PROPERTY`: Shown and editable in the inspector. A nested type that marks no property `Editable` or `ReadOnly` shows them all.
pub const EDITABLE: SpecifierKey<Flag> = SpecifierKey::new("Editable");

/// - `PROPERTY`: Saved for the editor, and left out of shipped data.
pub const EDITOR_ONLY: SpecifierKey<Flag> = SpecifierKey::new("EditorOnly");

/// - `PROPERTY`: Identifies a struct among the elements of a list, so that a patch can find that element again.
pub const ELEMENT_KEY: SpecifierKey<Flag> = SpecifierKey::new("ElementKey");

/// - `REFLECT`: The type is an event.
pub const EVENT: SpecifierKey<Flag> = SpecifierKey::new("Event");

/// - `REFLECT`: Reflects these fields of the aliased type, separated by commas. Unless the type is a template, the list can also name static fields and the enumerators of an unnamed enum.
pub const FIELDS: SpecifierKey<Valued> = SpecifierKey::new("Fields");

/// - `PROPERTY`: Gets a button that browses the working folder.
pub const FILE_PATH: SpecifierKey<Flag> = SpecifierKey::new("FilePath");

/// - `REFLECT`: Earlier names that saved data may still use, separated by commas.
/// - `PROPERTY`: Earlier names that saved data may still use, separated by commas.
pub const FORMER_NAME: SpecifierKey<Valued> = SpecifierKey::new("FormerName");

/// - `PROPERTY`: Reads call this method, which may be inherited and returns the field's type by value or by reference. The default for `speed` is `GetSpeed`, `getSpeed` or `get_speed`.
pub const GETTER: SpecifierKey<Valued> = SpecifierKey::new("Getter");

/// - `REFLECT`: Makes this class and its derived classes Godot classes that extend the one named, such as `Node2D`. It implies `Hosted`. Without a default constructor, the class is abstract. It takes over the members of bases that have no `GodotClass`. A class that extends an editor class is registered at the editor's level, and an `EditorPlugin` is added as a plugin.
/// - `PROPERTY`: The Godot class that a `mirrorc::bridge::Object` takes. The default is `Node`.
pub const GODOT_CLASS: SpecifierKey<Valued> = SpecifierKey::new("GodotClass");

/// - `REFLECT`: The name of the class in Godot. The default is its name without namespaces.
pub const GODOT_NAME: SpecifierKey<Valued> = SpecifierKey::new("GodotName");

/// - `REFLECT`: The code of this class and its derived classes runs in Godot's editor too.
pub const GODOT_TOOL: SpecifierKey<Flag> = SpecifierKey::new("GodotTool");

/// - `PROPERTY`: Not shown in the inspector.
pub const HIDDEN: SpecifierKey<Flag> = SpecifierKey::new("Hidden");

/// - `REFLECT`: The inspector does not let the user add or remove the component.
pub const HIDE_IN_COMPONENT_LIST: SpecifierKey<Flag> = SpecifierKey::new(
    "HideInComponentList",
);

/// - `REFLECT`: The type is not shown in the inspector.
pub const HIDE_IN_DETAILS: SpecifierKey<Flag> = SpecifierKey::new("HideInDetails");

/// - `FUNCTION`: Scripts can hook it. mirrorc defines it, and you write its body as `<Name>_Implementation`: a member with the same signature, which may be private, inline or virtual. An override runs hooks only when it calls its base, so make the body the virtual one to hook every override. It needs mirrorc's runtime but not Luau. Without hooks, a call costs one more load and branch.
pub const HOOKABLE: SpecifierKey<Flag> = SpecifierKey::new("Hookable");

/// - `REFLECT`: An engine that loads the game library can create objects of this class and of derived classes. In Godot it extends `RefCounted`, unless it has a `GodotClass`.
pub const HOSTED: SpecifierKey<Flag> = SpecifierKey::new("Hosted");

/// - `FUNCTION`: Reflects a function template once for each of these types, separated by commas: `FMesh` turns `Find<T>` into `Find_FMesh`. The type is the template's only argument. It is looked up in the namespaces around the class, and must be declared in this module or a dependency.
pub const INSTANTIATE: SpecifierKey<Valued> = SpecifierKey::new("Instantiate");

/// - `REFLECT`: Luau represents this struct of two or three floats as its built-in `vector`.
pub const LUAU_VECTOR: SpecifierKey<Flag> = SpecifierKey::new("LuauVector");

/// - `REFLECT`: Reflects these methods of the aliased type, separated by commas, with all their public overloads, including inherited ones. The class's own name selects its constructors.
pub const METHODS: SpecifierKey<Valued> = SpecifierKey::new("Methods");

/// - `REFLECT`: The class is not exported as a whole. Other libraries access it through reflection.
pub const MINIMAL_API: SpecifierKey<Flag> = SpecifierKey::new("MinimalAPI");

/// - `PROPERTY`: Edited as several lines of text.
pub const MULTILINE: SpecifierKey<Flag> = SpecifierKey::new("Multiline");

/// - `PROPERTY`: The name that reflection, saves and scripts use instead of the C++ name.
/// - `FUNCTION`: The name that reflection and scripts use instead of the C++ name.
/// - `SCRIPT_EXPORT`: The name that scripts use instead of the C++ name.
pub const NAME: SpecifierKey<Valued> = SpecifierKey::new("Name");

/// - `REFLECT`: The type is left out of C#.
/// - `PROPERTY`: Left out of C#.
/// - `FUNCTION`: Left out of C#.
/// - `SCRIPT_EXPORT`: Left out of C#.
pub const NO_C_SHARP: SpecifierKey<Flag> = SpecifierKey::new("NoCSharp");

/// - `REFLECT`: Generated code and scripts never copy the type. Use it for a class that owns memory but has the implicit copy constructor, such as Box2D's `b2World`, or whose copy does not compile.
pub const NO_COPY: SpecifierKey<Flag> = SpecifierKey::new("NoCopy");

/// - `PROPERTY`: Edited in a text field, and not by dragging.
pub const NO_DRAG: SpecifierKey<Flag> = SpecifierKey::new("NoDrag");

/// - `REFLECT`: The type is left out of Godot.
/// - `PROPERTY`: Left out of Godot.
/// - `FUNCTION`: Left out of Godot.
pub const NO_GODOT: SpecifierKey<Flag> = SpecifierKey::new("NoGodot");

/// - `REFLECT`: The type is left out of Luau.
/// - `PROPERTY`: Left out of Luau.
/// - `FUNCTION`: Left out of Luau.
/// - `SCRIPT_EXPORT`: Left out of Luau.
pub const NO_LUA: SpecifierKey<Flag> = SpecifierKey::new("NoLua");

/// - `PROPERTY`: The inspector does not move its elements.
pub const NO_REORDER: SpecifierKey<Flag> = SpecifierKey::new("NoReorder");

/// - `PROPERTY`: The inspector does not add or remove elements.
pub const NO_RESIZE: SpecifierKey<Flag> = SpecifierKey::new("NoResize");

/// - `PROPERTY`: Never saved or loaded.
pub const NO_SERIALIZE: SpecifierKey<Flag> = SpecifierKey::new("NoSerialize");

/// - `FUNCTION`: A call from C# keeps the GC transition, even if another specifier asks to skip it.
pub const NO_SUPPRESS_GC_TRANSITION: SpecifierKey<Flag> = SpecifierKey::new(
    "NoSuppressGCTransition",
);

/// - `FUNCTION`: Called after its object is loaded. It takes no parameters.
pub const POST_LOAD: SpecifierKey<Flag> = SpecifierKey::new("PostLoad");

/// - `FUNCTION`: Called after a property is changed. It takes no parameters, or the property's name.
pub const PROPERTY_CHANGED: SpecifierKey<Flag> = SpecifierKey::new("PropertyChanged");

/// - `PROPERTY`: Shown in the inspector, but greyed out.
pub const READ_ONLY: SpecifierKey<Flag> = SpecifierKey::new("ReadOnly");

/// - `PROPERTY`: Reads the field's bytes as this number type, reflected type or array of either, such as `uint32_t` or `float[16]`. The type must not be larger than the field. A smaller one shows the field's first bytes.
pub const REFLECT_AS: SpecifierKey<Valued> = SpecifierKey::new("ReflectAs");

/// - `REFLECT`: Registers the type under this name, in its own namespace unless the name contains `::`.
pub const REFLECTED_NAME: SpecifierKey<Valued> = SpecifierKey::new("ReflectedName");

/// - `PROPERTY`: Replication sends this property in its deltas.
pub const REPLICATED: SpecifierKey<Flag> = SpecifierKey::new("Replicated");

/// - `FUNCTION`: This static function is its class's `new` in Luau, and replaces the default constructor.
pub const SCRIPT_FACTORY: SpecifierKey<Flag> = SpecifierKey::new("ScriptFactory");

/// - `REFLECT`: Every call from C# skips the GC transition, as with `SuppressGCTransition`.
pub const SCRIPT_FAST_CALLS: SpecifierKey<Flag> = SpecifierKey::new("ScriptFastCalls");

/// - `PROPERTY`: Scripts do not see it.
/// - `FUNCTION`: Scripts do not see it.
pub const SCRIPT_HIDDEN: SpecifierKey<Flag> = SpecifierKey::new("ScriptHidden");

/// - `FUNCTION`: These pointer parameters, separated by commas, are arrays. The integer beside each is its length. Scripts pass one list for both, or a string for a `const char*`.
/// - `SCRIPT_EXPORT`: These pointer parameters, separated by commas, are arrays. The integer beside each is its length. Scripts pass one list for both, or a string for a `const char*`.
pub const SCRIPT_LIST: SpecifierKey<Valued> = SpecifierKey::new("ScriptList");

/// - `FUNCTION`: The function does not store its pointer parameters, so scripts' objects need not be kept alive for it. A value such as `"Target, Other"` limits that to these parameters. Use it for a query that is given many short-lived objects. Without it even a `const` method keeps its arguments, since it may store them in a `mutable` member or another object.
/// - `SCRIPT_EXPORT`: The function does not store its pointer parameters, so scripts' objects need not be kept alive for it. A value such as `"Target, Other"` limits that to these parameters. Use it for a query that is given many short-lived objects. Without it even a `const` method keeps its arguments, since it may store them in a `mutable` member or another object.
pub const SCRIPT_NO_KEEP: SpecifierKey<Valued> = SpecifierKey::new("ScriptNoKeep");

/// - `FUNCTION`: Luau may pass nil for these pointer or function parameters, separated by commas.
/// - `SCRIPT_EXPORT`: Luau may pass nil for these pointer or function parameters, separated by commas.
pub const SCRIPT_NULLABLE: SpecifierKey<Valued> = SpecifierKey::new("ScriptNullable");

/// - `PROPERTY`: Scripts may read it, but not write it.
pub const SCRIPT_READ_ONLY: SpecifierKey<Flag> = SpecifierKey::new("ScriptReadOnly");

/// - `REFLECT`: Each of its functions and properties counts as `ScriptReentrant`.
/// - `PROPERTY`: A callback may resize this container, because C++ never calls a script while it loops over it.
/// - `FUNCTION`: Relaxes the checks on callbacks. Put it on a function that a callback calls, if it frees nothing, or on a function that takes a callback, if it loops over a copy.
/// - `SCRIPT_EXPORT`: Relaxes the checks on callbacks. Put it on a function that a callback calls, if it frees nothing, or on a function that takes a callback, if it loops over a copy.
pub const SCRIPT_REENTRANT: SpecifierKey<Flag> = SpecifierKey::new("ScriptReentrant");

/// - `FUNCTION`: Each call replaces the pointers that the last call stored, so the earlier objects are released. A value limits that to the parameters that it names. Use it for a static setter, or one that stores the pointer in a pimpl or in an unmarked struct that has a container.
/// - `SCRIPT_EXPORT`: Each call replaces the pointers that the last call stored, so the earlier objects are released. A value limits that to the parameters that it names. Use it for a static setter, or one that stores the pointer in a pimpl or in an unmarked struct that has a container.
pub const SCRIPT_REPLACES: SpecifierKey<Valued> = SpecifierKey::new("ScriptReplaces");

/// - `FUNCTION`: These pointer parameters, separated by commas, point to one element, though they look like arrays.
/// - `SCRIPT_EXPORT`: These pointer parameters, separated by commas, point to one element, though they look like arrays.
pub const SCRIPT_SINGLE: SpecifierKey<Valued> = SpecifierKey::new("ScriptSingle");

/// - `REFLECT`: Scripts copy this struct as they do a number. It must be trivially copyable, have no base, and contain only numbers, enums, value structs and arrays of those. In C#, its unmarked members are copied too, `new` runs the C++ constructor, `default` is all zeros, and a class that derives from it lacks its members.
pub const SCRIPT_VALUE: SpecifierKey<Flag> = SpecifierKey::new("ScriptValue");

/// - `FUNCTION`: Its last parameter, a vector, collects the remaining arguments of a call from Luau.
/// - `SCRIPT_EXPORT`: Its last parameter, a vector, collects the remaining arguments of a call from Luau.
pub const SCRIPT_VARIADIC: SpecifierKey<Flag> = SpecifierKey::new("ScriptVariadic");

/// - `PROPERTY`: Scripts may write it, even if it is `ReadOnly`.
pub const SCRIPT_WRITABLE: SpecifierKey<Flag> = SpecifierKey::new("ScriptWritable");

/// - `REFLECT`: Scripts may override its reflected virtual functions. Luau rejects a table that has or inherits a function which looks like a misspelt override, unless it has the real one too. Such a name differs by case, by one letter or swap, or by two if the real name has more than five letters. Functions added later are not checked.
pub const SCRIPTABLE: SpecifierKey<Flag> = SpecifierKey::new("Scriptable");

/// - `PROPERTY`: Writes call this method, which may be inherited and takes the field's type by value or by reference. The default for `speed` is `SetSpeed`, `setSpeed` or `set_speed`, and `IsPaused` also finds `SetPaused`.
pub const SETTER: SpecifierKey<Valued> = SpecifierKey::new("Setter");

/// - `FUNCTION`: In a game library, calling this function emits the signal of its name. Only declare it. mirrorc writes its body into the game library, so the class links only there.
pub const SIGNAL: SpecifierKey<Flag> = SpecifierKey::new("Signal");

/// - `FUNCTION`: A call from C# does not tell .NET's collector that the thread is leaving managed code, which saves time. The function must be short, and must not block or call C#. mirrorc keeps the transition if a `std::function` or a scriptable class is reachable from `this` or a parameter, through bases, properties or the parameters of methods. It cannot see a callback in a global variable.
/// - `SCRIPT_EXPORT`: A call from C# does not tell .NET's collector that the thread is leaving managed code, which saves time. The function must be short, and must not block or call C#. mirrorc keeps the transition if a `std::function` or a scriptable class is reachable from `this` or a parameter, through bases, properties or the parameters of methods. It cannot see a callback in a global variable.
pub const SUPPRESS_GC_TRANSITION: SpecifierKey<Flag> = SpecifierKey::new(
    "SuppressGCTransition",
);

/// - `REFLECT`: The type is a system of an entity system.
pub const SYSTEM: SpecifierKey<Flag> = SpecifierKey::new("System");

/// - `REFLECT`: Help text. The default is the doc comment.
/// - `PROPERTY`: Help text. The default is the doc comment.
/// - `FUNCTION`: Help text. The default is the doc comment.
/// - `SCRIPT_EXPORT`: Help text. The default is the doc comment.
pub const TOOL_TIP: SpecifierKey<Valued> = SpecifierKey::new("ToolTip");

/// - `PROPERTY`: The unit shown after the value.
pub const UNITS: SpecifierKey<Valued> = SpecifierKey::new("Units");
