namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;

/// <summary>What the bindings know of one C++ class.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class NativeClass
{
    internal readonly nint Shape;
    internal readonly nuint Size;

    /// <summary>The first of the bases that C# inherits from, and where it lies in this class.</summary>
    internal readonly NativeClass Root;
    internal readonly nint RootOffset;
    internal readonly delegate* unmanaged[Cdecl]<void*, Error*> Delete, DeleteScripted;
    internal readonly delegate* unmanaged[Cdecl]<void*, byte**, Error*> Copy;

    internal readonly bool IsPolymorphic;

    /// <summary>It has a property that holds objects outside its own bytes.</summary>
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

        // A base that is not virtual is found without looking at the object.
        const nint Anywhere = 1 << 16;
        RootOffset = parent is null ? 0 : ((delegate* unmanaged[Cdecl]<nint, nint>)toParent)(Anywhere) - Anywhere + parent.RootOffset;
    }

    /// <summary>C# can give it raw pointers, which a copy of it then has too.</summary>
    internal bool MayPoint { get; init; }

    /// <summary>It is <c>mirrorc::World</c>, or extends that.</summary>
    internal bool IsWorld { get; init; }

    /// <summary>The address of an argument that C++ takes by value or by reference.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal byte* Reference(NativeObject value, bool toChange, [CallerArgumentExpression(nameof(value))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(value, name);
        value.MirrorcLend();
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

    /// <summary>A wrapper of exactly this class.</summary>
    internal NativeObject At(Place place, bool readOnly)
    {
        NativeObject wrapper = make();
        wrapper.MirrorcAttach(this, place, readOnly);
        if (IsWorld && wrapper.IsAlive)
        {
            KnownWorld.Meet((World)wrapper);
        }
        return wrapper;
    }

    /// <summary>A wrapper of the class that the object at a place really is.</summary>
    internal NativeObject Wrap(Place place, bool readOnly)
    {
        // A world tells of its own end, so a script may hold on to one that it was passed.
        place = IsWorld && place is Scope.Argument ? Watched.Of(new(place.MirrorcRequire(), Shape)) : Scope.Settled(place, Shape);
        byte* declared = IsPolymorphic ? place.MirrorcLocate() : null;
        byte* whole = declared;
        NativeClass real = Real(ref whole);
        return Scripts.Find(whole, this) ?? real.At(whole == declared ? place : new Whole(place, (nint)(whole - declared)), readOnly);
    }

    /// <summary>A wrapper of what a function of <c>lender</c> pointed or referred to.</summary>
    internal NativeObject? Borrow(void* address, bool readOnly, NativeObject? lender)
    {
        byte* whole = (byte*)address;
        NativeClass real = IsPolymorphic ? Real(ref whole) : this;
        return whole == null ? null : Scripts.Find(whole, this) ?? real.At(Lending.Find(new(whole, real.Shape), lender), readOnly);
    }

    /// <summary>The most derived class of an object that C# can treat as this one, and its address as that.</summary>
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
