namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ container, which it finds again on each access.</summary>
public abstract unsafe class NativeCollection<T> : ICollection<T>, IReadOnlyCollection<T>, IDisposable
{
    private readonly nint shape;

    private protected NativeCollection(Place place, nint shape, bool readOnly) =>
        (Place, this.shape, IsReadOnly) = (place, shape, readOnly);

    /// <inheritdoc/>
    public int Count => Done(Api.Count(Container));

    /// <inheritdoc/>
    public bool IsReadOnly { get; }

    internal Place Place { get; }

    internal Ref Container
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(Place.MirrorcRequire(), shape);
    }

    internal Ref Writable => IsReadOnly ? throw new NotSupportedException(Errors.ReadOnly(this).Message) : Container;

    /// <summary>Replaces the contents. They stay as they were if an item cannot be converted.</summary>
    public abstract void Assign(IEnumerable<T> items);

    /// <inheritdoc/>
    public virtual void Clear()
    {
        Api.Clear(Writable);
        GC.KeepAlive(this);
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

    public override void Write(byte* address, TCollection value, Place? holder) => Replace(new(address, Shape), value, holder);

    public virtual void Replace(Ref container, IEnumerable<T> items, Place? holder)
    {
        // Built aside, since the items may be views of the container itself.
        using Temporary made = Default();
        Fill(made.Address, items, holder);
        Api.Assign(container, new(made.Address, Shape), true);
        GC.KeepAlive(holder);
    }

    public override Temporary Lend(TCollection value, bool toChange, Place? holder = null) =>
        Same(value) is { } view ? new((toChange ? view.Writable : view.Container).Data, Shape, view) : Make(value, holder);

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

    protected sealed override void Initialise(byte* address, TCollection value, Place? holder) => Fill(address, value, holder);

    protected abstract void Add(Ref container, IEnumerable<T> items, Place? holder);

    private void Fill(byte* address, IEnumerable<T> items, Place? holder)
    {
        ArgumentNullException.ThrowIfNull(items);
        if (Same(items) is { } view)
        {
            Api.Assign(new(address, Shape), view.Container, false);
            GC.KeepAlive(view);
        }
        else
        {
            Add(new(address, Shape), items, holder);
        }
    }

    private NativeCollection<T>? Same(IEnumerable<T> items) =>
        items is NativeCollection<T> view && Api.Describe(view.Container.Shape).CppId == Info.CppId ? view : null;
}
