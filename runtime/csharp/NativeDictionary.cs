namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;

/// <summary>A live view of a C++ map. A wrapper of a value stands for its key.</summary>
public sealed unsafe class NativeDictionary<TKey, TValue> : NativeCollection<KeyValuePair<TKey, TValue>>, IDictionary<TKey, TValue>, IReadOnlyDictionary<TKey, TValue>
{
    private readonly MapCodec<TKey, TValue> codec;

    internal NativeDictionary(MapCodec<TKey, TValue> codec, Place place, bool readOnly) : base(place, codec.Shape, readOnly) =>
        this.codec = codec;

    /// <summary>A copy of the keys as they are now.</summary>
    public ICollection<TKey> Keys => Array.AsReadOnly(Done(Keyed.Keys(Container, codec.Key)));

    /// <summary>The values under the keys that there are now.</summary>
    public ICollection<TValue> Values => Array.AsReadOnly([.. this.Select(static entry => entry.Value)]);

    IEnumerable<TKey> IReadOnlyDictionary<TKey, TValue>.Keys => Keys;

    IEnumerable<TValue> IReadOnlyDictionary<TKey, TValue>.Values => Values;

    /// <inheritdoc/>
    public TValue this[TKey key]
    {
        get => TryGetValue(key, out TValue? value) ? value : throw new KeyNotFoundException($"The map has no key '{key}'.");
        set => codec.Insert(Writable, key, value, Place);
    }

    /// <inheritdoc/>
    public void Add(TKey key, TValue value) =>
        this[key] = ContainsKey(key) ? throw new ArgumentException($"The map has the key '{key}' already.", nameof(key)) : value;

    /// <inheritdoc/>
    public override void Assign(IEnumerable<KeyValuePair<TKey, TValue>> items) => codec.Replace(Writable, items, Place);

    /// <inheritdoc/>
    public bool ContainsKey(TKey key) => Done(Keyed.Contains(Container, codec.Key, key));

    /// <inheritdoc/>
    public bool TryGetValue(TKey key, [MaybeNullWhen(false)] out TValue value)
    {
        using Temporary wanted = codec.Key.Lend(key, false);
        byte* found = Api.Find(Container, wanted.Address);
        value = found == null ? default
            : codec.Value.IsView ? codec.Value.Read(new Entry(Place, codec.Shape, Box.CopyOf(codec.Key.Shape, wanted.Address)), IsReadOnly)
            : codec.Value.Copy(found);
        return Done(found != null);
    }

    /// <inheritdoc/>
    public bool Remove(TKey key) => Done(Keyed.Remove(Writable, codec.Key, key));

    /// <inheritdoc/>
    public override bool Contains(KeyValuePair<TKey, TValue> item) =>
        TryGetValue(item.Key, out TValue? value) && EqualityComparer<TValue>.Default.Equals(value, item.Value);

    /// <inheritdoc/>
    public override bool Remove(KeyValuePair<TKey, TValue> item) => Contains(item) && Remove(item.Key);

    internal override void Put(KeyValuePair<TKey, TValue> item) => Add(item.Key, item.Value);

    // Over the keys that there were at the start, so that the map may change meanwhile.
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
}

internal sealed unsafe class MapCodec<TKey, TValue> : CollectionCodec<IDictionary<TKey, TValue>, KeyValuePair<TKey, TValue>>
{
    public readonly Codec<TKey> Key;
    public readonly Codec<TValue> Value;

    public MapCodec(nint shape, Func<nint, Codec<TKey>> key, Func<nint, Codec<TValue>> value) : base(shape) =>
        (Key, Value) = (key(Info.Key), value(Info.Element));

    public override IDictionary<TKey, TValue> Read(Place place, bool readOnly) => new NativeDictionary<TKey, TValue>(this, place, readOnly);

    public void Insert(Ref map, TKey key, TValue value, Place? holder)
    {
        using Temporary madeKey = Key.Lend(key, false, holder), madeValue = Value.Lend(value, false, holder);
        Api.Insert(map, madeKey.Address, madeValue);
        GC.KeepAlive(holder);
    }

    protected override void Add(Ref container, IEnumerable<KeyValuePair<TKey, TValue>> items, Place? holder)
    {
        foreach ((TKey key, TValue value) in items)
        {
            Insert(container, key, value, holder);
        }
    }
}

/// <summary>What sets and maps do alike.</summary>
internal static unsafe class Keyed
{
    public static T[] Keys<T>(Ref keyed, Codec<T> codec) => Array.ConvertAll(Api.Keys(keyed), key => codec.Copy((byte*)key, true));

    public static bool Contains<T>(Ref keyed, Codec<T> codec, T key)
    {
        using Temporary wanted = codec.Lend(key, false);
        return Api.Find(keyed, wanted.Address) != null;
    }

    public static bool Remove<T>(Ref keyed, Codec<T> codec, T key)
    {
        using Temporary wanted = codec.Lend(key, false);
        bool found = Api.Find(keyed, wanted.Address) != null;
        if (found)
        {
            Api.Erase(keyed, wanted.Address);
        }
        return found;
    }
}
