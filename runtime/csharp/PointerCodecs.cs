namespace Mirrorc;

using System;

/// <summary>The codec of a raw pointer, a smart pointer or a handle to an object.</summary>
internal sealed unsafe class PointerCodec<T>(nint shape) : Codec<T?>(shape) where T : NativeObject, INativeClass<T>
{
    /// <summary>Only a unique pointer is a view. Any other is copied, so that the wrapper has its own count or handle.</summary>
    public override bool IsView => Info.IsUnique;

    public override bool MayPoint => Info.IsBorrowed;

    public override T? Read(Place place, bool readOnly) => IsView ? Follow(place, readOnly) : base.Read(place, readOnly);

    public override T? Copy(byte* address, bool readOnly = false)
    {
        if (Info.IsRawPointer)
        {
            return (T?)T.Class.Borrow(*(void**)address, Info.PointsToConst, null);
        }
        var copy = Box.CopyOf(Shape, address);
        T? wrapper = Follow(copy, false);
        if (wrapper?.MirrorcOrigin != copy)
        {
            copy.MirrorcRelease();
        }
        return wrapper;
    }

    public override void Write(byte* address, T? value)
    {
        RequireReplaceable(address, value);
        var pointer = new Ref(address, Shape);
        if (value is null)
        {
            Api.Clear(pointer);
        }
        else
        {
            var target = new Ref(T.Class.Reference(value, !Info.PointsToConst), T.Class.Shape);
            if (!Info.IsRawPointer && HolderOf(value) is { } source)
            {
                Api.Assign(pointer, source, Info.IsUnique);
                if (Info.IsUnique)
                {
                    GiveUp(value.MirrorcPlace);
                }
            }
            else if (Info.IsUnique)
            {
                throw new NotSupportedException($"A unique pointer cannot take this {typeof(T)}: C# did not make it with new, and no other holds it.");
            }
            else
            {
                Site.RequireLasting(value);
                Api.PointTo(pointer, target);
            }
        }
        GC.KeepAlive(value);
    }

    /// <summary>Refuses the first half of a swap, which would destroy the object that the second half needs.</summary>
    public override void RequireReplaceable(byte* address, T? value)
    {
        if (Info.IsUnique && address != null && value?.MirrorcPlace is Pointee { Outer: not Box } source
            && Api.Target(new(address, Shape)) != null && !source.IsOwnedBy(address))
        {
            throw new InvalidOperationException($"This {typeof(T)} cannot be moved out of the property or the element that owns it, over another object. Set the destination to null first if that object is to be destroyed.");
        }
    }

    /// <summary>
    /// A unique pointer starts empty, or it would take the object that the variable has from a loop's previous
    /// iteration.
    /// </summary>
    public override bool IsSet(T? value) => value is null || (value.IsAlive && !Info.IsUnique);

    public override void Keep(T? value, in Site site)
    {
        if (MayPoint && value is not null)
        {
            site.Keep(T.Class, value);
        }
    }

    public override void Inherit(T? result, NativeObject source)
    {
        if (result is not null && (Info.IsUnique || Info.IsShared))
        {
            new Site(result, null).Inherit(source);
        }
    }

    /// <summary>
    /// Passes a pointer by <c>const&amp;</c>. A <c>const unique_ptr&amp;</c> must not take the object from its owner.
    /// </summary>
    public Temporary Show(T? value) =>
        value is not null && HolderOf(value) is { } held && Api.Describe(held.Shape).CppId == Info.CppId ? new(held.Data, Shape, value)
        : value is not null && Info.IsUnique ? throw new NotSupportedException("The object is not held by a pointer of this type.")
        : Make(value);

    private static void GiveUp(Place? place)
    {
        if (place is Owned owned)
        {
            owned.Surrender();
        }
        else if (place is Pointee { Outer: Box emptied })
        {
            Handover.Add(emptied.MirrorcKey());
        }
    }

    private Ref? HolderOf(T value) => value.MirrorcPlace switch
    {
        Target target and not Contents => target.Holder,
        Owned owned => owned.Holder(Shape, Info.IsUnique || Info.IsShared),
        _ => null,
    };

    private T? Follow(Place pointer, bool readOnly)
    {
        var holder = new Ref(pointer.MirrorcRequire(), Shape);
        byte* address = Api.Target(holder, T.Class.Shape);
        NativeClass real = T.Class.Real(ref address);
        if (address == null)
        {
            return null;
        }
        if (Scripts.Find(address, T.Class) is { } script)
        {
            return (T)script;
        }
        byte* target = Api.Target(holder);
        Place place = Info.IsUnique ? new Pointee(pointer, Shape, target, (nint)(address - target), real.Shape) : new CountedTarget((Box)pointer, Shape, real.Shape, Info.IsHandle);
        return (T)real.At(place, readOnly || Info.PointsToConst);
    }
}

/// <summary>The codec of a pointer or a handle to a class that has no bindings, which is a bare address in C#.</summary>
internal sealed unsafe class AddressCodec(nint shape) : Codec<nint>(shape)
{
    public override nint Copy(byte* address, bool readOnly = false) => (nint)Api.Target(new(address, Shape));

    public override void Write(byte* address, nint value)
    {
        if (value == 0)
        {
            Api.Clear(new(address, Shape));
        }
        else
        {
            Api.PointTo(new(address, Shape), new((byte*)value, Info.Element));
        }
    }
}

/// <summary>The codec of an optional, or of a pointer to something other than an object.</summary>
internal abstract unsafe class MaybeCodec<TMaybe, T> : Codec<TMaybe?>
{
    private readonly Codec<T> element;

    protected MaybeCodec(nint shape, Func<nint, Codec<T>> element) : base(shape) => this.element = element(Info.Element);

    public override bool IsView => element.IsView;

    public override bool IsNullable => true;

    public override bool MayPoint => element.MayPoint;

    public override TMaybe? Read(Place place, bool readOnly)
    {
        var contents = new Contents(place, Shape);
        return Api.Target(contents.Holder) == null ? default : Some(element.Read(contents, readOnly || Info.PointsToConst));
    }

    public override TMaybe? Copy(byte* address, bool readOnly = false)
    {
        byte* contents = Api.Target(new(address, Shape));
        return contents == null ? default : IsView ? base.Copy(address, readOnly) : Some(element.Copy(contents));
    }

    public override void Write(byte* address, TMaybe? value)
    {
        if (value is null)
        {
            Api.Clear(new(address, Shape));
            return;
        }
        using Temporary contents = element.Lend(Unwrap(value), false);
        Api.Fill(new(address, Shape), contents);
    }

    public override bool IsSet(TMaybe? value) => value is null || element.IsSet(Unwrap(value));

    public override void Keep(TMaybe? value, in Site site)
    {
        if (value is not null)
        {
            element.Keep(Unwrap(value), site);
        }
    }

    public override void Inherit(TMaybe? result, NativeObject source)
    {
        if (result is not null)
        {
            element.Inherit(Unwrap(result), source);
        }
    }

    protected abstract TMaybe Some(T value);

    protected abstract T Unwrap(TMaybe value);
}

internal sealed class MaybeValueCodec<T>(nint shape, Func<nint, Codec<T>> element) : MaybeCodec<T?, T>(shape, element) where T : struct
{
    protected override T? Some(T value) => value;

    protected override T Unwrap(T? value) => value.GetValueOrDefault();
}

internal sealed class MaybeReferenceCodec<T>(nint shape, Func<nint, Codec<T>> element) : MaybeCodec<T, T>(shape, element) where T : class
{
    protected override T Some(T value) => value;

    protected override T Unwrap(T value) => value;
}
