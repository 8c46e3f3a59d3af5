namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>A C++ value for as long as a call takes: one made for it, or one that is lent.</summary>
internal readonly unsafe ref struct Temporary(byte* address, nint shape, object? lender)
{
    public readonly byte* Address = address;

    /// <summary>It is this call's alone, so C++ may move from it.</summary>
    public bool IsOwned => lender is null;

    public void Dispose()
    {
        if (IsOwned)
        {
            Api.Check(Api.Destroy(new(Address, shape)));
        }
        GC.KeepAlive(lender);
    }
}

/// <summary>Converts between a <typeparamref name="T"/> and the C++ values of one shape.</summary>
internal abstract unsafe class Codec<T>(nint shape)
{
    public readonly nint Shape = shape;
    public readonly Info Info = Api.Describe(shape);

    /// <summary>What it reads refers to the C++ value, and is no copy.</summary>
    public virtual bool IsView => false;

    /// <summary>The bytes of a <typeparamref name="T"/> are those of the C++ value.</summary>
    public virtual bool IsPlain => false;

    public virtual T Read(Place place, bool readOnly)
    {
        T value = Copy(place.MirrorcRequire(), readOnly);
        GC.KeepAlive(place);
        return value;
    }

    /// <summary>A value that does not depend on the one at <c>address</c>.</summary>
    public virtual T Copy(byte* address, bool readOnly = false) => Read(Box.CopyOf(Shape, address), readOnly);

    /// <summary><c>holder</c> is the place that the value will end up in, if that is known.</summary>
    public abstract void Write(byte* address, T value, Place? holder);

    /// <summary>A new C++ value.</summary>
    public virtual Temporary Make(T value, Place? holder = null)
    {
        Temporary made = Default();
        try
        {
            Initialise(made.Address, value, holder);
            return made;
        }
        catch
        {
            made.Dispose();
            throw;
        }
    }

    /// <summary>The C++ value that <c>value</c> is a view of, or else a new one.</summary>
    public virtual Temporary Lend(T value, bool toChange, Place? holder = null) => Make(value, holder);

    /// <summary>Brings back what C++ changed in what <see cref="Lend"/> made.</summary>
    public virtual void Update(T value, in Temporary lent)
    {
    }

    public Temporary Default() => new(Api.Create(Shape, null), Shape, null);

    /// <summary>Takes over a box that C++ returned.</summary>
    public T Take(void* box, bool readOnly = false)
    {
        if (IsView)
        {
            return Read(new Box(Shape, (byte*)box), readOnly);
        }
        using var taken = new Temporary((byte*)box, Shape, null);
        return Copy(taken.Address, readOnly);
    }

    /// <summary>Moves a value out of an argument that C++ has filled.</summary>
    public T Take(in Temporary filled)
    {
        if (!IsView)
        {
            return Copy(filled.Address);
        }
        var box = Box.CopyOf(Shape, null);
        Api.Assign(box.Value, new(filled.Address, Shape), true);
        return Read(box, false);
    }

    /// <summary>What a function of <c>lender</c> returned a reference to.</summary>
    public T Borrow(void* address, bool readOnly, NativeObject? lender) =>
        IsView ? Read(NativeClass.Lent((byte*)address, lender), readOnly) : Copy((byte*)address, readOnly);

    /// <summary>An argument of a call from C++.</summary>
    public T Argument(byte* address, Scope? scope, bool readOnly) =>
        IsView ? Read(scope!.At(address), readOnly) : Copy(address, readOnly);

    public T Get(NativeObject owner, nint offset, bool readOnly)
    {
        byte* address = owner.MirrorcRoot + offset;
        T value = IsView ? Read(new Member(owner, offset), readOnly || owner.MirrorcReadOnly) : Copy(address);
        GC.KeepAlive(owner);
        return value;
    }

    public void Set(NativeObject owner, nint offset, T value)
    {
        Write(owner.MirrorcWritable + offset, value, new Member(owner, offset));
        GC.KeepAlive(owner);
    }

    /// <summary>Writes to a default value that nothing else refers to.</summary>
    protected virtual void Initialise(byte* address, T value, Place? holder) => Write(address, value, holder);
}

internal sealed unsafe class PlainCodec<T>(nint shape) : Codec<T>(shape) where T : unmanaged
{
    public override bool IsPlain => true;

    public override T Copy(byte* address, bool readOnly = false) => Unsafe.ReadUnaligned<T>(address);

    public override void Write(byte* address, T value, Place? holder) => Unsafe.WriteUnaligned(address, value);
}

internal sealed unsafe class TextCodec(nint shape) : Codec<string>(shape)
{
    public override string Copy(byte* address, bool readOnly = false) => Api.GetText(new(address, Shape));

    [SkipLocalsInit]
    public override void Write(byte* address, string value, Place? holder)
    {
        using var text = new Utf8(value, stackalloc byte[Utf8.Room]);
        Api.SetText(new(address, Shape), text.Text);
    }
}

/// <summary>A string that does not own its text, which is therefore only ever made as an argument.</summary>
internal sealed unsafe class TextViewCodec(nint shape) : Codec<string>(shape)
{
    public override string Copy(byte* address, bool readOnly = false) => Api.GetText(new(address, Shape));

    public override void Write(byte* address, string value, Place? holder) =>
        throw new NotSupportedException("Nothing would own the text of this view.");

    public override Temporary Make(string value, Place? holder = null)
    {
        var view = Box.CopyOf(Shape, null);
        byte[] text = GC.AllocateArray<byte>(System.Text.Encoding.UTF8.GetByteCount(value) + 1, pinned: true);
        int size = System.Text.Encoding.UTF8.GetBytes(value, text);
        Api.SetText(view.Value, new((byte*)Unsafe.AsPointer(ref text[0]), (nuint)size));
        return new(view.Value.Data, Shape, (view, text));
    }
}

internal sealed unsafe class ObjectCodec<T>(nint shape) : Codec<T>(shape) where T : NativeObject, INativeClass<T>
{
    public override bool IsView => true;

    public override T Read(Place place, bool readOnly) => (T)T.Class.Wrap(place, readOnly);

    public override void Write(byte* address, T value, Place? holder) => T.Class.Assign(address, value, false);

    public override Temporary Make(T value, Place? holder = null)
    {
        using Temporary source = Lend(value, false, holder);
        return new(Api.Create(Shape, source.Address), Shape, null);
    }

    public override Temporary Lend(T value, bool toChange, Place? holder = null)
    {
        Origin.Inherit(holder, value);
        return new(T.Class.Reference(value, toChange), Shape, value);
    }
}

internal sealed unsafe class PairCodec<TFirst, TSecond> : Codec<(TFirst, TSecond)>
{
    private readonly Codec<TFirst> first;
    private readonly Codec<TSecond> second;

    public PairCodec(nint shape, Func<nint, Codec<TFirst>> first, Func<nint, Codec<TSecond>> second) : base(shape) =>
        (this.first, this.second) = (first(Info.Key), second(Info.Element));

    public override bool IsView => first.IsView || second.IsView;

    public override (TFirst, TSecond) Read(Place place, bool readOnly) =>
        (first.Read(new Element(place, Shape, 0), readOnly), second.Read(new Element(place, Shape, 1), readOnly));

    public override (TFirst, TSecond) Copy(byte* address, bool readOnly = false) =>
        (first.Copy(Api.At(new(address, Shape), 0), readOnly), second.Copy(Api.At(new(address, Shape), 1), readOnly));

    public override void Write(byte* address, (TFirst, TSecond) value, Place? holder)
    {
        // Both are made first, since either may be a view of the other half.
        using Temporary left = first.Make(value.Item1, holder), right = second.Make(value.Item2, holder);
        Api.SetAt(new(address, Shape), 0, left);
        Api.SetAt(new(address, Shape), 1, right);
    }
}
