namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;

/// <summary>The run-time description of one C++ class.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class NativeClass
{
    internal readonly nint Shape;
    internal readonly nuint Size;

    /// <summary>The topmost base that C# inherits from, and its offset in this class.</summary>
    internal readonly NativeClass Root;
    internal readonly nint RootOffset;
    internal readonly delegate* unmanaged[Cdecl]<void*, Error*> Delete, DeleteScripted;
    internal readonly delegate* unmanaged[Cdecl]<void*, byte**, Error*> Copy;

    internal readonly bool IsPolymorphic;

    /// <summary>Whether its properties own objects outside its own bytes, and whether they contain a variant.</summary>
    internal readonly bool OwnsObjects, HoldsVariant;

    private readonly NativeClass? parent;
    private readonly Func<NativeObject> make;

    internal NativeClass(Func<NativeObject> make, void* shape, void* copy, void* delete, void* deleteScripted = null, NativeClass? parent = null, void* toParent = null)
    {
        this.make = make;
        this.parent = parent;
        Shape = ((delegate* unmanaged[Cdecl]<nint>)shape)();
        Info info = Api.Describe(Shape);
        (Size, IsPolymorphic, OwnsObjects, HoldsVariant) = (info.Size, info.IsPolymorphic, info.OwnsObjects, info.HoldsVariant);
        Copy = (delegate* unmanaged[Cdecl]<void*, byte**, Error*>)copy;
        Delete = (delegate* unmanaged[Cdecl]<void*, Error*>)delete;
        DeleteScripted = (delegate* unmanaged[Cdecl]<void*, Error*>)deleteScripted;
        Root = parent?.Root ?? this;

        // The cast to a base that is not virtual never reads the object, so any address will do.
        const nint Anywhere = 1 << 16;
        RootOffset = parent is null ? 0 : ((delegate* unmanaged[Cdecl]<nint, nint>)toParent)(Anywhere) - Anywhere + parent.RootOffset;
    }

    /// <summary>Whether C# can store raw pointers in it, which a copy of it then has too.</summary>
    internal bool MayPoint { get; init; }

    /// <summary>Whether it is <c>mirrorc::World</c>, or derives from that.</summary>
    internal bool IsWorld { get; init; }

    /// <summary>Returns the address of an argument that C++ takes by value or by reference.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal byte* Reference(NativeObject value, bool toChange, [CallerArgumentExpression(nameof(value))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(value, name);
        value.MirrorcNotePassedToCpp();
        return (toChange ? value.MirrorcWritable : value.MirrorcRoot) - RootOffset;
    }

    internal byte* Pointer(NativeObject? value, bool toChange) => value is null ? null : Reference(value, toChange);

    internal void Assign(byte* address, NativeObject value, bool move)
    {
        Api.Assign(new(address, Shape), new(Reference(value, move), Shape), move);
        GC.KeepAlive(value);
    }

    internal NativeObject Own(void* made, bool readOnly)
    {
        NativeObject wrapper = make();
        wrapper.MirrorcOwn(this, made, false, readOnly);
        return wrapper;
    }

    /// <summary>Creates a wrapper of exactly this class.</summary>
    internal NativeObject At(Place place, bool readOnly)
    {
        NativeObject wrapper = make();
        wrapper.MirrorcAttach(this, place, readOnly);
        if (IsWorld && wrapper.IsAlive)
        {
            KnownWorld.Register((World)wrapper);
        }
        return wrapper;
    }

    /// <summary>Returns a wrapper of the dynamic type of the object at a place.</summary>
    internal NativeObject Wrap(Place place, bool readOnly)
    {
        // A world is Tracked, so a script may store one that it got as an argument.
        place = IsWorld && place is Scope.Argument ? Watched.Of(new(place.MirrorcRequire(), Shape)) : Scope.FollowingEntity(place, Shape);
        byte* declared = IsPolymorphic ? place.MirrorcLocate() : null;
        byte* whole = declared;
        NativeClass real = Real(ref whole);
        return Scripts.Find(whole, this) ?? real.At(whole == declared ? place : new Whole(place, (nint)(whole - declared)), readOnly);
    }

    /// <summary>Returns a wrapper for a pointer or a reference that a function of <c>source</c> returned.</summary>
    internal NativeObject? Borrow(void* address, bool readOnly, NativeObject? source)
    {
        byte* whole = (byte*)address;
        NativeClass real = IsPolymorphic ? Real(ref whole) : this;
        return whole == null ? null : Scripts.Find(whole, this) ?? real.At(Borrowing.Find(new(whole, real.Shape), source), readOnly);
    }

    /// <summary>
    /// Returns the object's most derived class that inherits from this one in C#, and adjusts <c>address</c> to that
    /// class.
    /// </summary>
    internal NativeClass Real(ref byte* address)
    {
        var whole = new Ref(address, Shape);
        if (!IsPolymorphic || address == null || NativeModule.ClassOf(Api.Real(&whole)) is not { } real
            || !real.Extends(this) || whole.Data + real.RootOffset != address + RootOffset)
        {
            return this;
        }
        address = whole.Data;
        return real;
    }

    internal bool Extends(NativeClass other) => this == other || (parent?.Extends(other) ?? false);
}
