namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Text;

internal sealed unsafe class PlainCodec<T>(nint shape) : Codec<T>(shape) where T : unmanaged
{
    public override bool IsPlain => true;

    public override T Copy(byte* address, bool readOnly = false) => Unsafe.ReadUnaligned<T>(address);

    public override void Write(byte* address, T value) => Unsafe.WriteUnaligned(address, value);
}

internal sealed unsafe class TextCodec(nint shape) : Codec<string>(shape)
{
    public override string Copy(byte* address, bool readOnly = false) => Api.GetText(new(address, Shape));

    [SkipLocalsInit]
    public override void Write(byte* address, string value)
    {
        using var text = new Utf8(value, stackalloc byte[Utf8.Room]);
        Api.SetText(new(address, Shape), text.Text);
    }

    [SkipLocalsInit]
    public override byte* Find(Ref keyed, string key)
    {
        using var text = new Utf8(key, stackalloc byte[Utf8.Room]);
        return Api.FindText(keyed, text.Text);
    }
}

/// <summary>The codec of a string view. Nothing would own its text, so C# can only pass one as an argument.</summary>
internal sealed unsafe class TextViewCodec(nint shape) : Codec<string>(shape)
{
    public override string Copy(byte* address, bool readOnly = false) => Api.GetText(new(address, Shape));

    public override void Write(byte* address, string value) =>
        throw new NotSupportedException("Nothing would own the text of this view.");

    public override Temporary Make(string value)
    {
        var view = Box.CopyOf(Shape, null);
        Encoding encoding = Info.UnitSize switch { 2 => Encoding.Unicode, 4 => Encoding.UTF32, _ => Encoding.UTF8 };
        byte[] text = GC.AllocateArray<byte>(encoding.GetByteCount(value) + Info.UnitSize, pinned: true);
        int size = encoding.GetBytes(value, text);
        Api.SetText(view.Value, new((byte*)Unsafe.AsPointer(ref text[0]), (nuint)size));
        return new(view.Value.Data, Shape, (view, text));
    }
}

internal sealed unsafe class ObjectCodec<T>(nint shape) : Codec<T>(shape) where T : NativeObject, INativeClass<T>
{
    public override bool IsView => true;

    public override bool MayPoint => T.Class.MayPoint;

    public override T Read(Place place, bool readOnly) => (T)T.Class.Wrap(place, readOnly);

    public override void Write(byte* address, T value) => T.Class.Assign(address, value, false);

    public override Temporary Make(T value)
    {
        using Temporary source = Lend(value, false);
        return new(Api.Create(Shape, source.Address), Shape, null);
    }

    public override Temporary Lend(T value, bool toChange) => new(T.Class.Reference(value, toChange), Shape, value);

    public override bool IsSet(T value) => value is { IsAlive: true };

    public override void Keep(T value, in Site site) => site.Inherit(value);

    public override void Inherit(T result, NativeObject source) => new Site(result, null).Inherit(source);
}

/// <summary>
/// The codec of an atomic, a multimap, a multiset or a span, which is copied whole to and from another C++ value.
/// </summary>
internal sealed unsafe class ConvertedCodec<T> : Codec<T>
{
    private readonly Codec<T> inner;

    public ConvertedCodec(nint shape, Func<nint, Codec<T>> inner) : base(shape) => this.inner = inner(Info.Element);

    public override bool MayPoint => inner.MayPoint;

    public override T Copy(byte* address, bool readOnly = false)
    {
        if (inner.IsPlain)
        {
            ulong number = 0;
            Api.Assign(new((byte*)&number, inner.Shape), new(address, Shape), false);
            return inner.Copy((byte*)&number);
        }
        var copy = Box.CopyOf(inner.Shape, null);
        Api.Assign(copy.Value, new(address, Shape), false);
        // The copy is read-only, because a change to it would be lost.
        return inner.Read(copy, true);
    }

    public override void Write(byte* address, T value)
    {
        using Temporary given = inner.LendInPlace(ref value);
        Api.Assign(new(address, Shape), new(given.Address, inner.Shape), false);
    }

    public override bool IsSet(T value) => inner.IsSet(value);

    public override void Keep(T value, in Site site) => inner.Keep(value, site);
}

internal sealed unsafe class PairCodec<TFirst, TSecond> : Codec<(TFirst, TSecond)>
{
    private readonly Codec<TFirst> first;
    private readonly Codec<TSecond> second;

    public PairCodec(nint shape, Func<nint, Codec<TFirst>> first, Func<nint, Codec<TSecond>> second) : base(shape) =>
        (this.first, this.second) = (first(Info.Key), second(Info.Element));

    public override bool IsView => first.IsView || second.IsView;

    public override bool MayPoint => first.MayPoint || second.MayPoint;

    public override (TFirst, TSecond) Read(Place place, bool readOnly) =>
        (first.Read(new Element(place, Shape, 0), readOnly), second.Read(new Element(place, Shape, 1), readOnly));

    public override (TFirst, TSecond) Copy(byte* address, bool readOnly = false) =>
        (first.Copy(Api.At(new(address, Shape), 0), readOnly), second.Copy(Api.At(new(address, Shape), 1), readOnly));

    public override void Write(byte* address, (TFirst, TSecond) value)
    {
        // Both are copied first, since either may be a view of the other half.
        using Temporary left = first.Make(value.Item1), right = second.Make(value.Item2);
        Api.SetAt(new(address, Shape), 0, left);
        Api.SetAt(new(address, Shape), 1, right);
    }

    public override bool IsSet((TFirst, TSecond) value) => first.IsSet(value.Item1) && second.IsSet(value.Item2);

    public override void Keep((TFirst, TSecond) value, in Site site)
    {
        first.Keep(value.Item1, site);
        second.Keep(value.Item2, site);
    }
}
