namespace Mirrorc;

using System;
using System.Threading;

/// <summary>A place that owns a C++ resource, which is freed once the place is unreachable.</summary>
internal abstract unsafe class Origin : Place
{
    private protected Resource? resource;

    /// <summary>Expires the place. Only the first caller gets the resource, and it must then end that too.</summary>
    public virtual Resource? Relinquish() => Interlocked.Exchange(ref resource, null);

    /// <summary>
    /// Returns the key by which the runtime keeps the value. Values that never get one skip a lookup when they are
    /// freed.
    /// </summary>
    private protected byte* GiveKey(byte* address) => resource is null ? null : resource.Claim.Key = address;

    private protected void Release()
    {
        Api.Check(Relinquish() is { } taken ? Free(taken) : null);
        // This may have been the last keeper of an object that was disposed before it.
        if (Site.HasReleased)
        {
            Reaper.Poll();
        }
    }

    private protected Error* Free(Resource taken)
    {
        Error* error = Reaper.Free(ref taken.Claim);
        Forget(taken);
        return error;
    }

    private protected void Forget(Resource taken)
    {
        taken.End();
        // Until here the reaper must not see this place as collected, or it would free the value a second time.
        GC.KeepAlive(this);
    }
}

/// <summary>A value from <c>mirrorc_create</c>, which this place owns.</summary>
internal sealed unsafe class Box : Origin
{
    private readonly nint shape;
    private byte* address;

    public Box(nint shape, byte* made)
    {
        this.shape = shape;
        address = made;
        resource = Reaper.Track(this, new(made, shape));
    }

    public Ref Value => new(MirrorcRequire(), shape);

    public static Box CopyOf(nint shape, byte* source) => new(shape, Api.Create(shape, source));

    public override Resource? Relinquish()
    {
        address = null;
        return base.Relinquish();
    }

    internal override byte* MirrorcKey() => GiveKey(address);

    internal override byte* MirrorcLocate() => address;

    internal override void MirrorcRelease() => Release();
}

/// <summary>An object that C++ created with <c>new</c> for one wrapper.</summary>
internal sealed unsafe class Owned : Origin
{
    private readonly NativeObject wrapper;
    private byte* address;

    public Owned(NativeObject wrapper, NativeClass type, byte* made, bool scripted)
    {
        this.wrapper = wrapper;
        address = made;
        resource = Reaper.Track(this, new(made, type.Shape), scripted ? type.DeleteScripted : type.Delete);
        resource.Claim.OwnsNothing = type is { IsPolymorphic: false, OwnsObjects: false };
    }

    /// <summary>Whether the object has been passed to C++, which may still point to it.</summary>
    public bool WasPassedToCpp { get; set; }

    /// <summary>A script object stays attached until C++ destroys it, since C++ may share ownership of it and call it.</summary>
    public override Resource? Relinquish()
    {
        if (!wrapper.MirrorcScripted)
        {
            Detach();
        }
        return base.Relinquish();
    }

    internal override byte* MirrorcKey() => GiveKey(address);

    internal override byte* MirrorcLocate() => address;

    internal override void MirrorcRelease() => Release();

    /// <summary>
    /// Returns the smart pointer that owns the object, or null. If there is none and <c>mayAdopt</c> is set, it creates
    /// one of this shape.
    /// </summary>
    public Ref? Holder(nint shape, bool mayAdopt)
    {
        if (resource is null)
        {
            return null;
        }
        ref Claim claim = ref resource.Claim;
        if (claim.Delete != null && mayAdopt)
        {
            var holder = new Ref(Api.Create(shape, null), shape);
            try
            {
                Api.Adopt(holder, claim.Value, wrapper.MirrorcScripted);
            }
            catch
            {
                _ = Api.Destroy(holder);
                throw;
            }
            claim.Value = holder;
            claim.Delete = null;
            claim.OwnsNothing = false;
        }
        return claim.Delete == null ? claim.Value : null;
    }

    /// <summary>Gives up the object, after C++ has moved it out of its smart pointer.</summary>
    public void Surrender()
    {
        if (Relinquish() is { } taken)
        {
            if (taken.Claim.Key != null)
            {
                Handover.Add(taken.Claim.Key);
            }
            Ref emptied = taken.Claim.Value;
            Forget(taken);
            Api.Check(Api.Destroy(emptied));
        }
    }

    /// <summary>
    /// Expires a script object that C++ is destroying, or whose class is unloading. It frees only a smart pointer to
    /// the object.
    /// </summary>
    public void End()
    {
        Detach();
        Resource? taken = base.Relinquish();
        if (taken is not null && taken.Claim.Delete == null)
        {
            _ = Free(taken);
        }
        else if (taken is not null)
        {
            Forget(taken);
        }
    }

    private void Detach()
    {
        wrapper.MirrorcDetach();
        address = null;
    }
}
