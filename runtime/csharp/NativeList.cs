namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ vector or array. An element is copied in, and a wrapper of one follows it.</summary>
public sealed unsafe class NativeList<T> : NativeCollection<T>, IList<T>, IReadOnlyList<T>
{
    private readonly ListCodec<T> codec;
    private readonly bool plain;
    private readonly int boundsOffset;
    private readonly uint stride;
    private Journal? journal;

    internal NativeList(ListCodec<T> codec, Place place, bool readOnly) : base(place, codec.Shape, readOnly) =>
        (this.codec, plain, boundsOffset, stride) = (codec, codec.Element.IsPlain, codec.Info.BoundsOffset, (uint)codec.Element.Info.Size);

    /// <inheritdoc/>
    public T this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => TryGet(index, out T item) ? item : throw new ArgumentOutOfRangeException(nameof(index));

        set
        {
            if (plain && codec.Info.IsContiguous)
            {
                byte* address = At(Writable, index);
                Unsafe.WriteUnaligned(address != null ? address : throw new ArgumentOutOfRangeException(nameof(index)), value);
            }
            else
            {
                // Checked first, since an object that is handed over cannot be taken back.
                ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)index, (uint)Api.Count(Writable), nameof(index));
                codec.Element.RequireReplaceable(At(Writable, index), value);
                using Temporary element = codec.Element.Offer(ref value);
                Journal? watching = Watching;
                Box? old = watching is null ? null : CopyOf(index);
                Api.SetAt(Writable, index, element);
                Stored(codec.Element, value);
                watching?.Record(Journal.Edit.Replaced, index, old);
                Removed();
            }
            GC.KeepAlive(this);
        }
    }

    /// <summary>
    /// The elements where they lie, unchecked: the span dangles once the container changes its size,
    /// moves or is destroyed, and it does not keep the container's owner alive.
    /// </summary>
    /// <exception cref="NotSupportedException">They are not plain data, side by side.</exception>
    public Span<T> AsSpan() => SpanOf(Writable);

    /// <inheritdoc cref="AsSpan"/>
    public ReadOnlySpan<T> AsReadOnlySpan() => SpanOf(Container);

    /// <summary>Adds to the end.</summary>
    public void Add(T item) => Insert(Count, item);

    /// <inheritdoc/>
    public void Insert(int index, T item)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)index, (uint)Api.Count(Resizable), nameof(index));
        using Temporary element = codec.Element.Offer(ref item);
        Api.InsertAt(Resizable, index, element);
        (index + 1 < Count ? Watching : null)?.Record(Journal.Edit.Inserted, index);
        Stored(codec.Element, item);
    }

    /// <inheritdoc/>
    public void RemoveAt(int index)
    {
        Api.EraseAt(Resizable, index);
        Watching?.Record(Journal.Edit.Removed, index);
        Removed();
    }

    /// <summary>Drops elements from the end, or adds default ones.</summary>
    public void Resize(int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        Api.Resize(Resizable, count);
        Watching?.Record(Journal.Edit.CutTo, count);
        Removed();
    }

    /// <inheritdoc/>
    public override void Clear() => Resize(0);

    /// <inheritdoc/>
    public override void Assign(IEnumerable<T> items) => Replace(codec, items);

    /// <inheritdoc/>
    public int IndexOf(T item)
    {
        for (int index = 0; TryGet(index, out T found); ++index)
        {
            if (EqualityComparer<T>.Default.Equals(found, item))
            {
                return index;
            }
        }
        return -1;
    }

    /// <inheritdoc/>
    public override bool Contains(T item) => IndexOf(item) >= 0;

    /// <inheritdoc/>
    public override bool Remove(T item)
    {
        int index = IndexOf(item);
        if (index >= 0)
        {
            RemoveAt(index);
        }
        return index >= 0;
    }

    /// <summary>It throws, by its end at the latest, if the count has changed meanwhile.</summary>
    public Enumerator GetEnumerator() => new(this);

    internal override void Put(T item) => Add(item);

    private protected override IEnumerator<T> Items() => GetEnumerator();

    private Journal? Watching => codec.Element.IsView ? journal ?? Journal.Find(Container.Data, codec.Info.CppId) : null;

    private Ref Resizable => codec.Info.IsFixed ? throw new NotSupportedException("A C++ array has a fixed length.") : Writable;

    private protected override bool MayPoint => codec.MayPoint;

    /// <summary>Null past the end.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private byte* At(Ref container, int index)
    {
        if (boundsOffset < 0)
        {
            return Api.At(container, index);
        }
        byte** bounds = (byte**)(container.Data + boundsOffset);
        ulong distance = (ulong)(uint)index * stride;
        return index >= 0 && distance < (ulong)(bounds[1] - bounds[0]) ? bounds[0] + distance : null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryGet(int index, out T item)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || !plain)
        {
            (bool found, item) = Convert(index);
            return found;
        }
        byte* address = At(Container, index);
        item = address == null ? default! : Unsafe.ReadUnaligned<T>(address);
        return Done(address != null);
    }

    private (bool Found, T Item) Convert(int index)
    {
        Reaper.Poll();
        byte* address = At(Container, index);
        Codec<T> element = codec.Element;
        if (address == null || !element.IsView)
        {
            return Done((address != null, address == null ? default! : element.Copy(address)));
        }
        byte* target = element.Info.IsUnique ? Api.Target(new(address, element.Shape)) : null;
        Place place = target != null
            ? new PointerElement(Place, codec.Shape, target, index)
            : new ListElement(Place, codec.Shape, index, journal ??= Journal.Open(Place, codec.Info.CppId));
        return (true, element.Read(place, IsReadOnly));
    }

    /// <summary>What the wrappers of an element go on with once it is replaced. Null if it cannot be copied.</summary>
    private Box? CopyOf(int index)
    {
        Box? copy = codec.Element.Info.IsCopyable ? Box.CopyOf(codec.Element.Shape, At(Container, index)) : null;
        if (copy is not null && MayPoint)
        {
            new Site(copy, null, codec.Element.Shape).Inherit(Place, codec.Shape);
        }
        return copy;
    }

    private Span<T> SpanOf(Ref container) => plain && codec.Info.IsContiguous
        ? new(Api.At(container, 0), Api.Count(container))
        : throw new NotSupportedException("The elements are not plain data that lies side by side.");

    /// <summary>Allocates nothing.</summary>
    public struct Enumerator(NativeList<T> list) : IEnumerator<T>
    {
        private readonly int count = list.Count;
        private int next;
        private T current = default!;

        /// <inheritdoc/>
        public readonly T Current => current;

        readonly object? IEnumerator.Current => current;

        /// <inheritdoc/>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool MoveNext()
        {
            bool found = list.TryGet(next, out current);
            return found == next++ < count ? found : throw new InvalidOperationException("The list was resized while it was enumerated.");
        }

        /// <inheritdoc/>
        public void Reset() => next = 0;

        /// <inheritdoc/>
        public readonly void Dispose()
        {
        }
    }
}
