namespace Mirrorc;

using System;
using System.Collections.Concurrent;

/// <summary>Finds the place of a borrowed value, which C++ gave to C# as a raw pointer or a reference.</summary>
internal static unsafe class Borrowing
{
    /// <summary>Finds the place. <c>source</c> is the object whose function returned the value, if there is one.</summary>
    public static Place Find(Ref borrowed, NativeObject? source)
    {
        byte* root = source is null ? null : source.MirrorcLocate();
        if (root == null)
        {
            return KnownWorld.PlaceOf(borrowed) ?? Watched.Of(borrowed);
        }
        NativeClass type = source!.MirrorcClass;
        var whole = new Ref(root - type.RootOffset, type.Shape);
        if ((nuint)(borrowed.Data - whole.Data) < type.Size)
        {
            // A value inside a variant is gone once the variant has another alternative.
            Place? held = type.HoldsVariant ? Inside(source.MirrorcPlace!, whole, borrowed) : null;
            return held ?? new Member(source, (nint)(borrowed.Data - root));
        }
        if (type.OwnsObjects && Inside(source.MirrorcPlace!, whole, borrowed) is { } inside)
        {
            return inside;
        }
        if (KnownWorld.PlaceOf(borrowed) is { } component)
        {
            return component;
        }
        Watched watched = Watched.Of(borrowed);
        // The value may be in memory that is freed with the component or the C#-owned object that returned it.
        return source.MirrorcOrigin is (Owned or Box or ComponentPlace) and var owner ? new Dependent(owner, watched) : watched;
    }

    /// <summary>
    /// Returns the place of <c>part</c>, which is within the bytes of <c>whole</c>. <c>place</c> is the place of
    /// <c>whole</c>.
    /// </summary>
    public static Place PartOf(Place place, Ref whole, Ref part) =>
        (part.Shape != whole.Shape && Api.Describe(whole.Shape).HoldsVariant ? Inside(place, whole, part) : null)
        ?? new Member(place, (nint)(part.Data - whole.Data), whole.Shape);

    /// <summary>
    /// Returns the place of a value that a container or a pointer among the properties of <c>whole</c> owns, or null.
    /// </summary>
    private static Place? Inside(Place place, Ref whole, Ref borrowed)
    {
        Location at;
        // A pointer's target does not move, so it need not expire with the call to which its owner was an argument.
        if (!Api.FindOwner(whole, borrowed, &at) || (at.IsBehindPointer && place.MirrorcOrigin is Scope.Argument))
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
        return new Member(found, (nint)(borrowed.Data - at.Value.Data), at.Value.Shape);
    }
}

/// <summary>An object that C++ owns, until it is invalidated. Any number of wrappers may share this place.</summary>
internal sealed unsafe class Watched : Origin
{
    private const int CacheBits = 12;

    // These cache the places, since a game borrows the same objects in each frame and a new watcher costs far more than
    // a wrapper. The references are weak, since a watcher may keep a C#-owned object alive.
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

    /// <summary>Returns a place that keeps nothing alive, or null unless the class is <c>Tracked</c>.</summary>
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

/// <summary>A borrowed object that keeps alive the object which returned it, and expires with that object.</summary>
internal sealed unsafe class Dependent(Place owner, Watched watched) : Inner(owner, 0)
{
    internal override bool MirrorcIsElement => false;

    internal override bool MirrorcIsInComponent => false;

    internal override Anchor MirrorcAnchor(nint shape) => new(watched, shape);

    protected override byte* Within(byte* outer) => watched.MirrorcLocate();
}
