namespace Mirrorc;

using System;

/// <summary>The functions of <c>capi/script_classes.cpp</c>, by their positions there.</summary>
internal static unsafe class ClassApi
{
    /// <summary>The position of <c>mirrorc_class_functions</c> in <see cref="Api.Functions"/>.</summary>
    private const int Position = 55;

    public struct Callbacks
    {
        public delegate* unmanaged[Cdecl]<nint, nint, nint, byte, Error*> Attach;
        public delegate* unmanaged[Cdecl]<nint, nuint, byte*, Error*> Read, Write;
    }

    private static void** functions;

    private static void** Functions => functions != null ? functions : functions = ((delegate* unmanaged[Cdecl]<void**>)Api.Functions[Position])();

    public static nint Open(Callbacks callbacks, nint context) =>
        ((delegate* unmanaged[Cdecl]<Callbacks*, nint, nint>)Functions[0])(&callbacks, context);

    public static void Close(nint assembly) => ((delegate* unmanaged[Cdecl]<nint, void>)Functions[1])(assembly);

    public static nint BuiltinShape(int kind) => ((delegate* unmanaged[Cdecl]<byte, nint>)Functions[2])((byte)kind);

    public static nint ValueShape(string name, bool isGenerated, int size)
    {
        using var text = new Utf8(name, []);
        return ((delegate* unmanaged[Cdecl]<Text, byte, nuint, nint>)Functions[3])(text.Text, isGenerated ? (byte)1 : (byte)0, (nuint)size);
    }

    public static nint ListShape(nint element) => ((delegate* unmanaged[Cdecl]<nint, nint>)Functions[4])(element);

    public static void DeclareClass(nint assembly, string name, string scriptName, nint nativeBase)
    {
        using Utf8 first = new(name, []), second = new(scriptName, []);
        ((delegate* unmanaged[Cdecl]<nint, Text, Text, nint, void>)Functions[5])(assembly, first.Text, second.Text, nativeBase);
    }

    public static byte* DeclareField(nint assembly, string name, nint shape)
    {
        using var text = new Utf8(name, []);
        byte* value;
        Api.Check(((delegate* unmanaged[Cdecl]<nint, Text, nint, byte**, Error*>)Functions[6])(assembly, text.Text, shape, &value));
        return value;
    }

    public static void DeclareSpecifier(nint assembly, string name, string? value)
    {
        using Utf8 first = new(name, []), second = new(value ?? "", []);
        Text given = second.Text;
        ((delegate* unmanaged[Cdecl]<nint, Text, Text*, void>)Functions[7])(assembly, first.Text, value is null ? null : &given);
    }

    public static void DiscardDeclarations(nint assembly) => ((delegate* unmanaged[Cdecl]<nint, void>)Functions[8])(assembly);

    /// <summary>Defines the declared classes, stores their types in <c>types</c>, and returns the notes for the user.</summary>
    public static string[] Define(nint assembly, nint[] types)
    {
        Text notes;
        fixed (nint* first = types)
        {
            Api.Check(((delegate* unmanaged[Cdecl]<nint, nint*, Text*, Error*>)Functions[9])(assembly, first, &notes));
        }
        return notes.ToString().Split('\n', StringSplitOptions.RemoveEmptyEntries);
    }

    public static nuint Remove(nint assembly, nint type) => ((delegate* unmanaged[Cdecl]<nint, nint, nuint>)Functions[10])(assembly, type);

    public static byte* AddressOf(nint instance) => ((delegate* unmanaged[Cdecl]<nint, byte*>)Functions[11])(instance);

    public static nint Create(nint type)
    {
        nint instance;
        Api.Check(((delegate* unmanaged[Cdecl]<nint, nint*, Error*>)Functions[12])(type, &instance));
        return instance;
    }

    public static void Bind(nint instance, Script? script, nint peer)
    {
        Script given = script.GetValueOrDefault();
        ((delegate* unmanaged[Cdecl]<nint, Script*, nint, void>)Functions[13])(instance, script is null ? null : &given, peer);
    }

    public static byte* StoredField(nint instance, int field) =>
        ((delegate* unmanaged[Cdecl]<nint, nuint, byte*>)Functions[14])(instance, (nuint)field);

    public static void AttachMissing(nint assembly, nint type) =>
        Api.Check(((delegate* unmanaged[Cdecl]<nint, nint, Error*>)Functions[15])(assembly, type));

    public static nint SaveBase(nint instance) => ((delegate* unmanaged[Cdecl]<nint, nint>)Functions[16])(instance);

    public static void RestoreBase(nint instance, nint saved) => ((delegate* unmanaged[Cdecl]<nint, nint, void>)Functions[17])(instance, saved);

    public static nint EntityShape() => ((delegate* unmanaged[Cdecl]<nint>)Functions[18])();
}
