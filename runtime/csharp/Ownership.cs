namespace Mirrorc;

using System;
using System.Threading;

/// <summary>A place with something of C++'s behind it, which is given back once the place is unreachable.</summary>
internal abstract unsafe class Origin : Place
{
    private protected Resource? resource;

    /// <summary>Ends the place. The one caller that does so gets the resource, and must end that too.</summary>
    public virtual Resource? Relinquish() => Interlocked.Exchange(ref resource, null);

    /// <summary>Only what has been given a key can be kept, which spares all else a look at the runtime's table.</summary>
    private protected byte* GiveKey(byte* address) => resource is null ? null : resource.Claim.Key = address;

    private protected void Release()
    {
        Api.Check(Relinquish() is { } taken ? Settle(taken) : null);
        // It may have been the last keeper of something that was disposed before it.
        if (Site.HasReleased)
        {
            Reaper.Poll();
        }
    }

    private protected Error* Settle(Resource taken)
    {
        Error* error = Reaper.Settle(ref taken.Claim);
        Forget(taken);
        return error;
    }

    private protected void Forget(Resource taken)
    {
        taken.End();
        // Until here the reaper must not find this place dropped, or it would settle the claim too.
        GC.KeepAlive(this);
    }
}

/// <summary>A value from <c>mirrorc_create</c>, which this owns.</summary>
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

/// <summary>An object that C++ made with <c>new</c> for one wrapper.</summary>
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

    /// <summary>It has been passed to C++, which may still point to it.</summary>
    public bool WasLent { get; set; }

    /// <summary>A script object goes on until C++ destroys it, since C++ may share in it and call it.</summary>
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

    /// <summary>The smart pointer that owns it, which is made with this shape if there is none.</summary>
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

    /// <summary>C++ has moved the object out of its smart pointer.</summary>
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

    /// <summary>Ends a script object that C++ is destroying, or whose class unloads. It only drops a smart pointer to it.</summary>
    public void End()
    {
        Detach();
        Resource? taken = base.Relinquish();
        if (taken is not null && taken.Claim.Delete == null)
        {
            _ = Settle(taken);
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
