namespace Mirrorc;

using System;
using System.ComponentModel;

/// <summary>
/// The location of a C++ value. A wrapper asks its place for the address on each access, so the value may move.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public abstract unsafe class Place
{
    private protected Place()
    {
    }

    /// <summary>The outermost place that contains this one.</summary>
    internal virtual Place MirrorcOrigin => this;

    /// <summary>Whether a container or an owning pointer stores the value, so that an edit could move or free it.</summary>
    internal virtual bool MirrorcIsElement => false;

    /// <summary>Whether the host may move the value without telling the runtime.</summary>
    internal virtual bool MirrorcMayMove => false;

    /// <summary>Whether the value is a component, or is stored by value in one, so that its address is never stable.</summary>
    internal virtual bool MirrorcIsInComponent => false;

    /// <summary>Returns the value's current address, or null once it is gone.</summary>
    internal abstract byte* MirrorcLocate();

    /// <summary>
    /// Returns the outermost value that contains this one by value. <c>shape</c> is the shape of the value here.
    /// </summary>
    internal virtual Anchor MirrorcAnchor(nint shape) => new(this, shape);

    /// <summary>Returns the key by which the runtime keeps this place's value, or null unless C# owns it.</summary>
    internal virtual byte* MirrorcKey() => null;

    /// <summary>Releases whatever the place owns.</summary>
    internal virtual void MirrorcRelease()
    {
    }

    internal byte* MirrorcRequire()
    {
        byte* address = MirrorcLocate();
        return address != null ? address : throw Errors.Gone(this);
    }
}

/// <summary>
/// A place that is found from an outer one, which it keeps alive. <c>outerShape</c> is the shape of the outer value.
/// </summary>
internal abstract unsafe class Inner(Place outer, nint outerShape) : Place
{
    public readonly Place Outer = outer;
    protected readonly nint OuterShape = outerShape;

    internal sealed override Place MirrorcOrigin => Outer.MirrorcOrigin;

    internal override bool MirrorcIsElement => true;

    internal override bool MirrorcIsInComponent => Outer.MirrorcIsInComponent;

    internal override Anchor MirrorcAnchor(nint shape) => Outer.MirrorcAnchor(OuterShape);

    internal override byte* MirrorcLocate()
    {
        byte* address = Outer.MirrorcLocate();
        return address == null ? null : Within(address);
    }

    protected abstract byte* Within(byte* outer);
}

/// <summary>A member at a fixed offset. A wrapper knows its own shape, so a member of one needs no <c>outerShape</c>.</summary>
internal sealed unsafe class Member(Place outer, nint offset, nint outerShape = 0) : Inner(outer, outerShape)
{
    public nint Offset => offset;

    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    protected override byte* Within(byte* outer) => outer + offset;
}

/// <summary>The whole object, given the place of one of its bases.</summary>
internal sealed unsafe class Whole(Place part, nint offset) : Inner(part, 0)
{
    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    internal override bool MirrorcMayMove => Outer.MirrorcMayMove;

    internal override Anchor MirrorcAnchor(nint shape) => new(this, shape);

    internal override void MirrorcRelease() => Outer.MirrorcRelease();

    protected override byte* Within(byte* outer) => outer + offset;
}

/// <summary>A base that C# does not inherit from.</summary>
internal sealed unsafe class BasePart(NativeObject outer, nint rootOffset, delegate* unmanaged[Cdecl]<void*, void*> upcast) : Inner(outer, 0)
{
    private readonly delegate* unmanaged[Cdecl]<void*, void*> upcast = upcast;

    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    protected override byte* Within(byte* outer) => (byte*)upcast(outer - rootOffset);
}

/// <summary>The element at an index of a pair, a tuple or a variant.</summary>
internal sealed unsafe class Element(Place outer, nint shape, int index) : Inner(outer, shape)
{
    protected override byte* Within(byte* outer) => Api.At(new(outer, OuterShape), index);
}

/// <summary>The value at a key of a map.</summary>
internal sealed unsafe class Entry(Place outer, nint shape, Box key) : Inner(outer, shape)
{
    protected override byte* Within(byte* outer)
    {
        byte* found = Api.Find(new(outer, OuterShape), key.MirrorcLocate());
        GC.KeepAlive(key);
        return found;
    }
}

/// <summary>The arguments of a call from C++, which expire when it returns.</summary>
internal sealed unsafe class Scope : IDisposable
{
    private bool ended;

    public Place At(byte* address) => new Argument(this, address);

    /// <summary>
    /// Returns a place that follows the entity if an argument is inside a component, since the script may move that
    /// during the call.
    /// </summary>
    public static Place FollowingEntity(Place place, nint shape) =>
        place is Argument ? KnownWorld.PlaceOf(new(place.MirrorcRequire(), shape)) ?? place : place;

    public void Dispose() => ended = true;

    internal sealed class Argument(Scope scope, byte* address) : Place
    {
        internal override byte* MirrorcLocate() => scope.ended ? null : address;
    }
}

internal sealed unsafe class HandlePlace(INativeHandle handle) : Place
{
    internal override bool MirrorcMayMove => true;

    internal override byte* MirrorcLocate() => (byte*)handle.Resolve();

    internal override void MirrorcRelease() => (handle as IDisposable)?.Dispose();
}
