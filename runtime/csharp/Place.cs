namespace Mirrorc;

using System;
using System.ComponentModel;

/// <summary>Where a C++ value lies. It is asked again on each access, so the value may move.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public abstract unsafe class Place
{
    private protected Place()
    {
    }

    /// <summary>The outermost place around this one.</summary>
    internal virtual Place MirrorcOrigin => this;

    /// <summary>A container or an owning pointer holds the value, so an edit could move or free it.</summary>
    internal virtual bool MirrorcIsElement => false;

    /// <summary>The host may move the value without a word.</summary>
    internal virtual bool MirrorcMayMove => false;

    /// <summary>It is an entity's component, or is held by value in one, so no address of it lasts.</summary>
    internal virtual bool MirrorcIsInComponent => false;

    /// <summary>Null once the value is gone.</summary>
    internal abstract byte* MirrorcLocate();

    /// <summary><c>shape</c> is that of the value here.</summary>
    internal virtual Anchor MirrorcAnchor(nint shape) => new(this, shape);

    /// <summary>What the runtime knows this place's value by, if C# owns it. Otherwise null.</summary>
    internal virtual byte* MirrorcKey() => null;

    /// <summary>Gives up whatever the place owns.</summary>
    internal virtual void MirrorcRelease()
    {
    }

    internal byte* MirrorcRequire()
    {
        byte* address = MirrorcLocate();
        return address != null ? address : throw Errors.Gone(this);
    }
}

/// <summary>A place that is found from another, which it keeps alive. <c>outerShape</c> is that of the value there.</summary>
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

/// <summary>A wrapper knows its own shape, so a member of one needs no <c>outerShape</c>.</summary>
internal sealed unsafe class Member(Place outer, nint offset, nint outerShape = 0) : Inner(outer, outerShape)
{
    public nint Offset => offset;

    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    protected override byte* Within(byte* outer) => outer + offset;
}

/// <summary>The whole of an object whose base lies at another place.</summary>
internal sealed unsafe class Whole(Place part, nint offset) : Inner(part, 0)
{
    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    internal override bool MirrorcMayMove => Outer.MirrorcMayMove;

    internal override Anchor MirrorcAnchor(nint shape) => new(this, shape);

    internal override void MirrorcRelease() => Outer.MirrorcRelease();

    protected override byte* Within(byte* outer) => outer + offset;
}

internal sealed unsafe class BasePart(NativeObject outer, nint rootOffset, delegate* unmanaged[Cdecl]<void*, void*> upcast) : Inner(outer, 0)
{
    private readonly delegate* unmanaged[Cdecl]<void*, void*> upcast = upcast;

    internal override bool MirrorcIsElement => Outer.MirrorcIsElement;

    protected override byte* Within(byte* outer) => (byte*)upcast(outer - rootOffset);
}

internal sealed unsafe class Element(Place outer, nint shape, int index) : Inner(outer, shape)
{
    protected override byte* Within(byte* outer) => Api.At(new(outer, OuterShape), index);
}

internal sealed unsafe class Entry(Place outer, nint shape, Box key) : Inner(outer, shape)
{
    protected override byte* Within(byte* outer)
    {
        byte* found = Api.Find(new(outer, OuterShape), key.MirrorcLocate());
        GC.KeepAlive(key);
        return found;
    }
}

/// <summary>The arguments of a call from C++, which last until it returns.</summary>
internal sealed unsafe class Scope : IDisposable
{
    private bool ended;

    public Place At(byte* address) => new Argument(this, address);

    /// <summary>The script may move a component during the call, so an argument that lies in one is found through its entity.</summary>
    public static Place Settled(Place place, nint shape) =>
        place is Argument ? KnownWorld.PlaceOf(new(place.MirrorcRequire(), shape)) ?? place : place;

    public void Dispose() => ended = true;

    internal sealed class Argument(Scope scope, byte* address) : Place
    {
        internal override byte* MirrorcLocate() => scope.ended ? null : address;
    }
}

internal sealed unsafe class Hosted(INativeHandle handle) : Place
{
    internal override bool MirrorcMayMove => true;

    internal override byte* MirrorcLocate() => (byte*)handle.Resolve();

    internal override void MirrorcRelease() => (handle as IDisposable)?.Dispose();
}
