namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>The resources of one thread. After a garbage collection it gives back those that C# has dropped.</summary>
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

    // What other threads have made, and what they have dropped, for this one. The lock guards them.
    private readonly Resources givenResources = new();
    private readonly Queue<Resource> givenDropped = [];

    // How many collections of each generation it has seen. A new reaper looks at once for threads that have ended.
    private int youngCollections = -1, middleCollections, fullCollections;
    private volatile bool hasGivenDropped;
    private bool isReaping;

    public static Reaper Current => current ?? Start();

    private bool HasEnded => !thread.IsAlive;

    /// <summary>Runs the destructors that are due. The caller must hold no address that they could spoil.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Poll()
    {
        Reaper reaper = Current;
        if ((reaper.youngCollections != GC.CollectionCount(0) || reaper.hasGivenDropped || Site.HasReleased) && reaper != chosen)
        {
            reaper.Reap();
        }
    }

    /// <summary>Has a value given back once the collector has freed <c>origin</c>. It runs no destructor itself.</summary>
    public static Resource Track(Origin origin, Ref value, delegate* unmanaged[Cdecl]<void*, Error*> delete = null)
    {
        Reaper reaper = Current;
        if (chosen is not null && reaper.Superior is { } superior)
        {
            return superior.TrackForOther(origin, value, delete);
        }
        Resource resource = reaper.resources.Next(reaper.dropped);
        resource.Begin(origin, value, delete, reaper.id);
        return resource;
    }

    /// <summary>Gives a resource back now, unless that is for another thread to do, or C++ still uses it or points to it.</summary>
    [SkipLocalsInit, MethodImpl(MethodImplOptions.NoInlining)]
    public static Error* Settle(ref Claim claim)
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
        if (chosen is not null && Current.Superior is { } superior)
        {
            superior.Give(claim);
            return null;
        }
        fixed (Claim* pinned = &claim)
        {
            return Api.Abandon(Site.Owner, pinned);
        }
    }

    /// <summary>Ends all that C# still holds, whatever its thread, since the bindings themselves are about to unload.</summary>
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
        // A destructor may call C#, which may come here again.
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
            // Nobody is there to be told of a destructor that fails.
            _ = Settle(ref resource.Claim);
            resources.Recycle(resource);
        }
        isReaping = false;
    }

    /// <summary>The reaper that the host chose, if that is another.</summary>
    private Reaper? Superior => chosen is { } other && other != this && !other.HasEnded ? other : null;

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

    /// <summary>Finds an object that its last keeper has let go of. It passes on those of other threads.</summary>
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

    /// <summary>Takes what other threads have given this one, and all that the reapers which match have. Says whether any matched.</summary>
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
