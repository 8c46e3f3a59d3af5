namespace Mirrorc;

using System;
using System.Collections.Concurrent;

/// <summary>Finds the place of what C++ has lent, by a raw pointer or a reference.</summary>
internal static unsafe class Lending
{
    /// <summary><c>lender</c> is the object whose function gave it, if there is one.</summary>
    public static Place Find(Ref lent, NativeObject? lender)
    {
        byte* root = lender is null ? null : lender.MirrorcLocate();
        if (root == null)
        {
            return KnownWorld.PlaceOf(lent) ?? Watched.Of(lent);
        }
        NativeClass type = lender!.MirrorcClass;
        var whole = new Ref(root - type.RootOffset, type.Shape);
        if ((nuint)(lent.Data - whole.Data) < type.Size)
        {
            // What lies in a variant is gone once that holds another alternative.
            Place? held = type.HoldsVariant ? Inside(lender.MirrorcPlace!, whole, lent) : null;
            return held ?? new Member(lender, (nint)(lent.Data - root));
        }
        if (type.OwnsObjects && Inside(lender.MirrorcPlace!, whole, lent) is { } inside)
        {
            return inside;
        }
        if (KnownWorld.PlaceOf(lent) is { } component)
        {
            return component;
        }
        Watched watched = Watched.Of(lent);
        // What a component or an object of C#'s own lent may lie in memory that goes with it.
        return lender.MirrorcOrigin is (Owned or Box or ComponentPlace) and var owner ? new Dependent(owner, watched) : watched;
    }

    /// <summary>The place of <c>part</c>, which lies in the own bytes of <c>whole</c> at <c>place</c>.</summary>
    public static Place PartOf(Place place, Ref whole, Ref part) =>
        (part.Shape != whole.Shape && Api.Describe(whole.Shape).HoldsVariant ? Inside(place, whole, part) : null)
        ?? new Member(place, (nint)(part.Data - whole.Data), whole.Shape);

    /// <summary>The way to a value through a container or a pointer that is a property of <c>whole</c>.</summary>
    private static Place? Inside(Place place, Ref whole, Ref lent)
    {
        Location at;
        // What lies behind a pointer stays where it is, so it need not end with the call that lent its owner.
        if (!Api.FindOwner(whole, lent, &at) || (at.IsBehindPointer && place.MirrorcOrigin is Scope.Argument))
        {
            return null;
        }
        Place found = new Member(place, (nint)(at.Holder.Data - whole.Data), whole.Shape);
        (nint shape, int index) = (at.Holder.Shape, checked((int)at.Index));
        Info info = Api.Describe(shape);
        byte* target = at.IsBehindPointer ? Api.Target(at.Slot) : null;
        if (at.Key != null)
        {
            found = new Entry(found, shape, Box.CopyOf(info.Key, at.Key));
        }
        else if (!info.IsPointer)
        {
            found = at.IsBehindPointer ? new PointerElement(found, shape, target, index) : new ListElement(found, shape, index, Journal.Open(found, info.CppId));
        }
        if (at.IsBehindPointer)
        {
            found = new Pointee(found, at.Slot.Shape, target, (nint)(at.Value.Data - target), at.Value.Shape);
        }
        return new Member(found, (nint)(lent.Data - at.Value.Data), at.Value.Shape);
    }
}

/// <summary>An object of the host's, until it is invalidated. Any number of wrappers may share it.</summary>
internal sealed unsafe class Watched : Origin
{
    private const int CacheBits = 12;

    // A game is lent the same objects in each frame, and a new watcher costs far more than a wrapper.
    // The references are weak, since a watcher may keep an object of C#'s own alive.
    private static readonly WeakReference<Watched>?[] recent = new WeakReference<Watched>?[1 << CacheBits];

    private static readonly WeakReference<Watched>?[] recentTracked = new WeakReference<Watched>?[1 << CacheBits];
    private static readonly ConcurrentDictionary<nint, bool> untrackedShapes = [];

    private readonly nint shape;
    private byte** watcher;

    private Watched(nint shape, byte** watcher)
    {
        this.shape = shape;
        this.watcher = watcher;
        resource = Reaper.Track(this, new((byte*)watcher, 0));
    }

    public nint Shape => shape;

    public static Watched Of(Ref value)
    {
        WeakReference<Watched> cached = SlotFor(recent, value);
        return Known(cached, value) ?? Remember(cached, new(value.Shape, Api.Watch(value)));
    }

    /// <summary>Null unless the class is <c>Tracked</c>. This one keeps nothing alive.</summary>
    public static Watched? OfTracked(Ref value)
    {
        if (untrackedShapes.ContainsKey(value.Shape))
        {
            return null;
        }
        WeakReference<Watched> cached = SlotFor(recentTracked, value);
        if (Known(cached, value) is { } known)
        {
            return known;
        }
        byte** watcher = Api.WatchTracked(value);
        if (watcher == null)
        {
            untrackedShapes[value.Shape] = true;
            return null;
        }
        return Remember(cached, new(value.Shape, watcher));
    }

    public override Resource? Relinquish()
    {
        watcher = null;
        return base.Relinquish();
    }

    internal override byte* MirrorcLocate()
    {
        byte* address = watcher == null ? null : *watcher;
        GC.KeepAlive(this);
        return address;
    }

    private static WeakReference<Watched> SlotFor(WeakReference<Watched>?[] cache, Ref value) =>
        cache[(ulong)value.Data * 0x9e3779b97f4a7c15 >> (64 - CacheBits)] ??= new(null!);

    private static Watched? Known(WeakReference<Watched> cached, Ref value) =>
        cached.TryGetTarget(out Watched? known) && known.shape == value.Shape && known.MirrorcLocate() == value.Data ? known : null;

    private static Watched Remember(WeakReference<Watched> cached, Watched made)
    {
        cached.SetTarget(made);
        return made;
    }
}

/// <summary>A lent object that keeps its lender alive, and ends with it.</summary>
internal sealed unsafe class Dependent(Place owner, Watched watched) : Inner(owner, 0)
{
    internal override bool MirrorcIsElement => false;

    internal override bool MirrorcIsInComponent => false;

    internal override Anchor MirrorcAnchor(nint shape) => new(watched, shape);

    protected override byte* Within(byte* outer) => watched.MirrorcLocate();
}
