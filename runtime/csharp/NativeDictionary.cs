namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ map.</summary>
/// <remarks>
/// The wrapper of a value refers to whatever is now at its key, like a C++ reference. To swap two values, take a
/// <c>Native.Copy</c> of one first.
/// </remarks>
public sealed unsafe class NativeDictionary<TKey, TValue> : NativeCollection<KeyValuePair<TKey, TValue>>, IDictionary<TKey, TValue>, IReadOnlyDictionary<TKey, TValue>
{
    private readonly MapCodec<TKey, TValue> codec;
    private readonly bool hasNumberKeys, hasPlainValues;

    internal NativeDictionary(MapCodec<TKey, TValue> codec, Place place, bool readOnly) : base(place, codec.Shape, readOnly) =>
        (this.codec, hasNumberKeys, hasPlainValues) = (codec, codec.Key.Info.IsNumber && codec.Key.IsPlain, codec.Value.IsPlain);

    /// <summary>A copy of the current keys.</summary>
    public ICollection<TKey> Keys => Array.AsReadOnly(CopyKeys(codec.Key));

    /// <summary>The values of the current keys.</summary>
    public ICollection<TValue> Values => Array.AsReadOnly([.. this.Select(static entry => entry.Value)]);

    IEnumerable<TKey> IReadOnlyDictionary<TKey, TValue>.Keys => Keys;

    IEnumerable<TValue> IReadOnlyDictionary<TKey, TValue>.Values => Values;

    /// <inheritdoc/>
    public TValue this[TKey key]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => TryGetValue(key, out TValue? value) ? value : throw Missing(key);

        set
        {
            if (codec.Value.Info.IsUnique)
            {
                codec.Value.RequireReplaceable(Find(key), value);
            }
            codec.Insert(Writable, key, value);
            AfterStoring(codec.Key, key);
            AfterStoring(codec.Value, value);
            AfterRemoving();
        }
    }

    /// <inheritdoc/>
    public void Add(TKey key, TValue value) =>
        this[key] = ContainsKey(key) ? throw new ArgumentException($"The map has the key '{key}' already.", nameof(key)) : value;

    /// <inheritdoc/>
    public override void Assign(IEnumerable<KeyValuePair<TKey, TValue>> items) => Replace(codec, items);

    /// <inheritdoc/>
    public bool ContainsKey(TKey key) => KeepAliveFor(Find(key) != null);

    /// <inheritdoc/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryGetValue(TKey key, [MaybeNullWhen(false)] out TValue value)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<TValue>() || !hasPlainValues)
        {
            (bool isFound, value) = Convert(key);
            return isFound;
        }
        byte* found = Find(key);
        value = found == null ? default : Unsafe.ReadUnaligned<TValue>(found);
        return KeepAliveFor(found != null);
    }

    /// <inheritdoc/>
    public bool Remove(TKey key) => RemoveKey(codec.Key, key);

    /// <inheritdoc/>
    public override bool Contains(KeyValuePair<TKey, TValue> item) =>
        TryGetValue(item.Key, out TValue? value) && EqualityComparer<TValue>.Default.Equals(value, item.Value);

    /// <inheritdoc/>
    public override bool Remove(KeyValuePair<TKey, TValue> item) => Contains(item) && Remove(item.Key);

    internal override void Put(KeyValuePair<TKey, TValue> item) => Add(item.Key, item.Value);

    private protected override bool MayPoint => codec.MayPoint;

    // This iterates over a copy of the keys, so that the map may change meanwhile.
    private protected override IEnumerator<KeyValuePair<TKey, TValue>> Items()
    {
        foreach (TKey key in Keys)
        {
            if (TryGetValue(key, out TValue? value))
            {
                yield return new(key, value);
            }
        }
    }

    private static KeyNotFoundException Missing(TKey key) => new($"The map has no key '{key}'.");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private byte* Find(TKey key) => !RuntimeHelpers.IsReferenceOrContainsReferences<TKey>() && hasNumberKeys
        ? Api.FindNumber(Container, (byte*)Unsafe.AsPointer(ref key))
        : codec.Key.Find(Container, key);

    private (bool Found, TValue Value) Convert(TKey key)
    {
        Reaper.Poll();
        byte* found = Find(key);
        if (found == null || !codec.Value.IsView)
        {
            return KeepAliveFor((found != null, found == null ? default! : codec.Value.Copy(found)));
        }
        using Temporary wanted = codec.Key.LendInPlace(ref key);
        return (true, codec.Value.Read(new Entry(Place, codec.Shape, Box.CopyOf(codec.Key.Shape, wanted.Address)), IsReadOnly));
    }
}

internal sealed unsafe class MapCodec<TKey, TValue> : CollectionCodec<IDictionary<TKey, TValue>, KeyValuePair<TKey, TValue>>
{
    public readonly Codec<TKey> Key;
    public readonly Codec<TValue> Value;

    public MapCodec(nint shape, Func<nint, Codec<TKey>> key, Func<nint, Codec<TValue>> value) : base(shape) =>
        (Key, Value) = (key(Info.Key), value(Info.Element));

    public override bool MayPoint => Key.MayPoint || Value.MayPoint;

    public override IDictionary<TKey, TValue> Read(Place place, bool readOnly) => new NativeDictionary<TKey, TValue>(this, place, readOnly);

    public void Insert(Ref map, TKey key, TValue value)
    {
        using Temporary madeKey = Key.LendInPlace(ref key), madeValue = Value.LendInPlace(ref value);
        Api.Insert(map, madeKey.Address, madeValue);
    }

    protected override void KeepItem(KeyValuePair<TKey, TValue> item, in Site site)
    {
        Key.Keep(item.Key, site);
        Value.Keep(item.Value, site);
    }

    protected override void Add(Ref container, IEnumerable<KeyValuePair<TKey, TValue>> items)
    {
        foreach ((TKey key, TValue value) in items)
        {
            Insert(container, key, value);
        }
    }
}
