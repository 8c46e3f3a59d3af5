//! The types that Godot's API description names.

/// Godot's built-in types, in the order of their numbers. A `Variant` has the number of `null`.
const BUILT_IN: &str = "Variant bool int float String Vector2 Vector2i Rect2 Rect2i Vector3 \
    Vector3i Transform2D Vector4 Vector4i Plane Quaternion AABB Basis Transform3D Projection Color \
    StringName NodePath RID Object Callable Signal Dictionary Array PackedByteArray \
    PackedInt32Array PackedInt64Array PackedFloat32Array PackedFloat64Array PackedStringArray \
    PackedVector2Array PackedVector3Array PackedColorArray PackedVector4Array";

#[derive(Clone, Copy, PartialEq)]
pub enum GodotType<'a> {
    /// Any of Godot's built-in types except an object.
    BuiltIn(&'a str),
    /// An enum, such as `Error` or `Node.ProcessMode`.
    Enum(&'a str),
    BitField,
    /// An array, with the name of its elements' type.
    TypedArray(&'a str),
    /// A pointer into Godot's memory.
    Address,
    Class(&'a str),
}

impl<'a> GodotType<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.split_once("::") {
            Some(("enum", name)) => Self::Enum(name),
            Some(("bitfield", _)) => Self::BitField,
            Some(("typedarray", element)) => Self::TypedArray(element),
            Some(("typeddictionary", _)) => Self::BuiltIn("Dictionary"),
            _ if text.ends_with('*') => Self::Address,
            _ if text != "Object" && BUILT_IN.split(' ').any(|it| it == text) => {
                Self::BuiltIn(text)
            }
            _ => Self::Class(text),
        }
    }

    /// Returns the built-in type as which a pointer call passes this one.
    pub fn passed_as(self) -> &'a str {
        match self {
            Self::BuiltIn(name) => name,
            Self::Enum(_) | Self::BitField | Self::Address => "int",
            Self::TypedArray(_) => "Array",
            Self::Class(_) => "Object",
        }
    }

    /// Returns Godot's number for the type that [`Self::passed_as`] names.
    pub fn number(self) -> usize {
        BUILT_IN.split(' ').position(|it| it == self.passed_as()).unwrap_or_default()
    }

    /// Returns the type that a `mirrorc::gd::Builtin` represents. The template's last argument is
    /// that type's number.
    pub fn of_builtin(cpp: &str) -> Option<Self> {
        let arguments = cpp.trim_start_matches("const ").strip_prefix("mirrorc::gd::Builtin<")?;
        let number = arguments.strip_suffix('>')?.rsplit(' ').next()?.parse().ok()?;
        BUILT_IN.split(' ').nth(number).map(Self::BuiltIn)
    }

    /// Returns true if this C++ type is one of Godot's vectors or its colour, which a game's table
    /// has too.
    pub fn is_vector_in_cpp(cpp: &str) -> bool {
        let name = Self::of_builtin(cpp).map(Self::passed_as);
        name.is_some_and(|name| name.starts_with("Vector") || name == "Color")
    }

    /// Returns true if it is a `mirrorc::gd::Builtin`, which contains only numbers.
    pub fn is_plain_struct(self) -> bool {
        matches!(self.number(), 5..=20 | 23)
    }
}
