namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// A C++ value that is valid for one call. Either it was created for the call, or it is borrowed from <c>source</c>.
/// </summary>
internal readonly unsafe ref struct Temporary(byte* address, nint shape, object? source)
{
    public readonly byte* Address = address;

    /// <summary>Whether the value was created for this call, so that C++ may move from it.</summary>
    public bool IsOwned => source is null;

    public void Dispose()
    {
        if (IsOwned)
        {
            Destroy(new(Address, shape));
        }
        (source as ReusableFunction)?.End();
        GC.KeepAlive(source);
    }

    // A native call in a `finally` would slow the method around it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Destroy(Ref value) => Api.Check(Api.Destroy(value));
}

/// <summary>
/// A codec whose values are boxed, so that codecs of different types can share an array, as those of a tuple do.
/// </summary>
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

    /// <summary>Whether reading returns a live view of the C++ value, and not a copy.</summary>
    public virtual bool IsView => false;

    /// <summary>Whether a <typeparamref name="T"/> has the same bytes as the C++ value.</summary>
    public virtual bool IsPlain => false;

    /// <summary>Whether the C++ value can contain raw pointers to objects.</summary>
    public virtual bool MayPoint => false;

    public virtual T Read(Place place, bool readOnly)
    {
        T value = Copy(place.MirrorcRequire(), readOnly);
        GC.KeepAlive(place);
        return value;
    }

    /// <summary>Returns an independent copy of the value at <c>address</c>.</summary>
    public virtual T Copy(byte* address, bool readOnly = false) => Read(Box.CopyOf(Shape, address), readOnly);

    public abstract void Write(byte* address, T value);

    /// <summary>Throws if <c>value</c> must not replace the value at <c>address</c>, which may be null.</summary>
    public virtual void RequireReplaceable(byte* address, T value)
    {
    }

    /// <summary>Creates a C++ value from a C# one.</summary>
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

    /// <summary>
    /// Returns the C++ value of which <c>value</c> is a view, without a copy. If it is no view, this creates one.
    /// </summary>
    public virtual Temporary Lend(T value, bool toChange) => Make(value);

    /// <summary>
    /// Works like <see cref="Lend"/>, but passes a number by its address. So <c>local</c> must be a local variable or a
    /// parameter.
    /// </summary>
    public Temporary LendInPlace(ref T local) =>
        Info.IsNumber && IsPlain ? new((byte*)Unsafe.AsPointer(ref local), Shape, this) : Lend(local, false);

    /// <summary>Whether the variable of an <c>out</c> argument has a value to pass on.</summary>
    public virtual bool IsSet(T value) => value is not null;

    /// <summary>Creates the initial C++ value of an <c>out</c> argument.</summary>
    public Temporary Start(T value) => IsSet(value) ? Make(value) : Default();

    /// <summary>Tells the runtime of the raw pointers that C++ was given with <c>value</c>.</summary>
    public virtual void Keep(T value, in Site site)
    {
    }

    /// <summary>
    /// Makes <c>result</c> keep what <c>source</c> keeps, since a function of <c>source</c> returned it and may have
    /// copied raw pointers into it.
    /// </summary>
    public virtual void Inherit(T result, NativeObject source)
    {
    }

    /// <summary>Returns the address of a map's value or a set's element for this key, or null.</summary>
    public virtual byte* Find(Ref keyed, T key)
    {
        using Temporary wanted = LendInPlace(ref key);
        return Api.Find(keyed, wanted.Address);
    }

    /// <summary>Copies C++'s changes back to <c>value</c>, if <see cref="Lend"/> had to create a copy.</summary>
    public virtual void Update(T value, in Temporary passed)
    {
    }

    public Temporary Default() => new(Api.Create(Shape, null), Shape, null);

    /// <summary>Takes ownership of a box that C++ returned.</summary>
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

    /// <summary>Reads the value to which a function of <c>source</c> returned a reference.</summary>
    public T Borrow(void* address, bool readOnly, NativeObject? source) =>
        IsView ? Read(Borrowing.Find(new((byte*)address, Shape), source), readOnly) : Copy((byte*)address, readOnly);

    /// <summary>Reads an argument of a call from C++.</summary>
    public T Argument(byte* address, Scope? scope, bool readOnly) =>
        IsView ? Read(Scope.FollowingEntity(scope!.At(address), Shape), readOnly) : Copy(address, readOnly);

    /// <summary>Returns a value to a C++ caller. <c>keeper</c> is the object whose override C++ called.</summary>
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
            // For an object, Keep has already made the runtime search the owner.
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
