namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// Makes a field or a property of a script class a reflected property, as <c>PROPERTY()</c> does in C++.
/// The class must derive from a <c>REFLECT(Scriptable)</c> class.
/// </summary>
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property, Inherited = false)]
public sealed class PropertyAttribute([CallerLineNumber] int line = 0) : Attribute
{
    /// <summary>Keeps fields and properties in the order of the source.</summary>
    internal int Line => line;

    /// <summary>The name that reflection, saves and scripts use, where it is not the C++ one.</summary>
    public string? Name { get; set; }

    /// <summary>Earlier names that saved data may still use, separated by commas.</summary>
    public string? FormerName { get; set; }

    /// <summary>Never saved or loaded.</summary>
    public bool NoSerialize { get; set; }

    /// <summary>Saved for the editor, and left out of shipped data.</summary>
    public bool EditorOnly { get; set; }

    /// <summary>Sent in a delta, to replicate its owner.</summary>
    public bool Replicated { get; set; }

    /// <summary>Not carried over when its owner is duplicated.</summary>
    public bool DuplicateTransient { get; set; }

    /// <summary>Shown and editable in the inspector.</summary>
    public bool Editable { get; set; }

    /// <summary>Shown in the inspector, but not editable.</summary>
    public bool ReadOnly { get; set; }

    /// <summary>Not shown in the inspector.</summary>
    public bool Hidden { get; set; }

    /// <summary>The group that it is shown under.</summary>
    public string? Category { get; set; }

    /// <summary>The name that people see.</summary>
    public string? DisplayName { get; set; }

    /// <summary>Help text.</summary>
    public string? ToolTip { get; set; }

    /// <summary>The least value that the inspector accepts.</summary>
    public double ClampMin { get; set; }

    /// <summary>The greatest value that the inspector accepts.</summary>
    public double ClampMax { get; set; }

    /// <summary>The step of a drag.</summary>
    public double Delta { get; set; }

    /// <summary>The unit shown after the value.</summary>
    public string? Units { get; set; }

    /// <summary>Edited as a colour.</summary>
    public bool Color { get; set; }

    /// <summary>Typed in, not dragged.</summary>
    public bool NoDrag { get; set; }

    /// <summary>Edited as several lines of text.</summary>
    public bool Multiline { get; set; }

    /// <summary>Edited with a file picker.</summary>
    public bool FilePath { get; set; }

    /// <summary>The kinds of asset that its picker offers.</summary>
    public string? AssetType { get; set; }

    /// <summary>The inspector does not move its elements.</summary>
    public bool NoReorder { get; set; }

    /// <summary>The inspector does not add or remove elements.</summary>
    public bool NoResize { get; set; }

    /// <summary>Folded when first shown.</summary>
    public bool DefaultCollapsed { get; set; }

    /// <summary>Editable only while this condition on the other properties holds.</summary>
    public string? EditCondition { get; set; }
}

/// <summary>Gives specifiers to a script class, as <c>REFLECT()</c> does in C++. A class is reflected without it too.</summary>
[AttributeUsage(AttributeTargets.Class, Inherited = false)]
public sealed class ReflectAttribute : Attribute
{
    /// <summary>The name that saves and &lt;c&gt;find_type&lt;/c&gt; use. The default is the full C# name, with &lt;c&gt;::&lt;/c&gt; for its dots.</summary>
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
    /// <summary>As C++ spells it.</summary>
    public string Name => name;

    /// <summary>Null for a flag.</summary>
    public string? Value => value;
}

/// <summary>A script class implements this to rebuild what a reload does not carry over.</summary>
public interface IReloadable
{
    /// <summary>Is called on the new object, once every object has its properties back.</summary>
    void Reloaded();
}
