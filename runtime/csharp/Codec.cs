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
            Destroy(new(Address, shape));
        }
        (lender as Loan)?.End();
        GC.KeepAlive(lender);
    }

    // A native call in a `finally` would slow the method around it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Destroy(Ref value) => Api.Check(Api.Destroy(value));
}

/// <summary>A codec among others of different types, as in a tuple. Its values are boxed.</summary>
internal unsafe interface ICodec
{
    Type Type { get; }

    bool IsView { get; }

    bool MayPoint { get; }

    bool IsNullable { get; }

    object? ReadBoxed(Place place, bool readOnly);

    object? CopyBoxed(byte* address, bool readOnly);

    Temporary MakeBoxed(object? value);

    bool IsSetBoxed(object? value);

    void KeepBoxed(object? value, in Site site);
}

/// <summary>Converts between a <typeparamref name="T"/> and the C++ values of one shape.</summary>
internal abstract unsafe class Codec<T>(nint shape) : ICodec
{
    public readonly nint Shape = shape;
    public readonly Info Info = Api.Describe(shape);

    /// <summary>What it reads refers to the C++ value, and is no copy.</summary>
    public virtual bool IsView => false;

    /// <summary>The bytes of a <typeparamref name="T"/> are those of the C++ value.</summary>
    public virtual bool IsPlain => false;

    /// <summary>The C++ value can hold raw pointers to objects.</summary>
    public virtual bool MayPoint => false;

    public virtual T Read(Place place, bool readOnly)
    {
        T value = Copy(place.MirrorcRequire(), readOnly);
        GC.KeepAlive(place);
        return value;
    }

    /// <summary>A value that does not depend on the one at <c>address</c>.</summary>
    public virtual T Copy(byte* address, bool readOnly = false) => Read(Box.CopyOf(Shape, address), readOnly);

    public abstract void Write(byte* address, T value);

    /// <summary>Throws if <c>value</c> must not take the place of what is at <c>address</c>, which may be null.</summary>
    public virtual void RequireReplaceable(byte* address, T value)
    {
    }

    /// <summary>A new C++ value.</summary>
    public virtual Temporary Make(T value)
    {
        Temporary made = Default();
        try
        {
            Initialise(made.Address, value);
            return made;
        }
        catch
        {
            made.Dispose();
            throw;
        }
    }

    /// <summary>The C++ value that <c>value</c> is a view of, or else a new one.</summary>
    public virtual Temporary Lend(T value, bool toChange) => Make(value);

    /// <summary>Lends a number where it lies, so <c>local</c> must be a local variable or a parameter.</summary>
    public Temporary Offer(ref T local) =>
        Info.IsNumber && IsPlain ? new((byte*)Unsafe.AsPointer(ref local), Shape, this) : Lend(local, false);

    /// <summary>Whether the variable of an <c>out</c> argument has a value to pass on.</summary>
    public virtual bool IsSet(T value) => value is not null;

    /// <summary>The first value of an <c>out</c> argument.</summary>
    public Temporary Start(T value) => IsSet(value) ? Make(value) : Default();

    /// <summary>Tells the runtime of the raw pointers that C++ was given with <c>value</c>.</summary>
    public virtual void Keep(T value, in Site site)
    {
    }

    /// <summary>A function of <c>source</c> returned <c>result</c>, which may have the same raw pointers.</summary>
    public virtual void Inherit(T result, NativeObject source)
    {
    }

    /// <summary>The value under a key in a map, or the element in a set, or null.</summary>
    public virtual byte* Find(Ref keyed, T key)
    {
        using Temporary wanted = Offer(ref key);
        return Api.Find(keyed, wanted.Address);
    }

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
        IsView ? Read(Lending.Find(new((byte*)address, Shape), lender), readOnly) : Copy((byte*)address, readOnly);

    /// <summary>An argument of a call from C++.</summary>
    public T Argument(byte* address, Scope? scope, bool readOnly) =>
        IsView ? Read(Scope.Settled(scope!.At(address), Shape), readOnly) : Copy(address, readOnly);

    /// <summary>Gives a value to the C++ that called. <c>keeper</c> is the object whose override it called.</summary>
    public void Return(byte* address, T value, NativeObject? keeper)
    {
        Write(address, value);
        if (MayPoint)
        {
            Keep(value, new(keeper, null));
        }
    }

    public T Get(NativeObject owner, nint offset, bool readOnly)
    {
        Reaper.Poll();
        byte* address = owner.MirrorcRoot + offset;
        T value = IsView ? Read(new Member(owner, offset), readOnly || owner.MirrorcReadOnly) : Copy(address);
        GC.KeepAlive(owner);
        return value;
    }

    public void Set(NativeObject owner, nint offset, T value)
    {
        Write(owner.MirrorcWritable + offset, value);
        if (MayPoint)
        {
            var site = new Site(owner, (byte*)owner.MirrorcClass.Shape + offset);
            Keep(value, site);
            // Keeping an object has made the runtime look already.
            if (value is not NativeObject)
            {
                site.Review();
            }
        }
        GC.KeepAlive(owner);
    }

    Type ICodec.Type => typeof(T);

    public virtual bool IsNullable => Info.IsPointer;

    object? ICodec.ReadBoxed(Place place, bool readOnly) => Read(place, readOnly);

    object? ICodec.CopyBoxed(byte* address, bool readOnly) => Copy(address, readOnly);

    Temporary ICodec.MakeBoxed(object? value) => Make((T)value!);

    bool ICodec.IsSetBoxed(object? value) => IsSet((T)value!);

    void ICodec.KeepBoxed(object? value, in Site site) => Keep((T)value!, site);

    /// <summary>Writes to a default value that nothing else refers to.</summary>
    protected virtual void Initialise(byte* address, T value) => Write(address, value);
}
