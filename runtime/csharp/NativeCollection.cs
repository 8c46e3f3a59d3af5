namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ container, whose address it finds again on each access.</summary>
/// <remarks>
/// Counting a container, indexing it, and looking up a number or a string in it skip the GC transition.
/// </remarks>
public abstract unsafe class NativeCollection<T> : ICollection<T>, IReadOnlyCollection<T>, IDisposable
{
    private readonly nint shape;

    // Most containers are members, and these two find such a container without a virtual call.
    private readonly NativeObject? owner;
    private readonly nint offset;

    private protected NativeCollection(Place place, nint shape, bool readOnly)
    {
        (Place, this.shape, IsReadOnly) = (place, shape, readOnly);
        if (place is Member { Outer: NativeObject outer } member)
        {
            (owner, offset) = (outer, member.Offset);
        }
    }

    /// <inheritdoc/>
    public int Count => KeepAliveFor(Api.Count(Container));

    /// <inheritdoc/>
    public bool IsReadOnly { get; }

    internal Place Place { get; }

    internal nint Shape => shape;

    internal Ref Container
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(owner is not null ? owner.MirrorcRoot + offset : Place.MirrorcRequire(), shape);
    }

    /// <summary>The site that keeps the targets of the raw pointers which C# stores in this container.</summary>
    internal Site Site => new(Place, (void*)shape, shape);

    internal Ref Writable => IsReadOnly ? throw new NotSupportedException(Errors.ReadOnly(this).Message) : Container;

    /// <summary>Replaces the contents. They are unchanged if an item cannot be converted.</summary>
    public abstract void Assign(IEnumerable<T> items);

    /// <inheritdoc/>
    public virtual void Clear()
    {
        Api.Clear(Writable);
        AfterRemoving();
    }

    /// <inheritdoc/>
    public abstract bool Contains(T item);

    /// <inheritdoc/>
    public abstract bool Remove(T item);

    /// <inheritdoc/>
    public void CopyTo(T[] array, int arrayIndex)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(Count, array.AsSpan(arrayIndex).Length, nameof(array));
        foreach (T item in this as IEnumerable<T>)
        {
            array[arrayIndex++] = item;
        }
    }

    /// <summary>Frees a container that a function returned by value, sooner than the collector would.</summary>
    public void Dispose() => (Place as Box)?.MirrorcRelease();

    void ICollection<T>.Add(T item) => Put(item);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => Items();

    IEnumerator IEnumerable.GetEnumerator() => Items();

    internal abstract void Put(T item);

    private protected abstract IEnumerator<T> Items();

    private protected abstract bool MayPoint { get; }

    /// <summary>Tells the runtime of the raw pointers in a value that has just been stored.</summary>
    private protected void AfterStoring<TPart>(Codec<TPart> codec, TPart value)
    {
        if (codec.MayPoint)
        {
            codec.Keep(value, Site);
        }
        GC.KeepAlive(this);
    }

    /// <summary>Releases the objects to which a removed or replaced value pointed.</summary>
    private protected void AfterRemoving()
    {
        if (MayPoint)
        {
            Site.Review();
        }
        GC.KeepAlive(this);
    }

    /// <summary>Returns a copy of the keys of a set or a map.</summary>
    private protected TKey[] CopyKeys<TKey>(Codec<TKey> codec)
    {
        Reaper.Poll();
        return KeepAliveFor(Array.ConvertAll(Api.Keys(Container), key => codec.Copy((byte*)key, true)));
    }

    /// <summary>Removes a key from a set or a map, and returns whether it was there.</summary>
    private protected bool RemoveKey<TKey>(Codec<TKey> codec, TKey key)
    {
        using Temporary wanted = codec.LendInPlace(ref key);
        if (Api.Find(Writable, wanted.Address) == null)
        {
            return KeepAliveFor(false);
        }
        Api.Erase(Writable, wanted.Address);
        AfterRemoving();
        return true;
    }

    private protected void Replace<TCollection>(CollectionCodec<TCollection, T> codec, IEnumerable<T> items) where TCollection : class, ICollection<T>
    {
        // The items are collected first, because a query could return different objects each time, and could move or
        // destroy this container.
        ICollection<T> all = items as ICollection<T> ?? [.. items ?? throw new ArgumentNullException(nameof(items))];
        codec.Replace(Writable, all);
        if (MayPoint)
        {
            codec.KeepAll(all, Site);
        }
        AfterRemoving();
    }

    /// <summary>Keeps the container alive until a result has been read from it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected TResult KeepAliveFor<TResult>(TResult result)
    {
        GC.KeepAlive(this);
        return result;
    }
}
