namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

internal sealed unsafe class ListCodec<T> : CollectionCodec<IList<T>, T>
{
    public readonly Codec<T> Element;

    public ListCodec(nint shape, Func<nint, Codec<T>> element) : base(shape) => Element = element(Info.Element);

    public override bool MayPoint => Element.MayPoint;

    public static IList<T> From(IEnumerable<T> items, [CallerArgumentExpression(nameof(items))] string? name = null) =>
        items as IList<T> ?? new List<T>(items ?? throw new ArgumentNullException(name));

    public override IList<T> Read(Place place, bool readOnly) => new NativeList<T>(this, place, readOnly);

    public override void Replace(Ref container, IEnumerable<T> items)
    {
        base.Replace(container, items);
        (Element.IsView ? Journal.Find(container.Data, Info.CppId) : null)?.Record(Journal.Edit.CutTo, 0);
    }

    protected override void KeepItem(T item, in Site site) => Element.Keep(item, site);

    protected override void Add(Ref container, IEnumerable<T> items)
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
            using Temporary element = Element.Lend(list[index], false);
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
