namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ container, which it finds again on each access.</summary>
public abstract unsafe class NativeCollection<T> : ICollection<T>, IReadOnlyCollection<T>, IDisposable
{
    private readonly nint shape;

    // Most containers are members, and these two find such a one without a virtual call.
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
    public int Count => Done(Api.Count(Container));

    /// <inheritdoc/>
    public bool IsReadOnly { get; }

    internal Place Place { get; }

    internal nint Shape => shape;

    internal Ref Container
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(owner is not null ? owner.MirrorcRoot + offset : Place.MirrorcRequire(), shape);
    }

    /// <summary>Where the raw pointers that C# stores here are kept.</summary>
    internal Site Site => new(Place, (void*)shape, shape);

    internal Ref Writable => IsReadOnly ? throw new NotSupportedException(Errors.ReadOnly(this).Message) : Container;

    /// <summary>Replaces the contents. They stay as they were if an item cannot be converted.</summary>
    public abstract void Assign(IEnumerable<T> items);

    /// <inheritdoc/>
    public virtual void Clear()
    {
        Api.Clear(Writable);
        Removed();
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

    /// <summary>Call it after storing a value.</summary>
    private protected void Stored<TPart>(Codec<TPart> codec, TPart value)
    {
        if (codec.MayPoint)
        {
            codec.Keep(value, Site);
        }
        GC.KeepAlive(this);
    }

    /// <summary>Call it after removing or replacing a value.</summary>
    private protected void Removed()
    {
        if (MayPoint)
        {
            Site.Review();
        }
        GC.KeepAlive(this);
    }

    /// <summary>Of a set or a map.</summary>
    private protected TKey[] CopyKeys<TKey>(Codec<TKey> codec)
    {
        Reaper.Poll();
        return Done(Array.ConvertAll(Api.Keys(Container), key => codec.Copy((byte*)key, true)));
    }

    /// <summary>Of a set or a map.</summary>
    private protected bool RemoveKey<TKey>(Codec<TKey> codec, TKey key)
    {
        using Temporary wanted = codec.Offer(ref key);
        if (Api.Find(Writable, wanted.Address) == null)
        {
            return Done(false);
        }
        Api.Erase(Writable, wanted.Address);
        Removed();
        return true;
    }

    private protected void Replace<TCollection>(CollectionCodec<TCollection, T> codec, IEnumerable<T> items) where TCollection : class, ICollection<T>
    {
        // A query would give other objects each time, and its code may move or end this container.
        ICollection<T> all = items as ICollection<T> ?? [.. items ?? throw new ArgumentNullException(nameof(items))];
        codec.Replace(Writable, all);
        if (MayPoint)
        {
            codec.KeepAll(all, Site);
        }
        Removed();
    }

    /// <summary>Keeps the container alive until a result has been read from it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected TResult Done<TResult>(TResult result)
    {
        GC.KeepAlive(this);
        return result;
    }
}
