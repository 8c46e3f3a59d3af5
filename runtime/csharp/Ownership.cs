namespace Mirrorc;

using System;
using System.Threading;

/// <summary>A value from <c>mirrorc_create</c>, which this owns.</summary>
internal sealed unsafe class Box(nint shape, byte* made) : Origin
{
    private nint address = (nint)made;

    ~Box() => Destroy();

    public Ref Value => new(MirrorcRequire(), shape);

    public static Box CopyOf(nint shape, byte* source) => new(shape, Api.Create(shape, source));

    internal override byte* MirrorcLocate() => (byte*)address;

    internal override void MirrorcRelease()
    {
        GC.SuppressFinalize(this);
        Api.Check(Destroy());
    }

    private Error* Destroy() => Api.Destroy(new((byte*)Interlocked.Exchange(ref address, 0), shape));
}

/// <summary>An object of the host's, until the host invalidates it.</summary>
internal sealed unsafe class Borrowed(byte* address, Place? lender) : Origin
{
    private readonly byte** watcher = Api.Watch(address);

    // What an object of C#'s own lent may lie in memory that goes with it.
    private readonly Place? owner = lender?.MirrorcOrigin is (Owned or Box) and var origin ? origin : null;

    ~Borrowed() => Api.Unwatch(watcher);

    internal override byte* MirrorcLocate() => owner is null || owner.MirrorcLocate() != null ? *watcher : null;
}

/// <summary>An object that C++ made with <c>new</c> for one wrapper.</summary>
internal sealed unsafe class Owned(NativeObject wrapper, NativeClass type, byte* made, bool scripted) : Origin
{
    private nint address = (nint)made;

    /// <summary>The smart pointer that has taken it over.</summary>
    private Box? holder;

    /// <summary>Its end is no longer for this to decide.</summary>
    private bool surrendered;

    ~Owned()
    {
        // A holder has its own finalizer, and a script object is unreachable only once unloaded.
        if (holder is null && !scripted)
        {
            Delete();
        }
    }

    /// <summary>It has been passed to C++, which may still point to it.</summary>
    public bool WasLent { get; set; }

    internal override byte* MirrorcLocate() => (byte*)address;

    internal override void MirrorcRelease()
    {
        if (holder is null)
        {
            Api.Check(surrendered ? null : Delete());
        }
        else
        {
            Surrender();
        }
    }

    /// <summary>The smart pointer that owns it, which is made with this shape if there is none.</summary>
    public Box? Holder(nint shape, bool mayAdopt)
    {
        if (holder is null && mayAdopt && !surrendered)
        {
            var box = Box.CopyOf(shape, null);
            Api.Adopt(box.Value, new(MirrorcRequire(), type.Shape), scripted);
            holder = box;
        }
        return holder;
    }

    /// <summary>Drops the smart pointer. A script object lives on until C++ destroys it.</summary>
    public void Surrender()
    {
        Box? dropped = Interlocked.Exchange(ref holder, null);
        surrendered = true;
        if (!scripted)
        {
            End();
        }
        dropped?.MirrorcRelease();
    }

    /// <summary>Gives the address to the one caller that ends it, and null to any other.</summary>
    public byte* End()
    {
        GC.SuppressFinalize(this);
        wrapper.MirrorcDetach();
        return (byte*)Interlocked.Exchange(ref address, 0);
    }

    private Error* Delete()
    {
        byte* ended = End();
        if (ended == null)
        {
            return null;
        }
        Api.Invalidate(ended, type.Size);
        return (scripted ? type.DeleteScripted : type.Delete)(ended);
    }
}
