namespace Mirrorc;

using System;

/// <summary>A raw pointer, a smart pointer or a handle to an object.</summary>
internal sealed unsafe class PointerCodec<T>(nint shape) : Codec<T?>(shape) where T : NativeObject, INativeClass<T>
{
    /// <summary>Any other is copied, so that the wrapper holds a count or a handle of its own.</summary>
    public override bool IsView => Info.IsUnique;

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

    public override void Write(byte* address, T? value, Place? holder)
    {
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
                (Info.IsUnique ? value.MirrorcPlace as Owned : null)?.Surrender();
            }
            else if (Info.IsUnique)
            {
                throw new NotSupportedException($"A unique pointer cannot take this {typeof(T)}: C# did not make it with new, and no other holds it.");
            }
            else
            {
                Api.PointTo(pointer, target);
            }
        }
        if (Info.IsRawPointer && holder?.MirrorcOrigin is Origin origin)
        {
            // An element has no address of its own for long, so its target is the key.
            bool isMember = holder.MirrorcLocate() == address;
            origin.Retain(isMember || value is null ? address : value.MirrorcRoot, value);
        }
        GC.KeepAlive(value);
    }

    /// <summary>A <c>const unique_ptr&amp;</c> must not take the object from its owner.</summary>
    public Temporary Show(T? value) =>
        value is not null && HolderOf(value) is { } held && Api.Describe(held.Shape).CppId == Info.CppId ? new(held.Data, Shape, value)
        : value is not null && Info.IsUnique ? throw new NotSupportedException("The object is not held by a pointer of this type.")
        : Make(value);

    private Ref? HolderOf(T value) => value.MirrorcPlace switch
    {
        Target target when target.IsPointer => target.Holder,
        Owned owned => owned.Holder(Shape, Info.IsUnique || Info.IsShared)?.Value,
        _ => null,
    };

    private T? Follow(Place pointer, bool readOnly)
    {
        byte* address = Api.Target(new(pointer.MirrorcRequire(), Shape), T.Class.Shape);
        NativeClass real = T.Class.Real(ref address);
        return address == null ? null
            : (T)(Scripts.Find(address, T.Class) ?? real.At(new Target(pointer, Shape, real.Shape), readOnly || Info.PointsToConst));
    }
}

/// <summary>A pointer or a handle to a class that C# does not see, as a bare address.</summary>
internal sealed unsafe class AddressCodec(nint shape) : Codec<nint>(shape)
{
    public override nint Copy(byte* address, bool readOnly = false) => (nint)Api.Target(new(address, Shape));

    public override void Write(byte* address, nint value, Place? holder)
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

/// <summary>An optional, or a pointer to something other than an object.</summary>
internal abstract unsafe class MaybeCodec<TMaybe, T> : Codec<TMaybe?>
{
    private readonly Codec<T> element;

    protected MaybeCodec(nint shape, Func<nint, Codec<T>> element) : base(shape) => this.element = element(Info.Element);

    public override bool IsView => element.IsView;

    public override TMaybe? Read(Place place, bool readOnly)
    {
        var contents = new Target(place, Shape, 0);
        return Api.Target(contents.Holder) == null ? default : Some(element.Read(contents, readOnly || Info.PointsToConst));
    }

    public override TMaybe? Copy(byte* address, bool readOnly = false)
    {
        byte* contents = Api.Target(new(address, Shape));
        return contents == null ? default : IsView ? base.Copy(address, readOnly) : Some(element.Copy(contents));
    }

    public override void Write(byte* address, TMaybe? value, Place? holder)
    {
        if (value is null)
        {
            Api.Clear(new(address, Shape));
            return;
        }
        using Temporary contents = element.Lend(Contents(value), false, holder);
        Api.Fill(new(address, Shape), contents);
    }

    protected abstract TMaybe Some(T value);

    protected abstract T Contents(TMaybe value);
}

internal sealed class MaybeValueCodec<T>(nint shape, Func<nint, Codec<T>> element) : MaybeCodec<T?, T>(shape, element) where T : struct
{
    protected override T? Some(T value) => value;

    protected override T Contents(T? value) => value.GetValueOrDefault();
}

internal sealed class MaybeReferenceCodec<T>(nint shape, Func<nint, Codec<T>> element) : MaybeCodec<T, T>(shape, element) where T : class
{
    protected override T Some(T value) => value;

    protected override T Contents(T value) => value;
}
