namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>Selects the constructor that makes no C++ object.</summary>
internal readonly struct Unattached;

/// <summary>The wrapper of a C++ object. Two are equal if they are of the same object.</summary>
public abstract unsafe class NativeObject : Place, IDisposable
{
    // Addresses are of the object's root: the first of the bases that C# inherits from.
    // These two are set only while it cannot move, and the second only if it may be changed.
    private byte* root;
    private byte* writableRoot;

    private Place? place;
    private NativeClass type = null!;
    private bool readOnly;
    private int hash;

    internal NativeObject(Unattached _)
    {
    }

    /// <summary>False once it is disposed, or the C++ object is gone.</summary>
    public bool IsAlive => MirrorcLocate() != null;

    internal byte* MirrorcRoot
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => root != null ? root : Find(false);
    }

    internal byte* MirrorcWritable
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => writableRoot != null ? writableRoot : Find(true);
    }

    /// <summary>It is C#'s own, and so cannot move.</summary>
    internal bool MirrorcIsFixed => root != null;

    internal Place? MirrorcPlace => place;

    internal NativeClass MirrorcClass => type;

    internal bool MirrorcReadOnly => readOnly;

    /// <summary>It is of a C# class that derives from a scriptable one.</summary>
    internal bool MirrorcScripted { get; private set; }

    internal sealed override Place MirrorcOrigin => place?.MirrorcOrigin ?? this;

    internal sealed override bool MirrorcIsElement => place?.MirrorcIsElement ?? false;

    internal sealed override bool MirrorcIsInComponent => place?.MirrorcIsInComponent ?? false;

    /// <summary>Whether both are of the same C++ object.</summary>
    public static bool operator ==(NativeObject? left, NativeObject? right) => left is null ? right is null : left.Equals(right);

    /// <summary>Whether they are of different C++ objects.</summary>
    public static bool operator !=(NativeObject? left, NativeObject? right) => !(left == right);

    /// <summary>
    /// Destroys the C++ object if this owns it, and gives up a counted reference if this holds one.
    /// Any later use of this wrapper, or of one for a part of it, throws. If C++ keeps a raw pointer
    /// to the object, its destructor waits until C++ has let go.
    /// </summary>
    public virtual void Dispose()
    {
        Place? held = place;
        // That one decides for itself, since C++ may share in a script object.
        if (held is Owned owned)
        {
            owned.MirrorcRelease();
            return;
        }
        // All who ask for a component share one wrapper, which holds nothing.
        if (held is ComponentPlace)
        {
            return;
        }
        MirrorcDetach();
        held?.MirrorcRelease();
    }

    /// <inheritdoc/>
    public override bool Equals(object? obj) =>
        ReferenceEquals(this, obj) || (obj is NativeObject other && IsAlive && other.IsAlive && other.Identity() == Identity());

    /// <summary>Of the address that it had when first asked.</summary>
    public override int GetHashCode() => hash != 0 ? hash : hash = (IsAlive ? Identity().Address : 0).GetHashCode() | 1;

    internal sealed override byte* MirrorcLocate()
    {
        byte* address = place is { } held ? held.MirrorcLocate() : null;
        return address == null ? null : address + type.RootOffset;
    }

    internal sealed override Anchor MirrorcAnchor(nint shape) => place?.MirrorcAnchor(type.Shape) ?? default;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T MirrorcRead<T>(nint offset) where T : unmanaged
    {
        T value = Unsafe.ReadUnaligned<T>(MirrorcRoot + offset);
        GC.KeepAlive(this);
        return value;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void MirrorcWrite<T>(nint offset, T value) where T : unmanaged
    {
        Unsafe.WriteUnaligned(MirrorcWritable + offset, value);
        GC.KeepAlive(this);
    }

    internal void MirrorcAttach(NativeClass type, Place place, bool readOnly) =>
        (this.type, this.place, this.readOnly) = (type, place, readOnly);

    internal void MirrorcOwn(NativeClass type, void* made, bool scripted = false, bool readOnly = false)
    {
        MirrorcAttach(type, new Owned(this, type, (byte*)made, scripted), readOnly);
        root = (byte*)made + type.RootOffset;
        writableRoot = readOnly ? null : root;
        MirrorcScripted = scripted;
    }

    internal Member MirrorcMember(nint offset) => root != null || IsAlive ? new(this, offset) : throw Errors.Gone(this);

    /// <summary>The wrapper of a base that C# does not inherit from.</summary>
    internal NativeObject MirrorcBase(ref NativeObject? kept, NativeClass type, nint rootOffset, delegate* unmanaged[Cdecl]<void*, void*> upcast)
    {
        MirrorcLend();
        return kept?.place is not null ? kept : kept = type.At(new BasePart(this, rootOffset, upcast), readOnly);
    }

    /// <summary>Notes that C++ may keep a pointer to a script object.</summary>
    internal void MirrorcLend()
    {
        if (MirrorcScripted && place is Owned owned)
        {
            owned.WasLent = true;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void MirrorcDetach()
    {
        root = writableRoot = null;
        place = null;
    }

    /// <summary>The root of the whole object, which is the same through any of its polymorphic bases.</summary>
    private (nint Address, NativeClass Root) Identity()
    {
        var whole = new Ref(MirrorcRoot - type.RootOffset, type.Shape);
        return type.IsPolymorphic && NativeModule.ClassOf(Api.Real(&whole)) is { } real
            ? ((nint)whole.Data + real.RootOffset, real.Root)
            : ((nint)MirrorcRoot, type.Root);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private byte* Find(bool toChange)
    {
        // A game asks for components more often than for anything else, and this spares them a virtual call.
        byte* address = place is ComponentPlace component ? component.MirrorcLocate() : place is { } other ? other.MirrorcLocate() : null;
        address = address != null ? address + type.RootOffset : throw Errors.Gone(this);
        return toChange && readOnly ? throw Errors.ReadOnly(this) : address;
    }
}
