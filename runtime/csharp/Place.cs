namespace Mirrorc;

using System;
using System.Collections.Generic;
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

    /// <summary>Null once the value is gone.</summary>
    internal abstract byte* MirrorcLocate();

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

/// <summary>A place that lies in no other.</summary>
internal abstract unsafe class Origin : Place
{
    private Dictionary<nint, object>? retained;

    /// <summary>A copy of an object has the same raw pointers, so it keeps the same objects alive.</summary>
    public static void Inherit(Place? copy, NativeObject? source)
    {
        if (copy?.MirrorcOrigin is Origin heir && source?.MirrorcOrigin is Origin { retained: { } kept })
        {
            foreach (NativeObject target in (object[])[.. kept.Values])
            {
                heir.Retain(target.MirrorcLocate(), target);
            }
        }
    }

    /// <summary>Keeps an object alive while a raw pointer in here may point to it.</summary>
    public void Retain(byte* key, object? target)
    {
        if (target is null)
        {
            retained?.Remove((nint)key);
        }
        else
        {
            (retained ??= [])[(nint)key] = target;
        }
    }
}

/// <summary>A place that is found from another, which it keeps alive.</summary>
internal abstract unsafe class Inner(Place outer) : Place
{
    internal sealed override Place MirrorcOrigin => outer.MirrorcOrigin;

    protected Place Outer => outer;

    internal sealed override byte* MirrorcLocate()
    {
        byte* address = outer.MirrorcLocate();
        return address == null ? null : Within(address);
    }

    protected abstract byte* Within(byte* outer);
}

internal sealed unsafe class Member(Place outer, nint offset, bool ownsOuter = false) : Inner(outer)
{
    protected override byte* Within(byte* outer) => outer + offset;

    internal override void MirrorcRelease()
    {
        if (ownsOuter)
        {
            Outer.MirrorcRelease();
        }
    }
}

internal sealed unsafe class BasePart(NativeObject outer, nint rootOffset, delegate* unmanaged<void*, void*> upcast) : Inner(outer)
{
    private readonly delegate* unmanaged<void*, void*> upcast = upcast;

    protected override byte* Within(byte* outer) => (byte*)upcast(outer - rootOffset);
}

internal sealed unsafe class Element(Place outer, nint shape, int index) : Inner(outer)
{
    protected override byte* Within(byte* outer) => Api.At(new(outer, shape), index);
}

internal sealed unsafe class Entry(Place outer, nint shape, Box key) : Inner(outer)
{
    protected override byte* Within(byte* outer) => Api.Find(new(outer, shape), key.MirrorcLocate());
}

/// <summary>What a pointer, a handle or an optional holds, as the class <c>type</c> unless that is zero.</summary>
internal sealed unsafe class Target(Place outer, nint shape, nint type) : Inner(outer)
{
    public bool IsPointer => type != 0;

    public Ref Holder => new(Outer.MirrorcRequire(), shape);

    protected override byte* Within(byte* outer) => Api.Target(new(outer, shape), type);

    internal override void MirrorcRelease() => (Outer as Box)?.MirrorcRelease();
}

/// <summary>The arguments of a call from C++, which last until it returns.</summary>
internal sealed unsafe class Scope : Origin, IDisposable
{
    private bool ended;

    public Place At(byte* address) => new Member(this, (nint)address - 1);

    public void Dispose() => ended = true;

    internal override byte* MirrorcLocate() => ended ? null : (byte*)1;
}

internal sealed unsafe class Hosted(INativeHandle handle) : Origin
{
    internal override byte* MirrorcLocate() => (byte*)handle.Resolve();

    internal override void MirrorcRelease() => (handle as IDisposable)?.Dispose();
}
