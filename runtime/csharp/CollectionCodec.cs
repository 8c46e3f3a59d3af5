namespace Mirrorc;

using System;
using System.Collections.Generic;

/// <summary>
/// The codec of a container. Callers may pass any instance of the interface <typeparamref name="TCollection"/>.
/// </summary>
internal abstract unsafe class CollectionCodec<TCollection, T>(nint shape) : Codec<TCollection>(shape) where TCollection : class, ICollection<T>
{
    public override bool IsView => true;

    public override void Write(byte* address, TCollection value) => Replace(new(address, Shape), value);

    public virtual void Replace(Ref container, IEnumerable<T> items)
    {
        // The new contents are built separately, since the items may be views of the container itself.
        using Temporary made = Default();
        Fill(made.Address, items);
        Api.Assign(container, new(made.Address, Shape), true);
    }

    public override Temporary Lend(TCollection value, bool toChange) =>
        AsCompatibleView(value) is { } view ? new((toChange ? view.Writable : view.Container).Data, Shape, view) : Make(value);

    public override void Update(TCollection value, in Temporary passed)
    {
        if (!passed.IsOwned)
        {
            return;
        }
        T[] items = [.. Take(passed)];
        if (value is IList<T> list && list.Count == items.Length)
        {
            // The indexer is the only way to change an array.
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
        if (AsCompatibleView(items) is { } view)
        {
            Api.Assign(new(address, Shape), view.Container, false);
            GC.KeepAlive(view);
        }
        else
        {
            Add(new(address, Shape), items);
        }
    }

    private NativeCollection<T>? AsCompatibleView(IEnumerable<T> items) =>
        items is NativeCollection<T> view && Api.Describe(view.Container.Shape).CppId == Info.CppId ? view : null;
}
