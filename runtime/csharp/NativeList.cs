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
    private Journal? journal;

    internal NativeList(ListCodec<T> codec, Place place, bool readOnly) : base(place, codec.Shape, readOnly) =>
        (this.codec, plain) = (codec, codec.Element.IsPlain);

    /// <inheritdoc/>
    public T this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => TryGet(index, out T item) ? item : throw new ArgumentOutOfRangeException(nameof(index));

        set
        {
            if (plain && codec.Info.IsContiguous)
            {
                byte* address = Api.At(Writable, index);
                codec.Element.Write(address != null ? address : throw new ArgumentOutOfRangeException(nameof(index)), value, null);
            }
            else
            {
                // Checked first, since an object that is handed over cannot be taken back.
                ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)index, (uint)Api.Count(Writable), nameof(index));
                using Temporary element = codec.Element.Lend(value, false, Place);
                Journal? watching = Watching;
                Box? old = watching is null || codec.Element.Info.IsUnique ? null : Box.CopyOf(codec.Element.Shape, Api.At(Container, index));
                Api.SetAt(Writable, index, element);
                watching?.Record(Journal.Edit.Replaced, index, old);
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
        using Temporary element = codec.Element.Lend(item, false, Place);
        Api.InsertAt(Resizable, index, element);
        (index + 1 < Count ? Watching : null)?.Record(Journal.Edit.Inserted, index);
        GC.KeepAlive(this);
    }

    /// <inheritdoc/>
    public void RemoveAt(int index)
    {
        Api.EraseAt(Resizable, index);
        Watching?.Record(Journal.Edit.Removed, index);
        GC.KeepAlive(this);
    }

    /// <summary>Drops elements from the end, or adds default ones.</summary>
    public void Resize(int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        Api.Resize(Resizable, count);
        Watching?.Record(Journal.Edit.CutTo, count);
        GC.KeepAlive(this);
    }

    /// <inheritdoc/>
    public override void Clear() => Resize(0);

    /// <inheritdoc/>
    public override void Assign(IEnumerable<T> items) => codec.Replace(Writable, items, Place);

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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryGet(int index, out T item)
    {
        byte* address = Api.At(Container, index);
        item = address == null ? default!
            : !RuntimeHelpers.IsReferenceOrContainsReferences<T>() && plain ? Unsafe.ReadUnaligned<T>(address)
            : !codec.Element.IsView ? codec.Element.Copy(address)
            : codec.Element.Read(new ListElement(Place, codec.Shape, index, journal ??= Journal.Open(Place, codec.Info.CppId)), IsReadOnly);
        return Done(address != null);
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

internal sealed unsafe class ListCodec<T> : CollectionCodec<IList<T>, T>
{
    public readonly Codec<T> Element;

    public ListCodec(nint shape, Func<nint, Codec<T>> element) : base(shape) => Element = element(Info.Element);

    public static IList<T> From(IEnumerable<T> items, [CallerArgumentExpression(nameof(items))] string? name = null) =>
        items as IList<T> ?? new List<T>(items ?? throw new ArgumentNullException(name));

    public override IList<T> Read(Place place, bool readOnly) => new NativeList<T>(this, place, readOnly);

    public override void Replace(Ref container, IEnumerable<T> items, Place? holder)
    {
        base.Replace(container, items, holder);
        (Element.IsView ? Journal.Find(container.Data, Info.CppId) : null)?.Record(Journal.Edit.CutTo, 0);
    }

    protected override void Add(Ref container, IEnumerable<T> items, Place? holder)
    {
        IList<T> list = From(items);
        if (Info.IsFixed && list.Count != Api.Count(container))
        {
            throw new ArgumentException($"The C++ array has {Api.Count(container)} elements, not {list.Count}.");
        }
        if (Element.IsPlain && Info.IsContiguous)
        {
            if (!Info.IsFixed)
            {
                Api.Resize(container, list.Count);
            }
            var elements = new Span<T>(Api.At(container, 0), list.Count);
            (list as T[] ?? [.. list]).CopyTo(elements);
            return;
        }
        for (int index = 0; index < list.Count; ++index)
        {
            using Temporary element = Element.Lend(list[index], false, holder);
            if (Info.IsFixed)
            {
                Api.SetAt(container, index, element);
            }
            else
            {
                Api.InsertAt(container, index, element);
            }
        }
    }
}
