namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

/// <summary>
/// A C++ object, box or watcher that C# has to free. It outlives the <see cref="Origin"/> that owns it, and so can tell
/// when the collector has freed that. A finalizer could do the same, but it costs more and runs on the wrong thread.
/// </summary>
internal sealed unsafe class Resource
{
    /// <summary>The value to free. One that has no shape is a watcher.</summary>
    public Claim Claim;

    private WeakGCHandle<Origin?> origin;
    private volatile bool isInUse;

    /// <summary>The place that owns the resource, or null once the collector has freed that.</summary>
    public Origin? Origin => origin.TryGetTarget(out Origin? found) ? found : null;

    /// <summary>Whether it is worth reusing. A resource that only carried a claim from another thread has no handle.</summary>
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

    /// <summary>Marks the resource as free for reuse, once its value is freed or passed on.</summary>
    public void End() => isInUse = false;

    /// <summary>Frees the handle of a resource that will never be used again.</summary>
    public void Discard() => origin.Dispose();
}

/// <summary>
/// Resources in order of age, so that after a collection of young objects only the young resources need checking.
/// </summary>
internal sealed class Resources
{
    private const int FewestToSweep = 1024;

    private readonly List<Resource> all = [];
    private readonly Stack<Resource> spares = [];

    // The resources before `middleAged` have survived a collection of generation 1, and those before `young` any
    // collection.
    private int middleAged, young;
    private int sweepAt = FewestToSweep;

    public IEnumerable<Resource> All => all;

    /// <summary>Returns a resource that is not in use. It may first add collected ones to <c>dropped</c>.</summary>
    public Resource Next(Queue<Resource> dropped)
    {
        // An object that was disposed at once, as by `using`, leaves its resource to the next.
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

    /// <summary>Takes back a dropped resource for reuse.</summary>
    public void Recycle(Resource resource)
    {
        resource.End();
        if (resource.HasHandle)
        {
            spares.Push(resource);
        }
    }

    /// <summary>Moves all the resources of <c>other</c> here.</summary>
    public void TakeFrom(Resources other)
    {
        all.AddRange(other.all);
        other.all.Clear();
        other.middleAged = other.young = 0;
        other.DiscardSpares();
    }

    /// <summary>Adds to <c>dropped</c> the resources whose places a collection of this generation has freed.</summary>
    public void Sweep(int generation, Queue<Resource> dropped)
    {
        // Spares that were not needed since the last full collection will not be needed soon.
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

    /// <summary>
    /// Removes the freed and the collected resources from <c>start</c> on. It returns the number of those left that are
    /// not young.
    /// </summary>
    private int Compact(int start, Queue<Resource> dropped)
    {
        (int kept, int older) = (start, start);
        for (int index = start; index < all.Count; ++index)
        {
            Resource resource = all[index];
            // Reachability is read first, since another thread may dispose of the origin and then drop it.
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
