namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// Makes a field or a property of a script class a reflected property, as <c>PROPERTY()</c> does in C++. The class must
/// derive from a <c>REFLECT(Scriptable)</c> class.
/// </summary>
/// <remarks>
/// <para>The member may be private. A C# property needs both a getter and a setter. Its type must be <c>bool</c>, a
/// number, <c>string</c>, a reflected enum or struct, <c>Entity</c>, or a <c>List</c> or an array of those. Any other
/// type makes the load fail, with the member's name. C++ reads a null string, list or struct as an empty one.</para>
/// <para>The value is stored in the C# object, so scripts use it at no extra cost. To find the defaults, each load
/// constructs one extra object of each class.</para>
/// <para>An exception from a getter or a setter reaches C++ as <c>mirrorc::ScriptError</c>. If the constructor throws
/// while C++ is creating an object, the object behaves as its C++ base until the next reload, and
/// <c>mirrorc::take_script_error()</c> returns the reason.</para>
/// <para><c>[Reflect]</c> gives specifiers to the class, and <c>[Specifier("Name", "value")]</c> adds any that these
/// two attributes lack.</para>
/// </remarks>
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property, Inherited = false)]
public sealed class PropertyAttribute([CallerLineNumber] int line = 0) : Attribute
{
    /// <summary>The line of the attribute, by which fields and properties are sorted into source order.</summary>
    internal int Line => line;

    /// <summary>The name that reflection and saves use. The default is the member's C# name.</summary>
    public string? Name { get; set; }

    /// <summary>Earlier names that saved data may still use, separated by commas.</summary>
    public string? FormerName { get; set; }

    /// <summary>The value is never saved or loaded, but it survives a reload.</summary>
    public bool NoSerialize { get; set; }

    /// <summary>The value is saved for the editor, and left out of shipped data.</summary>
    public bool EditorOnly { get; set; }

    /// <summary>The value is sent in the deltas that replicate its owner.</summary>
    public bool Replicated { get; set; }

    /// <summary>The value is not copied when its owner is duplicated.</summary>
    public bool DuplicateTransient { get; set; }

    /// <summary>The inspector shows the value, and lets the user edit it.</summary>
    public bool Editable { get; set; }

    /// <summary>The inspector shows the value, but does not let the user edit it.</summary>
    public bool ReadOnly { get; set; }

    /// <summary>The inspector does not show the value.</summary>
    public bool Hidden { get; set; }

    /// <summary>The group under which the inspector shows it.</summary>
    public string? Category { get; set; }

    /// <summary>The name that people see.</summary>
    public string? DisplayName { get; set; }

    /// <summary>Help text.</summary>
    public string? ToolTip { get; set; }

    /// <summary>The least value that the inspector accepts.</summary>
    public double ClampMin { get; set; }

    /// <summary>The greatest value that the inspector accepts.</summary>
    public double ClampMax { get; set; }

    /// <summary>The change for each pixel that is dragged in the inspector.</summary>
    public double Delta { get; set; }

    /// <summary>The unit shown after the value.</summary>
    public string? Units { get; set; }

    /// <summary>The inspector edits the value as a colour.</summary>
    public bool Color { get; set; }

    /// <summary>The inspector edits the value in a text field, and not by dragging.</summary>
    public bool NoDrag { get; set; }

    /// <summary>The inspector edits the value as several lines of text.</summary>
    public bool Multiline { get; set; }

    /// <summary>The inspector edits the value with a file picker.</summary>
    public bool FilePath { get; set; }

    /// <summary>The kinds of asset that its picker offers.</summary>
    public string? AssetType { get; set; }

    /// <summary>The inspector does not move its elements.</summary>
    public bool NoReorder { get; set; }

    /// <summary>The inspector does not add or remove elements.</summary>
    public bool NoResize { get; set; }

    /// <summary>The inspector starts with the value collapsed.</summary>
    public bool DefaultCollapsed { get; set; }

    /// <summary>The value is editable only while this condition on the other properties is true.</summary>
    public string? EditCondition { get; set; }
}

/// <summary>Gives specifiers to a script class, as <c>REFLECT()</c> does in C++. A class is reflected without it too.</summary>
[AttributeUsage(AttributeTargets.Class, Inherited = false)]
public sealed class ReflectAttribute : Attribute
{
    /// <summary>
    /// The name that saves and <c>find_type</c> use. The default is the full C# name, with <c>::</c> for its dots.
    /// </summary>
    public string? ReflectedName { get; set; }

    /// <summary>Earlier names that saved data may still use, separated by commas.</summary>
    public string? FormerName { get; set; }

    /// <summary>The group that the type is listed under.</summary>
    public string? Category { get; set; }

    /// <summary>The name that people see.</summary>
    public string? DisplayName { get; set; }

    /// <summary>Help text.</summary>
    public string? ToolTip { get; set; }

    /// <summary>The type is not shown in the inspector.</summary>
    public bool HideInDetails { get; set; }
}

/// <summary>Gives any other specifier, such as one of the project's own, to a script class or to one of its properties.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Field | AttributeTargets.Property, AllowMultiple = true, Inherited = false)]
public sealed class SpecifierAttribute(string name, string? value = null) : Attribute
{
    /// <summary>The specifier's name, as C++ spells it.</summary>
    public string Name => name;

    /// <summary>The specifier's value, or null for a flag.</summary>
    public string? Value => value;
}

/// <summary>A script class implements this to rebuild what a reload does not carry over, such as unmarked fields.</summary>
public interface IReloadable
{
    /// <summary>A reload calls this on the new object, once it has restored the properties of every object.</summary>
    void Reloaded();
}
