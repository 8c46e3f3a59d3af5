namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// The functions of <c>mirrorc/capi.h</c> and <c>mirrorc/managed.h</c>, by their positions in the table in
/// <c>capi/api.cpp</c>.
/// </summary>
internal static unsafe class Api
{
    public const uint Version = 3;

    /// <summary>The table of functions. The first module to load sets it, before anything calls them.</summary>
    public static void** Functions;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(Error* error)
    {
        if (error != null)
        {
            Errors.Throw(error);
        }
    }

    /// <summary>Calls the C function that reads a constant.</summary>
    public static T Constant<T>(void* reader) where T : unmanaged
    {
        T value;
        Check(((delegate* unmanaged[Cdecl]<void*, Error*>)reader)(&value));
        return value;
    }

    private static byte Bit(bool value) => value ? (byte)1 : (byte)0;

    public static void Verify(Bindings* bindings, ulong checksum, byte* manifest) =>
        Check(((delegate* unmanaged[Cdecl]<Bindings*, ulong, byte**, nuint, Error*>)bindings->Api[0])(bindings, checksum, &manifest, 1));

    public static Table* FindTable(Bindings* bindings, byte* name) =>
        ((delegate* unmanaged[Cdecl]<Bindings*, byte*, Table*>)bindings->Api[1])(bindings, name);

    public static Error* Fail(Text message, ulong token) =>
        ((delegate* unmanaged[Cdecl]<Text, ulong, Error*>)Functions[2])(message, token);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Unwatch(byte** watcher) => ((delegate* unmanaged[Cdecl]<byte**, void>)Functions[4])(watcher);

    public static void Invalidate(byte* address, nuint size) =>
        ((delegate* unmanaged[Cdecl]<byte*, nuint, void>)Functions[5])(address, size);

    public static Info Describe(nint shape)
    {
        Info info;
        ((delegate* unmanaged[Cdecl]<nint, Info*, void>)Functions[6])(shape, &info);
        return info;
    }

    public static byte* Create(nint shape, byte* source)
    {
        byte* made;
        Check(((delegate* unmanaged[Cdecl]<nint, byte*, byte**, Error*>)Functions[7])(shape, source, &made));
        return made;
    }

    public static Error* Destroy(Ref value) => ((delegate* unmanaged[Cdecl]<Ref, Error*>)Functions[8])(value);

    public static void Assign(Ref value, Ref source, bool move) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, Ref, byte, Error*>)Functions[9])(value, source, Bit(move)));

    public static void Clear(Ref value) => Check(((delegate* unmanaged[Cdecl]<Ref, Error*>)Functions[10])(value));

    public static string GetText(Ref value)
    {
        Text text;
        Check(((delegate* unmanaged[Cdecl]<Ref, Text*, Error*>)Functions[11])(value, &text));
        return text.ToString();
    }

    public static void SetText(Ref value, Text text) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, Text, Error*>)Functions[12])(value, text));

    public static int Count(Ref container) =>
        checked((int)((delegate* unmanaged[Cdecl, SuppressGCTransition]<Ref, nuint>)Functions[13])(container));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static byte* At(Ref sequence, int index) =>
        ((delegate* unmanaged[Cdecl, SuppressGCTransition]<Ref, nuint, byte*>)Functions[14])(sequence, (nuint)index);

    public static void Resize(Ref sequence, int count) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, nuint, Error*>)Functions[15])(sequence, (nuint)count));

    public static void SetAt(Ref sequence, int index, in Temporary element) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, nuint, byte*, byte, Error*>)Functions[16])(sequence, (nuint)index, element.Address, Bit(element.IsOwned)));

    public static void InsertAt(Ref sequence, int index, in Temporary element) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, nuint, byte*, byte, Error*>)Functions[17])(sequence, (nuint)index, element.Address, Bit(element.IsOwned)));

    public static void EraseAt(Ref sequence, int index) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, nuint, Error*>)Functions[18])(sequence, (nuint)index));

    public static nint[] Keys(Ref keyed)
    {
        var keys = new nint[Count(keyed)];
        fixed (nint* first = keys)
        {
            Check(((delegate* unmanaged[Cdecl]<Ref, nint*, Error*>)Functions[19])(keyed, first));
        }
        return keys;
    }

    /// <summary>Finds a number. It skips the GC transition, because comparing numbers cannot call back into C#.</summary>
    [SkipLocalsInit, MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static byte* FindNumber(Ref keyed, byte* key)
    {
        byte* found;
        Check(((delegate* unmanaged[Cdecl, SuppressGCTransition]<Ref, byte*, byte**, Error*>)Functions[20])(keyed, key, &found));
        return found;
    }

    public static byte* Find(Ref keyed, byte* key)
    {
        byte* found;
        Check(((delegate* unmanaged[Cdecl]<Ref, byte*, byte**, Error*>)Functions[20])(keyed, key, &found));
        return found;
    }

    public static void Insert(Ref keyed, byte* key, in Temporary element) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, byte*, byte*, byte, Error*>)Functions[21])(keyed, key, element.Address, Bit(element.IsOwned)));

    public static void Erase(Ref keyed, byte* key) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, byte*, Error*>)Functions[22])(keyed, key));

    public static ulong Real(Ref* value) => ((delegate* unmanaged[Cdecl]<Ref*, ulong>)Functions[23])(value);

    public static byte* Target(Ref holder, nint type = 0)
    {
        byte* target;
        Check(((delegate* unmanaged[Cdecl]<Ref, nint, byte**, Error*>)Functions[24])(holder, type, &target));
        return target;
    }

    public static void Fill(Ref holder, in Temporary element) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, byte*, byte, Error*>)Functions[25])(holder, element.Address, Bit(element.IsOwned)));

    public static void PointTo(Ref pointer, Ref target) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, Ref, Error*>)Functions[26])(pointer, target));

    public static void Adopt(Ref pointer, Ref target, bool scripted) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, Ref, byte, Error*>)Functions[27])(pointer, target, Bit(scripted)));

    public static nint Parameter(nint function, int index) =>
        ((delegate* unmanaged[Cdecl]<nint, nuint, nint>)Functions[28])(function, (nuint)index);

    public static bool IsCallable(Ref function) => ((delegate* unmanaged[Cdecl]<Ref, byte>)Functions[29])(function) != 0;

    public static byte* Call(Ref function, params ReadOnlySpan<nint> arguments)
    {
        byte* result = null;
        fixed (nint* first = arguments)
        {
            Check(((delegate* unmanaged[Cdecl]<Ref, nint*, byte**, Error*>)Functions[31])(function, first, &result));
        }
        return result;
    }

    public static Script* Bound(Ref function) => ((delegate* unmanaged[Cdecl]<Ref, Script*>)Functions[32])(function);

    public static Error* Bind(Ref function, Script script, delegate* unmanaged[Cdecl]<nint, nint, byte> isSame, BoundScript** bound) =>
        ((delegate* unmanaged[Cdecl]<Ref, Script*, void*, BoundScript**, Error*>)Functions[33])(function, &script, isSame, bound);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static byte* FindText(Ref keyed, Text key)
    {
        byte* found;
        Check(((delegate* unmanaged[Cdecl, SuppressGCTransition]<Ref, Text, byte**, Error*>)Functions[34])(keyed, key, &found));
        return found;
    }

    public static byte** Watch(Ref value) => ((delegate* unmanaged[Cdecl]<Ref, byte**>)Functions[35])(value);

    public static byte** WatchTracked(Ref value) => ((delegate* unmanaged[Cdecl]<Ref, byte**>)Functions[48])(value);

    public static bool FindOwner(Ref value, Ref wanted, Location* location) =>
        ((delegate* unmanaged[Cdecl]<Ref, Ref, Location*, byte>)Functions[36])(value, wanted, location) != 0;

    public static byte* FindElement(Ref container, byte* target, nuint* hint) =>
        ((delegate* unmanaged[Cdecl]<Ref, byte*, nuint*, byte*>)Functions[37])(container, target, hint);

    public static byte* FindPointer(Ref value, nint pointerShape, byte* target) =>
        ((delegate* unmanaged[Cdecl]<Ref, nint, byte*, byte*>)Functions[38])(value, pointerShape, target);

    public static Owner* NewOwner() => ((delegate* unmanaged[Cdecl]<Owner*>)Functions[39])();

    public static void Keep(Owner* owner, Keeper keeper, void* site, Kept kept) =>
        ((delegate* unmanaged[Cdecl]<Owner*, Keeper*, void*, Kept*, void>)Functions[40])(owner, &keeper, site, &kept);

    public static void Review(Ref keeper, void* site) => ((delegate* unmanaged[Cdecl]<Ref, void*, void>)Functions[41])(keeper, site);

    public static void CopyKeeps(Ref from, Keeper to) => ((delegate* unmanaged[Cdecl]<Ref, Keeper*, void>)Functions[42])(from, &to);

    public static Error* Abandon(Owner* owner, Claim* claim) =>
        ((delegate* unmanaged[Cdecl]<Owner*, Claim*, Error*>)Functions[43])(owner, claim);

    public static bool TakeReleased(Owner* owner, Claim* claim) =>
        ((delegate* unmanaged[Cdecl]<Owner*, Claim*, byte>)Functions[44])(owner, claim) != 0;

    public static void HandedOver(Owner* owner, byte* key, byte* heir) =>
        ((delegate* unmanaged[Cdecl]<Owner*, byte*, byte*, void>)Functions[45])(owner, key, heir);

    public static Use** Uses() => ((delegate* unmanaged[Cdecl]<Use**>)Functions[46])();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool IsInUse(Ref value) => ((delegate* unmanaged[Cdecl]<Ref, byte>)Functions[47])(value) != 0;

    public static nint Part(nint whole, int index) =>
        ((delegate* unmanaged[Cdecl]<nint, nuint, nint>)Functions[49])(whole, (nuint)index);

    public static nuint Alternative(Ref variant) => ((delegate* unmanaged[Cdecl, SuppressGCTransition]<Ref, nuint>)Functions[50])(variant);

    public static void Choose(Ref variant, int index, byte* element) =>
        Check(((delegate* unmanaged[Cdecl]<Ref, nuint, byte*, byte, Error*>)Functions[51])(variant, (nuint)index, element, 1));

    public static Error* Subscribe(Ref source, Script script, delegate* unmanaged[Cdecl]<nint, nint, byte> isSame) =>
        ((delegate* unmanaged[Cdecl]<Ref, Script*, void*, Error*>)Functions[52])(source, &script, isSame);

    public static Error* Unsubscribe(Ref source, Script script, delegate* unmanaged[Cdecl]<nint, nint, byte> isSame) =>
        ((delegate* unmanaged[Cdecl]<Ref, Script*, void*, Error*>)Functions[53])(source, &script, isSame);

    public static void** EntityFunctions() => ((delegate* unmanaged[Cdecl]<void**>)Functions[54])();
}
