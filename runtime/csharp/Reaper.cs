namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>The resources of one thread. After a garbage collection, it frees those that C# has dropped.</summary>
internal sealed unsafe class Reaper
{
    private static readonly Lock gate = new();
    private static readonly List<Reaper> all = [];
    private static volatile Reaper? chosen;
    private static nint lastId;

    [ThreadStatic]
    private static Reaper? current;

    private readonly Thread thread = Thread.CurrentThread;
    private readonly nint id = ++lastId;
    private readonly Resources resources = new();
    private readonly Queue<Resource> dropped = [];

    // Other threads put the resources that they create and drop for this thread here. The lock guards both.
    private readonly Resources givenResources = new();
    private readonly Queue<Resource> givenDropped = [];

    // These count the collections of each generation that it has seen. The -1 makes a new reaper look at once for
    // threads that have ended.
    private int youngCollections = -1, middleCollections, fullCollections;
    private volatile bool hasGivenDropped;
    private bool isReaping;

    public static Reaper Current => current ?? Start();

    private bool HasEnded => !thread.IsAlive;

    /// <summary>Runs the destructors that are due. The caller must not have an address that they could invalidate.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Poll()
    {
        Reaper reaper = Current;
        if ((reaper.youngCollections != GC.CollectionCount(0) || reaper.hasGivenDropped || Site.HasReleased) && reaper != chosen)
        {
            reaper.Reap();
        }
    }

    /// <summary>
    /// Arranges for a value to be freed once the collector has freed <c>origin</c>. It runs no destructor itself.
    /// </summary>
    public static Resource Track(Origin origin, Ref value, delegate* unmanaged[Cdecl]<void*, Error*> delete = null)
    {
        Reaper reaper = Current;
        if (chosen is not null && reaper.OtherChosen is { } chosenReaper)
        {
            return chosenReaper.TrackForOther(origin, value, delete);
        }
        Resource resource = reaper.resources.Next(reaper.dropped);
        resource.Begin(origin, value, delete, reaper.id);
        return resource;
    }

    /// <summary>Frees a resource now, unless another thread has to do that, or C++ still uses it or points to it.</summary>
    [SkipLocalsInit, MethodImpl(MethodImplOptions.NoInlining)]
    public static Error* Free(ref Claim claim)
    {
        if (claim.Value.Shape == 0)
        {
            Api.Unwatch((byte**)claim.Value.Data);
            return null;
        }
        if (Use.Includes(claim.Value))
        {
            Current.Give(claim);
            return null;
        }
        if (chosen is not null && Current.OtherChosen is { } chosenReaper)
        {
            chosenReaper.Give(claim);
            return null;
        }
        fixed (Claim* pinned = &claim)
        {
            return Api.Abandon(Site.Owner, pinned);
        }
    }

    /// <summary>Frees all the resources of every thread, because the bindings themselves are about to unload.</summary>
    public static void EndAll()
    {
        Reaper reaper = Current;
        reaper.Choose();
        reaper.Adopt(static _ => true);
        foreach (Resource resource in reaper.resources.All.ToArray())
        {
            if (resource.IsInUse && resource.Origin is { } origin && origin.Relinquish() is not null)
            {
                reaper.Give(resource.Claim);
                resource.End();
            }
        }
        reaper.resources.Sweep(2, reaper.dropped);
        reaper.Reap();
        reaper.resources.DiscardSpares();
    }

    public void Choose() => chosen = this;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Reap()
    {
        // A destructor may call C#, which may call this again.
        if (isReaping)
        {
            return;
        }
        isReaping = true;
        bool hasInherited = Adopt(static other => other.HasEnded);
        (int young, int middle, int full) = (GC.CollectionCount(0), GC.CollectionCount(1), GC.CollectionCount(2));
        if (young != youngCollections || hasInherited)
        {
            resources.Sweep(full != fullCollections ? 2 : middle != middleCollections ? 1 : 0, dropped);
        }
        (youngCollections, middleCollections, fullCollections) = (young, middle, full);

        while (dropped.TryDequeue(out Resource? resource) || (resource = TakeReleased()) is not null)
        {
            // No caller could handle the error of a destructor that fails here.
            _ = Free(ref resource.Claim);
            resources.Recycle(resource);
        }
        isReaping = false;
    }

    /// <summary>The reaper of the thread that called <c>UseThisThread</c>, or null if there is none or it is this one.</summary>
    private Reaper? OtherChosen => chosen is { } other && other != this && !other.HasEnded ? other : null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Reaper Start()
    {
        Scripts.PrepareForUnloading();
        lock (gate)
        {
            all.Add(current = new());
        }
        return current;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Resource TrackForOther(Origin origin, Ref value, delegate* unmanaged[Cdecl]<void*, Error*> delete)
    {
        lock (gate)
        {
            Resource resource = givenResources.Next(givenDropped);
            resource.Begin(origin, value, delete, id);
            return resource;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Give(in Claim claim)
    {
        lock (gate)
        {
            givenDropped.Enqueue(new() { Claim = claim });
            hasGivenDropped = true;
        }
    }

    /// <summary>
    /// Returns an object that its last keeper has released, or null. It forwards the objects of other threads to them.
    /// </summary>
    private Resource? TakeReleased()
    {
        Claim claim;
        while (Site.HasReleased && Api.TakeReleased(Site.Owner, &claim))
        {
            nint maker = claim.Context;
            lock (gate)
            {
                if (chosen is not null || maker == id || all.Find(other => other.id == maker) is not { HasEnded: false } home)
                {
                    return new() { Claim = claim };
                }
                home.Give(claim);
            }
        }
        return null;
    }

    /// <summary>
    /// Takes the resources that other threads have given this one, and all those of the matching reapers. It returns
    /// whether any matched.
    /// </summary>
    private bool Adopt(Predicate<Reaper> matches)
    {
        lock (gate)
        {
            TakeGiven(this);
            List<Reaper> others = all.FindAll(other => other != this && matches(other));
            foreach (Reaper other in others)
            {
                all.Remove(other);
                chosen = chosen == other ? null : chosen;
                TakeGiven(other);
                TakeDropped(other.dropped);
                resources.TakeFrom(other.resources);
            }
            return others.Count > 0;
        }
    }

    private void TakeGiven(Reaper from)
    {
        from.hasGivenDropped = false;
        TakeDropped(from.givenDropped);
        resources.TakeFrom(from.givenResources);
    }

    private void TakeDropped(Queue<Resource> others)
    {
        while (others.TryDequeue(out Resource? resource))
        {
            dropped.Enqueue(resource);
        }
    }
}
