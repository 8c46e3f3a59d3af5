// These structs match those of mirrorc/capi.h and mirrorc/managed.h, which document their fields.
namespace Mirrorc;

internal readonly unsafe struct Ref(byte* data, nint shape)
{
    public readonly byte* Data = data;
    public readonly nint Shape = shape;
}

// Only C++ assigns the fields of these structs.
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
    public int BoundsOffset;
    public bool IsContiguous, IsFixed, IsRawPointer, IsUnique, IsShared, PointsToConst, IsPolymorphic;
    public bool IsNumber, IsPointer, IsBorrowed, IsHandle, IsCopyable, OwnsObjects, HoldsVariant;
    public byte UnitSize;
}

internal unsafe struct Script
{
    public nint Context;
    public delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> Invoke;
    public delegate* unmanaged[Cdecl]<nint, void> Release;
    public int* Loaded;
}

internal unsafe struct BoundScript
{
    public Script Script;
    public uint* Holders;
}

internal unsafe struct Table
{
    public byte* Manifest;
    public ulong Checksum;
    public void** Functions;
    public uint* Offsets;
    public nint Subclass;
}

internal unsafe struct Bindings
{
    public uint Version;
    public byte* Module;
    public void** Api;
}

internal unsafe struct Location
{
    public Ref Holder;
    public nuint Index;
    public byte* Key;
    public Ref Slot;
    public Ref Value;
    public bool IsBehindPointer;
}

internal struct Owner
{
    public volatile uint Released;
}

internal unsafe struct Claim
{
    public byte* Key;
    public Ref Value;
    public delegate* unmanaged[Cdecl]<void*, Error*> Delete;
    public nint Context;
    public bool OwnsNothing;
}

internal unsafe struct Keeper
{
    public Ref Object;
    public byte* Root;
    public bool MayVanish;
}

internal unsafe struct Kept
{
    public byte* Key;
    public Ref Target;
    public bool IsElement, Replaces;
}
