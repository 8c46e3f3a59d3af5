namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>A world that C# has had a wrapper of. What C++ lends is looked for among its components.</summary>
internal sealed unsafe class KnownWorld
{
    private static readonly Lock gate = new();
    private static volatile KnownWorld[] all = [];

    public readonly Watched Watched;

    // These are weak, or an object of C#'s own that holds a world would never be collected.
    private readonly WeakReference<Place?> owner = new(null);
    private readonly WeakReference<WorldLink?> writableLink = new(null), readOnlyLink = new(null);

    // Another thread must not look through the pools while this one changes them.
    private int thread;

    private KnownWorld(Watched watched) => Watched = watched;

    public static KnownWorld Meet(World wrapper)
    {
        byte* address = wrapper.MirrorcRoot;
        KnownWorld known = At(address) ?? Add(new(address, wrapper.MirrorcClass.Root.Shape));
        known.Claim();
        if (wrapper.MirrorcOrigin is (Owned or Box) and var origin)
        {
            known.owner.SetTarget(origin);
        }
        return known;
    }

    /// <summary>The place of a value that C++ has lent, if that lies in a component. Otherwise null.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Place? PlaceOf(Ref value) => all.Length == 0 ? null : Search(value);

    /// <summary>Says that this thread uses the world now.</summary>
    public void Claim() => thread = Environment.CurrentManagedThreadId;

    public WorldLink Link(bool isReadOnly)
    {
        WeakReference<WorldLink?> shared = isReadOnly ? readOnlyLink : writableLink;
        if (!shared.TryGetTarget(out WorldLink? link))
        {
            shared.SetTarget(link = new(this, isReadOnly));
        }
        link.Owner = owner.TryGetTarget(out Place? found) ? found : null;
        return link;
    }

    private static KnownWorld? At(byte* address)
    {
        foreach (KnownWorld known in all)
        {
            if (known.Watched.MirrorcLocate() == address)
            {
                return known;
            }
        }
        return null;
    }

    private static KnownWorld Add(Ref world)
    {
        var added = new KnownWorld(Watched.OfTracked(world)!);
        lock (gate)
        {
            all = [.. Array.FindAll(all, static known => known.Watched.MirrorcLocate() != null), added];
        }
        return added;
    }

    private static Place? Search(Ref value)
    {
        foreach (KnownWorld known in all)
        {
            Enclosing found;
            byte* world = known.thread == Environment.CurrentManagedThreadId ? known.Watched.MirrorcLocate() : null;
            if (world != null && WorldApi.FindEnclosing(world, value, &found))
            {
                return Lending.PartOf(new ComponentPlace(known.Link(false), found.Pool, found.Entity), found.Value, value);
            }
        }
        return null;
    }
}

/// <summary>What the wrappers of one world, and those of its components, share.</summary>
internal sealed unsafe class WorldLink(KnownWorld known, bool isReadOnly)
{
    public readonly bool IsReadOnly = isReadOnly;
    public readonly Watched Watched = known.Watched;

    private ComponentPool?[] pools = [];

    /// <summary>The object of C#'s own that the world lies in, which this keeps from the collector.</summary>
    public Place? Owner { get; set; }

    public nint Shape => Watched.Shape;

    public bool IsAlive => Watched.MirrorcLocate() != null;

    public byte* Address
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Watched.MirrorcLocate() is var address && address != null ? address : throw Gone();
    }

    /// <summary>The address for a change, which makes the world this thread's.</summary>
    public byte* Writable
    {
        get
        {
            known.Claim();
            return IsReadOnly ? throw Errors.ReadOnly(typeof(World).ToString()) : Address;
        }
    }

    public static ObjectDisposedException Gone() => Errors.Gone(typeof(World).ToString());

    /// <summary>Null until the type with this index has been opened.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ComponentPool? PoolOf(int index) => pools is var opened && (uint)index < (uint)opened.Length ? opened[index] : null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public ComponentPool Open(ComponentType type)
    {
        nint native = WorldApi.PoolOf(Address, type.Shape);
        if (native == 0)
        {
            throw new InvalidOperationException($"This world does not know the component {type.Name}. Call add_components for its module in C++.");
        }
        // Threads may read a world side by side, so the array is replaced whole.
        ComponentPool?[] grown = pools;
        Array.Resize(ref grown, Math.Max(grown.Length, type.Index + 1));
        ComponentPool opened = grown[type.Index] = new(this, native, type);
        pools = grown;
        return opened;
    }
}
