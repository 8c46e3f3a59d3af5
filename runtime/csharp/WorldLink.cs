namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>A world that has had a wrapper. The bindings search its components for the values that C# borrows.</summary>
internal sealed unsafe class KnownWorld
{
    private static readonly Lock gate = new();
    private static volatile KnownWorld[] all = [];

    public readonly Watched Watched;

    // These are weak, or a C#-owned object that contains a world would never be collected.
    private readonly WeakReference<Place?> owner = new(null);
    private readonly WeakReference<WorldLink?> writableLink = new(null), readOnlyLink = new(null);

    // Only this thread searches the pools, since it may be changing them.
    private int thread;

    private KnownWorld(Watched watched) => Watched = watched;

    public static KnownWorld Register(World wrapper)
    {
        byte* address = wrapper.MirrorcRoot;
        KnownWorld known = At(address) ?? Add(new(address, wrapper.MirrorcClass.Root.Shape));
        known.AssignToThisThread();
        if (wrapper.MirrorcOrigin is (Owned or Box) and var origin)
        {
            known.owner.SetTarget(origin);
        }
        return known;
    }

    /// <summary>Returns the place of a borrowed value if it is inside a component, and otherwise null.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Place? PlaceOf(Ref value) => all.Length == 0 ? null : Search(value);

    /// <summary>Records that this thread uses the world now.</summary>
    public void AssignToThisThread() => thread = Environment.CurrentManagedThreadId;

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
                return Borrowing.PartOf(new ComponentPlace(known.Link(false), found.Pool, found.Entity), found.Value, value);
            }
        }
        return null;
    }
}

/// <summary>The state that the wrappers of one world, and those of its components, share.</summary>
internal sealed unsafe class WorldLink(KnownWorld known, bool isReadOnly)
{
    public readonly bool IsReadOnly = isReadOnly;
    public readonly Watched Watched = known.Watched;

    private ComponentPool?[] pools = [];

    /// <summary>The C#-owned object that contains the world, which this keeps alive.</summary>
    public Place? Owner { get; set; }

    public nint Shape => Watched.Shape;

    public bool IsAlive => Watched.MirrorcLocate() != null;

    public byte* Address
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Watched.MirrorcLocate() is var address && address != null ? address : throw Gone();
    }

    /// <summary>The world's address for a change. It also assigns the world to this thread.</summary>
    public byte* Writable
    {
        get
        {
            known.AssignToThisThread();
            return IsReadOnly ? throw Errors.ReadOnly(typeof(World).ToString()) : Address;
        }
    }

    public static ObjectDisposedException Gone() => Errors.Gone(typeof(World).ToString());

    /// <summary>Returns the pool of the component type with this index, or null until that has been opened.</summary>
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
        // Several threads may read a world at once, so the array is replaced whole.
        ComponentPool?[] grown = pools;
        Array.Resize(ref grown, Math.Max(grown.Length, type.Index + 1));
        ComponentPool opened = grown[type.Index] = new(this, native, type);
        pools = grown;
        return opened;
    }
}
