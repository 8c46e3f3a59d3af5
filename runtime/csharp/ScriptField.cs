namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

/// <summary>A field or a property that has <see cref="PropertyAttribute"/>.</summary>
internal sealed unsafe class ScriptField
{
    private const BindingFlags Declared =
        BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    private readonly MemberInfo member;
    private readonly FieldType type;

    /// <exception cref="ScriptLoadException">The member cannot be a property.</exception>
    public ScriptField(MemberInfo member)
    {
        this.member = member;
        // With `[field: Property]`, the member is the compiler's `<Speed>k__BackingField`.
        string own = member.Name.TrimStart('<').Split('>')[0];
        Name = member.GetCustomAttribute<PropertyAttribute>()!.Name ?? own;
        try
        {
            type = FieldType.Of(member switch
            {
                FieldInfo { IsStatic: false } field => field.FieldType,
                FieldInfo or PropertyInfo { GetMethod.IsStatic: true } => throw new NotSupportedException("a static member is no part of an object"),
                PropertyInfo { CanRead: true, CanWrite: true } property when property.GetIndexParameters().Length == 0 => property.PropertyType,
                _ => throw new NotSupportedException("a property needs a getter and a setter, which may be private"),
            });
        }
        catch (NotSupportedException refusal)
        {
            throw new ScriptLoadException($"{member.DeclaringType}.{own}: {refusal.Message}");
        }
    }

    public string Name { get; }

    /// <summary>Returns the marked members, with those of the bases first and the rest in source order.</summary>
    public static IEnumerable<MemberInfo> MarkedIn(Type? type) =>
        type is null || !type.IsSubclassOf(typeof(NativeObject)) || type.Assembly == typeof(NativeObject).Assembly
            ? []
            : MarkedIn(type.BaseType).Concat(DeclaredIn(type));

    public static IEnumerable<MemberInfo> DeclaredIn(Type type) =>
        type.GetFields(Declared).Concat<MemberInfo>(type.GetProperties(Declared))
            .Where(static member => member.IsDefined(typeof(PropertyAttribute), false))
            .OrderBy(static member => member.GetCustomAttribute<PropertyAttribute>()!.Line);

    /// <summary>Declares the specifiers of a class or a member. The names of an attribute's arguments are those of the specifiers.</summary>
    public static void DeclareSpecifiers(nint assembly, MemberInfo marked)
    {
        var arguments = marked.CustomAttributes
            .Where(static data => data.AttributeType == typeof(PropertyAttribute) || data.AttributeType == typeof(ReflectAttribute))
            .SelectMany(static data => data.NamedArguments)
            .Where(static argument => argument.MemberName is not (nameof(PropertyAttribute.Name) or nameof(ReflectAttribute.ReflectedName)));
        foreach (CustomAttributeNamedArgument argument in arguments)
        {
            if (argument.TypedValue.Value is { } value and not false)
            {
                ClassApi.DeclareSpecifier(assembly, argument.MemberName, value is true ? null : Convert.ToString(value, CultureInfo.InvariantCulture));
            }
        }
        foreach (SpecifierAttribute specifier in marked.GetCustomAttributes<SpecifierAttribute>(false))
        {
            ClassApi.DeclareSpecifier(assembly, specifier.Name, specifier.Value);
        }
    }

    /// <summary>Declares the field to C++, with its value in <c>prototype</c> as the default.</summary>
    public void Declare(nint assembly, NativeObject prototype)
    {
        Store(prototype, ClassApi.DeclareField(assembly, Name, type.Shape));
        DeclareSpecifiers(assembly, member);
    }

    /// <summary>Copies the value from the object to C++.</summary>
    public void Store(NativeObject owner, byte* address) =>
        type.Store(member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner, BindingFlags.DoNotWrapExceptions, null, null, null), address);

    /// <summary>Copies the value from C++ to the object.</summary>
    public void Fetch(NativeObject owner, byte* address)
    {
        if (member is FieldInfo field)
        {
            field.SetValue(owner, type.Fetch(address));
        }
        else
        {
            ((PropertyInfo)member).SetValue(owner, type.Fetch(address), BindingFlags.DoNotWrapExceptions, null, null, null);
        }
    }
}
