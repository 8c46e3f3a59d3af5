namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

/// <summary>
/// Something of C++'s that C# has to give back: an object, a box or a watcher. It outlives the
/// <see cref="Origin"/> that stands for it, and so finds out when the collector has freed that.
/// A finalizer could do the same, but it costs more and runs on the wrong thread.
/// </summary>
internal sealed unsafe class Resource
{
    /// <summary>What to give back. A value without a shape is a watcher.</summary>
    public Claim Claim;

    private WeakGCHandle<Origin?> origin;
    private volatile bool isInUse;

    /// <summary>Null once the collector has freed it.</summary>
    public Origin? Origin => origin.TryGetTarget(out Origin? found) ? found : null;

    /// <summary>One that has only carried a claim from elsewhere has none, and is not worth keeping.</summary>
    public bool HasHandle => origin.IsAllocated;

    public bool IsInUse => isInUse;

    public void Begin(Origin origin, Ref value, delegate* unmanaged[Cdecl]<void*, Error*> delete, nint reaper)
    {
        if (this.origin.IsAllocated)
        {
            this.origin.SetTarget(origin);
        }
        else
        {
            // It tracks resurrection, so that a finalizer of the user's may still use a wrapper.
            this.origin = new(origin, trackResurrection: true);
        }
        Claim.Key = null;
        Claim.Value = value;
        Claim.Delete = delete;
        Claim.Context = reaper;
        Claim.OwnsNothing = false;
        isInUse = true;
    }

    /// <summary>Its claim is settled, or has been passed on. It may at once be used for another.</summary>
    public void End() => isInUse = false;

    /// <summary>It will never be used again.</summary>
    public void Discard() => origin.Dispose();
}

/// <summary>Resources in the order of their age, so that a collection of young objects costs a look at young resources only.</summary>
internal sealed class Resources
{
    private const int FewestToSweep = 1024;

    private readonly List<Resource> all = [];
    private readonly Stack<Resource> spares = [];

    // Those before the first have lived through a collection of generation 1, and those before the second through any.
    private int middleAged, young;
    private int sweepAt = FewestToSweep;

    public IEnumerable<Resource> All => all;

    /// <summary>One that is not in use. It may first add to <c>dropped</c>.</summary>
    public Resource Next(Queue<Resource> dropped)
    {
        // What is disposed at once, as by `using`, leaves its place to the next.
        if (all.Count > young && all[^1] is { IsInUse: false } last)
        {
            return last;
        }
        if (all.Count >= sweepAt)
        {
            Compact(young, dropped);
        }
        Resource resource = spares.TryPop(out Resource? spare) ? spare : new();
        all.Add(resource);
        return resource;
    }

    /// <summary>Takes back one that was dropped.</summary>
    public void Recycle(Resource resource)
    {
        resource.End();
        if (resource.HasHandle)
        {
            spares.Push(resource);
        }
    }

    /// <summary>Leaves the other with nothing.</summary>
    public void TakeFrom(Resources other)
    {
        all.AddRange(other.all);
        other.all.Clear();
        other.middleAged = other.young = 0;
        other.DiscardSpares();
    }

    /// <summary>Finds those that a collection of this generation has freed.</summary>
    public void Sweep(int generation, Queue<Resource> dropped)
    {
        // Those that were not needed since the last time will not be needed soon.
        if (generation == 2)
        {
            DiscardSpares();
        }
        int start = generation switch { 0 => young, 1 => middleAged, _ => 0 };
        int older = Compact(start, dropped);
        middleAged = generation == 0 ? middleAged : older;
        young = all.Count;
    }

    public void DiscardSpares()
    {
        while (spares.TryPop(out Resource? spare))
        {
            spare.Discard();
        }
    }

    /// <summary>Removes those from <c>start</c> on that are given back or dropped. Gives how many are left that are not young.</summary>
    private int Compact(int start, Queue<Resource> dropped)
    {
        (int kept, int older) = (start, start);
        for (int index = start; index < all.Count; ++index)
        {
            Resource resource = all[index];
            // In this order, since another thread may dispose the origin and then drop it.
            bool isReachable = resource.Origin is not null;
            if (resource.IsInUse && isReachable)
            {
                all[kept++] = resource;
                older = index < young ? kept : older;
                continue;
            }
            if (resource.IsInUse)
            {
                dropped.Enqueue(resource);
            }
            else
            {
                spares.Push(resource);
            }
        }
        all.RemoveRange(kept, all.Count - kept);
        sweepAt = Math.Max(FewestToSweep, 2 * kept);
        return older;
    }
}
