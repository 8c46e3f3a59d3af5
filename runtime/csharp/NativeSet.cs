namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Linq;

/// <summary>A live view of a C++ set. C++ decides which elements are equal.</summary>
public sealed unsafe class NativeSet<T> : NativeCollection<T>, ISet<T>, IReadOnlySet<T>
{
    private readonly SetCodec<T> codec;

    internal NativeSet(SetCodec<T> codec, Place place, bool readOnly) : base(place, codec.Shape, readOnly) => this.codec = codec;

    /// <inheritdoc/>
    public bool Add(T item)
    {
        int before = Count;
        codec.Insert(Writable, item);
        AfterStoring(codec.Key, item);
        return Count != before;
    }

    /// <inheritdoc/>
    public override void Assign(IEnumerable<T> items) => Replace(codec, items);

    /// <inheritdoc/>
    public override bool Contains(T item) => KeepAliveFor(codec.Key.Find(Container, item) != null);

    /// <inheritdoc/>
    public override bool Remove(T item) => RemoveKey(codec.Key, item);

    /// <inheritdoc/>
    public void UnionWith(IEnumerable<T> other) => Assign(this.Concat(other));

    /// <inheritdoc/>
    public void IntersectWith(IEnumerable<T> other) => Assign(other.Where(Contains));

    /// <inheritdoc/>
    public void ExceptWith(IEnumerable<T> other) => Assign(Without(other));

    /// <inheritdoc/>
    public void SymmetricExceptWith(IEnumerable<T> other)
    {
        NativeSet<T> converted = ToNativeSet(other);
        Assign(Without(converted).Concat(converted.Without(this)));
    }

    /// <inheritdoc/>
    public bool IsSubsetOf(IEnumerable<T> other) => !Without(other).Any();

    /// <inheritdoc/>
    public bool IsSupersetOf(IEnumerable<T> other) => other.All(Contains);

    /// <inheritdoc/>
    public bool IsProperSubsetOf(IEnumerable<T> other) => ToNativeSet(other) is var converted && converted.Count > Count && converted.IsSupersetOf(this);

    /// <inheritdoc/>
    public bool IsProperSupersetOf(IEnumerable<T> other) => ToNativeSet(other).IsProperSubsetOf(this);

    /// <inheritdoc/>
    public bool Overlaps(IEnumerable<T> other) => other.Any(Contains);

    /// <inheritdoc/>
    public bool SetEquals(IEnumerable<T> other) => ToNativeSet(other) is var converted && converted.Count == Count && IsSupersetOf(converted);

    internal override void Put(T item) => Add(item);

    private protected override bool MayPoint => codec.MayPoint;

    private protected override IEnumerator<T> Items() => CopyKeys(codec.Key).AsEnumerable().GetEnumerator();

    private NativeSet<T> ToNativeSet(IEnumerable<T> items)
    {
        var converted = new NativeSet<T>(codec, Box.CopyOf(codec.Shape, null), false);
        converted.Assign(items);
        return converted;
    }

    private IEnumerable<T> Without(IEnumerable<T> other)
    {
        NativeSet<T> converted = ToNativeSet(other);
        return this.Where(item => !converted.Contains(item));
    }
}

internal sealed unsafe class SetCodec<T> : CollectionCodec<ISet<T>, T>
{
    public readonly Codec<T> Key;

    public SetCodec(nint shape, Func<nint, Codec<T>> key) : base(shape) => Key = key(Info.Key);

    public override bool MayPoint => Key.MayPoint;

    public override ISet<T> Read(Place place, bool readOnly) => new NativeSet<T>(this, place, readOnly);

    public void Insert(Ref set, T item)
    {
        using Temporary key = Key.LendInPlace(ref item);
        Api.Insert(set, key.Address, default);
    }

    protected override void KeepItem(T item, in Site site) => Key.Keep(item, site);

    protected override void Add(Ref container, IEnumerable<T> items)
    {
        foreach (T item in items)
        {
            Insert(container, item);
        }
    }
}
