namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

internal readonly unsafe struct Ref(byte* data, nint shape)
{
    public readonly byte* Data = data;
    public readonly nint Shape = shape;
}

// C++ fills the fields of these.
#pragma warning disable CS0649

internal unsafe struct Error
{
    public byte* Message;
    public ulong Token;
    public int Code;
}

internal struct Info
{
    public ulong CppId;
    public nuint Size;
    public nint Element, Key;
    public bool IsContiguous, IsFixed, IsRawPointer, IsUnique, IsShared, PointsToConst, IsPolymorphic;
}

internal unsafe struct Script
{
    public nint Context;
    public delegate* unmanaged<nint, uint, byte**, byte*, Error*> Invoke;
    public delegate* unmanaged<nint, void> Release;
    public int* Loaded;
}

internal unsafe struct Table
{
    public byte* Manifest;
    public ulong Checksum;
    public void** Functions;
    public uint* Offsets;
}

internal unsafe struct Bindings
{
    public uint Version;
    public byte* Module;
    public void** Api;
}

#pragma warning restore CS0649

/// <summary>The functions of <c>mirrorc/capi.h</c>, by their positions there.</summary>
internal static unsafe class Api
{
    public const uint Version = 1;

    /// <summary>Set by the first module to load, before which nothing here is reached.</summary>
    public static void** Functions;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(Error* error)
    {
        if (error != null)
        {
            Errors.Throw(error);
        }
    }

    private static byte Bit(bool value) => value ? (byte)1 : (byte)0;

    public static void Verify(Bindings* bindings, ulong checksum, byte* manifest) =>
        Check(((delegate* unmanaged<Bindings*, ulong, byte**, nuint, Error*>)bindings->Api[0])(bindings, checksum, &manifest, 1));

    public static Table* FindTable(Bindings* bindings, byte* name) =>
        ((delegate* unmanaged<Bindings*, byte*, Table*>)bindings->Api[1])(bindings, name);

    public static Error* Fail(Text message, ulong token) =>
        ((delegate* unmanaged<Text, ulong, Error*>)Functions[2])(message, token);

    public static byte** Watch(byte* address) => ((delegate* unmanaged<byte*, byte**>)Functions[3])(address);

    public static void Unwatch(byte** watcher) => ((delegate* unmanaged<byte**, void>)Functions[4])(watcher);

    public static void Invalidate(byte* address, nuint size) =>
        ((delegate* unmanaged<byte*, nuint, void>)Functions[5])(address, size);

    public static Info Describe(nint shape)
    {
        Info info;
        ((delegate* unmanaged<nint, Info*, void>)Functions[6])(shape, &info);
        return info;
    }

    public static byte* Create(nint shape, byte* source)
    {
        byte* made;
        Check(((delegate* unmanaged<nint, byte*, byte**, Error*>)Functions[7])(shape, source, &made));
        return made;
    }

    public static Error* Destroy(Ref value) => ((delegate* unmanaged<Ref, Error*>)Functions[8])(value);

    public static void Assign(Ref value, Ref source, bool move) =>
        Check(((delegate* unmanaged<Ref, Ref, byte, Error*>)Functions[9])(value, source, Bit(move)));

    public static void Clear(Ref value) => Check(((delegate* unmanaged<Ref, Error*>)Functions[10])(value));

    public static string GetText(Ref value)
    {
        Text text;
        Check(((delegate* unmanaged<Ref, Text*, Error*>)Functions[11])(value, &text));
        return text.ToString();
    }

    public static void SetText(Ref value, Text text) =>
        Check(((delegate* unmanaged<Ref, Text, Error*>)Functions[12])(value, text));

    public static int Count(Ref container) =>
        checked((int)((delegate* unmanaged[SuppressGCTransition]<Ref, nuint>)Functions[13])(container));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static byte* At(Ref sequence, int index) =>
        ((delegate* unmanaged[SuppressGCTransition]<Ref, nuint, byte*>)Functions[14])(sequence, (nuint)index);

    public static void Resize(Ref sequence, int count) =>
        Check(((delegate* unmanaged<Ref, nuint, Error*>)Functions[15])(sequence, (nuint)count));

    public static void SetAt(Ref sequence, int index, in Temporary element) =>
        Check(((delegate* unmanaged<Ref, nuint, byte*, byte, Error*>)Functions[16])(sequence, (nuint)index, element.Address, Bit(element.IsOwned)));

    public static void InsertAt(Ref sequence, int index, in Temporary element) =>
        Check(((delegate* unmanaged<Ref, nuint, byte*, byte, Error*>)Functions[17])(sequence, (nuint)index, element.Address, Bit(element.IsOwned)));

    public static void EraseAt(Ref sequence, int index) =>
        Check(((delegate* unmanaged<Ref, nuint, Error*>)Functions[18])(sequence, (nuint)index));

    public static nint[] Keys(Ref keyed)
    {
        var keys = new nint[Count(keyed)];
        fixed (nint* first = keys)
        {
            Check(((delegate* unmanaged<Ref, nint*, Error*>)Functions[19])(keyed, first));
        }
        return keys;
    }

    public static byte* Find(Ref keyed, byte* key)
    {
        byte* found;
        Check(((delegate* unmanaged<Ref, byte*, byte**, Error*>)Functions[20])(keyed, key, &found));
        return found;
    }

    public static void Insert(Ref keyed, byte* key, in Temporary element) =>
        Check(((delegate* unmanaged<Ref, byte*, byte*, byte, Error*>)Functions[21])(keyed, key, element.Address, Bit(element.IsOwned)));

    public static void Erase(Ref keyed, byte* key) =>
        Check(((delegate* unmanaged<Ref, byte*, Error*>)Functions[22])(keyed, key));

    public static ulong Real(Ref* value) => ((delegate* unmanaged<Ref*, ulong>)Functions[23])(value);

    public static byte* Target(Ref holder, nint type = 0)
    {
        byte* target;
        Check(((delegate* unmanaged<Ref, nint, byte**, Error*>)Functions[24])(holder, type, &target));
        return target;
    }

    public static void Fill(Ref holder, in Temporary element) =>
        Check(((delegate* unmanaged<Ref, byte*, byte, Error*>)Functions[25])(holder, element.Address, Bit(element.IsOwned)));

    public static void PointTo(Ref pointer, Ref target) =>
        Check(((delegate* unmanaged<Ref, Ref, Error*>)Functions[26])(pointer, target));

    public static void Adopt(Ref pointer, Ref target, bool scripted) =>
        Check(((delegate* unmanaged<Ref, Ref, byte, Error*>)Functions[27])(pointer, target, Bit(scripted)));

    public static nint Parameter(nint function, int index) =>
        ((delegate* unmanaged<nint, nuint, nint>)Functions[28])(function, (nuint)index);

    public static bool IsCallable(Ref function) => ((delegate* unmanaged<Ref, byte>)Functions[29])(function) != 0;

    public static Error* Bind(Ref function, Script script) =>
        ((delegate* unmanaged<Ref, Script*, Error*>)Functions[30])(function, &script);

    public static byte* Call(Ref function, params ReadOnlySpan<nint> arguments)
    {
        byte* result = null;
        fixed (nint* first = arguments)
        {
            Check(((delegate* unmanaged<Ref, nint*, byte**, Error*>)Functions[31])(function, first, &result));
        }
        return result;
    }

    public static Script* Bound(Ref function) => ((delegate* unmanaged<Ref, Script*>)Functions[32])(function);
}
