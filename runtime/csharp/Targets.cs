namespace Mirrorc;

/// <summary>The place of a pointer's or a handle's target, or of an optional's value.</summary>
internal abstract unsafe class Target(Place holder, nint shape) : Inner(holder, shape)
{
    public virtual Ref Holder => new(Outer.MirrorcRequire(), OuterShape);

    internal sealed override void MirrorcRelease() => (Outer as Box)?.MirrorcRelease();
}

/// <summary>An optional's value, or the target of a pointer to something other than an object.</summary>
internal sealed unsafe class Contents(Place holder, nint shape) : Target(holder, shape)
{
    protected override byte* Within(byte* outer) => Api.Target(new(outer, OuterShape));
}

/// <summary>The current target of the wrapper's own copy of a counted pointer or a handle, as the class <c>type</c>.</summary>
internal sealed unsafe class CountedTarget(Box copy, nint shape, nint type, bool isHandle) : Target(copy, shape)
{
    internal override bool MirrorcIsElement => false;

    internal override bool MirrorcMayMove => isHandle;

    internal override Anchor MirrorcAnchor(nint shape) => new(this, shape);

    protected override byte* Within(byte* outer) => Api.Target(new(outer, OuterShape), type);
}

/// <summary>
/// An object that a unique pointer owns. It is valid while any such pointer in the same outer value owns it.
/// <c>target</c> is the pointer's value, and the object is at <c>offset</c> from that and has the shape <c>real</c>. A
/// <c>Tracked</c> object reports its own destruction, so it stays valid when C++ moves it out of a property.
/// </summary>
internal sealed unsafe class Pointee(Place pointer, nint shape, byte* target, nint offset, nint real) : Target(pointer, shape)
{
    private readonly Watched? tracked = pointer is Box ? null : Watched.OfTracked(new(target + offset, real));

    // Once it is gone it stays gone, because another object may get its address.
    private bool isGone;

    internal override bool MirrorcIsInComponent => false;

    public override Ref Holder => FindPointer() is var found && found != null ? new(found, OuterShape) : throw Errors.Gone(this);

    internal override Anchor MirrorcAnchor(nint shape) => new(this, shape);

    internal override byte* MirrorcLocate() => FindPointer() is var found && found == null && tracked is not null ? tracked.MirrorcLocate() : Within(found);

    /// <summary>Whether the pointer at <c>address</c> owns the object, directly or through others.</summary>
    public bool IsOwnedBy(byte* address)
    {
        for (Place? place = this; place is not null; place = place is NativeObject wrapper ? wrapper.MirrorcPlace : (place as Inner)?.Outer)
        {
            if (place is Pointee pointee && pointee.FindPointer() == address)
            {
                return true;
            }
        }
        return false;
    }

    protected override byte* Within(byte* outer) => outer == null ? null : target + offset;

    private byte* FindPointer()
    {
        byte* found = isGone ? null : Outer.MirrorcLocate();
        if (!isGone && (found == null || Api.Target(new(found, OuterShape)) != target))
        {
            found = Api.FindPointer(Outer.MirrorcAnchor(OuterShape).Value, OuterShape, target);
            isGone = found == null;
        }
        return found;
    }
}

/// <summary>The element of a list of pointers that points to <c>target</c>, whatever its index is now.</summary>
internal sealed unsafe class PointerElement(Place list, nint shape, byte* target, int index) : Inner(list, shape)
{
    private nuint lastIndex = (nuint)index;

    protected override byte* Within(byte* outer)
    {
        nuint hint = lastIndex;
        byte* found = Api.FindElement(new(outer, OuterShape), target, &hint);
        lastIndex = hint;
        return found;
    }
}
