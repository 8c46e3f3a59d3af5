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

/// <summary><typeparamref name="TCollection"/> is the interface that callers may pass any instance of.</summary>
internal abstract unsafe class CollectionCodec<TCollection, T>(nint shape) : Codec<TCollection>(shape) where TCollection : class, ICollection<T>
{
    public override bool IsView => true;

    public override void Write(byte* address, TCollection value) => Replace(new(address, Shape), value);

    public virtual void Replace(Ref container, IEnumerable<T> items)
    {
        // Built aside, since the items may be views of the container itself.
        using Temporary made = Default();
        Fill(made.Address, items);
        Api.Assign(container, new(made.Address, Shape), true);
    }

    public override Temporary Lend(TCollection value, bool toChange) =>
        Same(value) is { } view ? new((toChange ? view.Writable : view.Container).Data, Shape, view) : Make(value);

    public override void Update(TCollection value, in Temporary lent)
    {
        if (!lent.IsOwned)
        {
            return;
        }
        T[] items = [.. Take(lent)];
        if (value is IList<T> list && list.Count == items.Length)
        {
            // An array can be changed in no other way.
            for (int index = 0; index < items.Length; ++index)
            {
                list[index] = items[index];
            }
            return;
        }
        value.Clear();
        Array.ForEach(items, value.Add);
    }

    public override bool IsSet(TCollection value) => value is NativeCollection<T> view ? view.Place.MirrorcLocate() != null : value is not null;

    public sealed override void Keep(TCollection value, in Site site) => KeepAll(value, site);

    public sealed override void Inherit(TCollection result, NativeObject source) => (result as NativeCollection<T>)?.Site.Inherit(source);

    public void KeepAll(ICollection<T> items, in Site site)
    {
        if (!MayPoint)
        {
            return;
        }
        if (items is NativeCollection<T> view)
        {
            site.Inherit(view.Place, view.Shape);
            return;
        }
        foreach (T item in items)
        {
            KeepItem(item, site);
        }
    }

    protected abstract void KeepItem(T item, in Site site);

    protected sealed override void Initialise(byte* address, TCollection value) => Fill(address, value);

    protected abstract void Add(Ref container, IEnumerable<T> items);

    private void Fill(byte* address, IEnumerable<T> items)
    {
        ArgumentNullException.ThrowIfNull(items);
        if (Same(items) is { } view)
        {
            Api.Assign(new(address, Shape), view.Container, false);
            GC.KeepAlive(view);
        }
        else
        {
            Add(new(address, Shape), items);
        }
    }

    private NativeCollection<T>? Same(IEnumerable<T> items) =>
        items is NativeCollection<T> view && Api.Describe(view.Container.Shape).CppId == Info.CppId ? view : null;
}
