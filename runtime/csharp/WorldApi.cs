namespace Mirrorc;

using System.Runtime.CompilerServices;

// Only C++ assigns the fields of these structs.
#pragma warning disable CS0649

internal unsafe struct NativeLoop
{
    public const int MostRows = 256, MostPools = 4;

    public ulong Serial;
    public nint Rows, Used;
    public ulong* Entities;
    public byte** Components;

    /// <summary>The first element of <c>mirrorc_loop::current</c>. The rest of that struct follows it in C++.</summary>
    public byte* Current;
}

internal struct Enclosing
{
    public nint Pool;
    public ulong Entity;
    public Ref Value;
}

/// <summary>The functions of <c>mirrorc/entities.h</c>, by their positions in the table in <c>capi/api.cpp</c>.</summary>
internal static unsafe class WorldApi
{
    private static readonly void** functions = Api.EntityFunctions();
    private static readonly ulong* stamp = ((delegate* unmanaged[Cdecl]<ulong*>)functions[13])();

    // The JIT turns these into constants. None of them can call back into C#.
    public static readonly delegate* unmanaged[Cdecl, SuppressGCTransition]<nint, nuint> PoolSize = (delegate* unmanaged[Cdecl, SuppressGCTransition]<nint, nuint>)functions[2];
    public static readonly delegate* unmanaged[Cdecl, SuppressGCTransition]<byte*, ulong, byte> IsAlive = (delegate* unmanaged[Cdecl, SuppressGCTransition]<byte*, ulong, byte>)functions[4];
    public static readonly delegate* unmanaged[Cdecl, SuppressGCTransition]<nint, ulong, byte*> Find = (delegate* unmanaged[Cdecl, SuppressGCTransition]<nint, ulong, byte*>)functions[5];
    public static readonly delegate* unmanaged[Cdecl, SuppressGCTransition]<NativeLoop*, byte> NextRows = (delegate* unmanaged[Cdecl, SuppressGCTransition]<NativeLoop*, byte>)functions[11];

    /// <summary>A component's address is valid while this has the value that it had when the address was found.</summary>
    public static ulong Stamp => *stamp;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ulong TakeStamp() => Stamp is not 0 and var present ? present : NewStamp();

    public static Entity Null(byte* world) => ((delegate* unmanaged[Cdecl]<byte*, ulong>)functions[0])(world);

    public static nint PoolOf(byte* world, nint shape) => ((delegate* unmanaged[Cdecl]<byte*, nint, nint>)functions[1])(world, shape);

    public static ulong Create(byte* world)
    {
        ulong made;
        Api.Check(((delegate* unmanaged[Cdecl]<byte*, ulong*, Error*>)functions[3])(world, &made));
        return made;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool FindEnclosing(byte* world, Ref value, Enclosing* found) =>
        ((delegate* unmanaged[Cdecl]<byte*, Ref, Enclosing*, byte>)functions[6])(world, value, found) != 0;

    public static bool Destroy(byte* world, ulong entity)
    {
        byte wasAlive;
        Api.Check(((delegate* unmanaged[Cdecl]<byte*, ulong, byte*, Error*>)functions[7])(world, entity, &wasAlive));
        return wasAlive != 0;
    }

    public static void Add(byte* world, nint pool, ulong entity, byte* value) =>
        Api.Check(((delegate* unmanaged[Cdecl]<byte*, nint, ulong, byte*, Error*>)functions[8])(world, pool, entity, value));

    public static bool Remove(byte* world, nint pool, ulong entity)
    {
        byte hadOne;
        Api.Check(((delegate* unmanaged[Cdecl]<byte*, nint, ulong, byte*, Error*>)functions[9])(world, pool, entity, &hadOne));
        return hadOne != 0;
    }

    public static NativeLoop* BeginLoop(Ref world, nint* pools, int count)
    {
        NativeLoop* loop;
        Api.Check(((delegate* unmanaged[Cdecl]<Ref, nint*, nuint, NativeLoop**, Error*>)functions[10])(world, pools, (nuint)count, &loop));
        return loop;
    }

    public static void EndLoop(NativeLoop* loop) => ((delegate* unmanaged[Cdecl]<NativeLoop*, void>)functions[12])(loop);

    public static void Refresh() => ((delegate* unmanaged[Cdecl]<void>)functions[15])();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ulong NewStamp() => ((delegate* unmanaged[Cdecl, SuppressGCTransition]<ulong>)functions[14])();
}
