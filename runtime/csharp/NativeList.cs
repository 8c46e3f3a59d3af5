namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

/// <summary>A live view of a C++ vector, array or bitset.</summary>
/// <remarks>
/// <para><c>Add</c> and the indexer copy an object in, so <c>(items[0], items[1]) = (items[1], items[0])</c> swaps as
/// it does in a <c>List&lt;T&gt;</c>. <c>Contains</c> and <c>Remove</c> look for that very object, and not for an equal
/// one.</para>
/// <para>If you store an element's wrapper and the list then changes:</para>
/// <list type="bullet">
/// <item>After a change by C#, the wrapper refers to the same element. If that was replaced, the wrapper keeps the old
/// value. If it was removed, the wrapper throws.</item>
/// <item>After a change by C++, the wrapper refers to whatever is now at its index.</item>
/// <item>The wrapper of an object behind a <c>unique_ptr</c> always refers to that object. It throws once the object
/// has left its owner, unless the object is <c>Tracked</c>.</item>
/// </list>
/// <para>Moving or destroying an element to which C++ keeps a pointer throws <c>InvalidOperationException</c>.</para>
/// </remarks>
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
                // The index is checked first, since an object that is handed over cannot be taken back.
                ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)index, (uint)Api.Count(Writable), nameof(index));
                codec.Element.RequireReplaceable(At(Writable, index), value);
                using Temporary element = codec.Element.LendInPlace(ref value);
                Journal? watching = Watching;
                Box? old = watching is null ? null : CopyOf(index);
                Api.SetAt(Writable, index, element);
                AfterStoring(codec.Element, value);
                watching?.Record(Journal.Edit.Replaced, index, old);
                AfterRemoving();
            }
            GC.KeepAlive(this);
        }
    }

    /// <summary>
    /// Returns fast, unchecked access to a list of numbers, enums or value structs. The span keeps nothing alive, and
    /// dangles once the container changes its size, moves or is destroyed.
    /// </summary>
    /// <exception cref="NotSupportedException">The elements are not contiguous plain data.</exception>
    public Span<T> AsSpan() => SpanOf(Writable);

    /// <inheritdoc cref="AsSpan"/>
    public ReadOnlySpan<T> AsReadOnlySpan() => SpanOf(Container);

    /// <summary>Adds a copy of the item to the end.</summary>
    public void Add(T item) => Insert(Count, item);

    /// <inheritdoc/>
    public void Insert(int index, T item)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)index, (uint)Api.Count(Resizable), nameof(index));
        using Temporary element = codec.Element.LendInPlace(ref item);
        Api.InsertAt(Resizable, index, element);
        (index + 1 < Count ? Watching : null)?.Record(Journal.Edit.Inserted, index);
        AfterStoring(codec.Element, item);
    }

    /// <inheritdoc/>
    public void RemoveAt(int index)
    {
        Api.EraseAt(Resizable, index);
        Watching?.Record(Journal.Edit.Removed, index);
        AfterRemoving();
    }

    /// <summary>Drops elements from the end, or adds default ones.</summary>
    public void Resize(int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        Api.Resize(Resizable, count);
        Watching?.Record(Journal.Edit.CutTo, count);
        AfterRemoving();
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

    /// <summary>Returns an enumerator, which throws by the end of the loop if the count has changed meanwhile.</summary>
    public Enumerator GetEnumerator() => new(this);

    internal override void Put(T item) => Add(item);

    private protected override IEnumerator<T> Items() => GetEnumerator();

    private Journal? Watching => codec.Element.IsView ? journal ?? Journal.Find(Container.Data, codec.Info.CppId) : null;

    private Ref Resizable => codec.Info.IsFixed ? throw new NotSupportedException("A C++ array has a fixed length.") : Writable;

    private protected override bool MayPoint => codec.MayPoint;

    /// <summary>Returns the address of an element, or null if the index is out of range.</summary>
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
        return KeepAliveFor(address != null);
    }

    private (bool Found, T Item) Convert(int index)
    {
        Reaper.Poll();
        byte* address = At(Container, index);
        Codec<T> element = codec.Element;
        if (address == null || !element.IsView)
        {
            return KeepAliveFor((address != null, address == null ? default! : element.Copy(address)));
        }
        byte* target = element.Info.IsUnique ? Api.Target(new(address, element.Shape)) : null;
        Place place = target != null
            ? new PointerElement(Place, codec.Shape, target, index)
            : new ListElement(Place, codec.Shape, index, journal ??= Journal.Open(Place, codec.Info.CppId));
        return (true, element.Read(place, IsReadOnly));
    }

    /// <summary>
    /// Copies an element, so that its wrappers keep the old value once it is replaced. It returns null if the type
    /// cannot be copied.
    /// </summary>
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

    /// <summary>An enumerator that allocates nothing.</summary>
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
