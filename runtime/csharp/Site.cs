namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// A parameter or a property of one receiver, through which C++ was given raw pointers. The runtime keeps their targets
/// alive for as long as the receiver may point to them. <c>mirrorc/script/keep.h</c> defines the terms.
/// </summary>
internal readonly unsafe struct Site
{
    /// <summary>Identifies these bindings to the runtime. It is null until a module has loaded.</summary>
    public static Owner* Owner;

    private readonly Place? receiver;
    private readonly Keeper keeper;
    private readonly void* id;
    private readonly bool mayReplace;

    /// <summary>Creates a site. <c>shape</c> is the receiver's shape, which a wrapper need not pass.</summary>
    public Site(Place? receiver, void* id, nint shape = 0)
    {
        this.receiver = receiver;
        this.id = id;
        Anchor anchor = receiver?.MirrorcAnchor(shape) ?? default;
        keeper = anchor.Keeper;

        // Two members of one keeper would have the same site, and one would replace the other's pointer.
        mayReplace = receiver is null || (keeper.Object.Data != null && anchor.Place == (receiver as NativeObject)?.MirrorcPlace);
    }

    /// <summary>Creates a site of a wrapper. An object that C# owns is its own keeper, so that needs no search.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Site(NativeObject? receiver, void* id)
    {
        if (receiver is not { MirrorcIsFixed: true })
        {
            this = new((Place?)receiver, id);
            return;
        }
        this.receiver = receiver;
        this.id = id;
        keeper.Object = new(receiver.MirrorcRoot - receiver.MirrorcClass.RootOffset, receiver.MirrorcClass.Shape);
        mayReplace = true;
    }

    /// <summary>Whether an object that C# has dropped has lost its last keeper.</summary>
    public static bool HasReleased => Owner != null && Owner->Released != 0;

    /// <summary>Throws if the target is in a component. Call it before C++ is given a pointer that it may keep.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void RequireLasting(NativeObject? target)
    {
        if (target is { MirrorcIsFixed: false, MirrorcIsInComponent: true })
        {
            throw Errors.NotLasting(target);
        }
    }

    /// <summary>Records that the receiver was given a pointer to <c>target</c>, as a <c>type</c>.</summary>
    public void Keep(NativeClass type, NativeObject? target, bool replaces = false)
    {
        var kept = new Kept { Replaces = replaces && mayReplace };
        if (target is { MirrorcIsFixed: true })
        {
            kept.Key = Unsafe.As<Owned>(target.MirrorcPlace)!.MirrorcKey();
            kept.Target = new(target.MirrorcRoot - type.RootOffset, type.Shape);
        }
        else if (target is { IsAlive: true })
        {
            kept.Key = target.MirrorcOrigin.MirrorcKey();
            kept.Target = new(target.MirrorcRoot - type.RootOffset, type.Shape);
            kept.IsElement = target.MirrorcIsElement;
        }
        Api.Keep(Owner, keeper, id, kept);
        GC.KeepAlive(target);
        GC.KeepAlive(receiver);
    }

    /// <summary>Records that the receiver was given a copy of a value, and so of the raw pointers in it.</summary>
    public void Inherit(Place? source, nint shape = 0)
    {
        if (source is not null)
        {
            Api.CopyKeeps(source.MirrorcAnchor(shape).Keeper.Object, keeper);
        }
        GC.KeepAlive(source);
        GC.KeepAlive(receiver);
    }

    /// <summary>
    /// Releases the objects to which the receiver no longer points. With <c>replaces</c>, it also releases all that it
    /// was given at this site.
    /// </summary>
    public void Review(bool replaces = false)
    {
        Api.Review(keeper.Object, replaces && mayReplace ? id : null);
        GC.KeepAlive(receiver);
    }
}

/// <summary>
/// The outermost value that contains a given one by value, as a member or an element. That may be the given value
/// itself.
/// </summary>
internal readonly unsafe struct Anchor(Place place, nint shape)
{
    public readonly Place? Place = place;

    public Ref Value => new(Place is null ? null : Place.MirrorcLocate(), shape);

    /// <summary>
    /// The anchor as a keeper. The runtime identifies a keeper by its address, so the target of a handle cannot be one.
    /// </summary>
    public Keeper Keeper => Place is { MirrorcMayMove: false }
        ? new() { Object = Value, Root = Place is Pointee ? Place.MirrorcOrigin.MirrorcKey() : null, MayVanish = Place is not Origin }
        : default;
}
