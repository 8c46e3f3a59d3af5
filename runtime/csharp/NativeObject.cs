namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>Selects the constructor that creates no C++ object.</summary>
internal readonly struct Unattached;

/// <summary>The base class of every wrapper of a C++ object.</summary>
/// <remarks>
/// <para><c>new T()</c> compiles for every class that is not abstract, but throws <c>NotSupportedException</c> if C++
/// has no public default constructor or destructor.</para>
/// <para>The wrapper of a member sees later assignments to that member, like a C++ reference. To swap two members, take
/// a <c>Native.Copy</c> of one first.</para>
/// <para>A C++ member named <c>Dispose</c> or <c>IsAlive</c> hides the wrapper's own. You can still use <c>using</c>, a
/// cast to <c>IDisposable</c>, and <c>Native.IsAlive</c>. A C++ <c>ToString()</c> overrides that of C#.</para>
/// <para>A wrapper is as thread-safe as its C++ object. <c>Dispose</c> must not race with another use.</para>
/// </remarks>
public abstract unsafe class NativeObject : Place, IDisposable
{
    // These cache the address of the object's root, which is the topmost base that C# inherits from. They are set only
    // while the object cannot move, and the second only if it may be changed.
    private byte* root;
    private byte* writableRoot;

    private Place? place;
    private NativeClass type = null!;
    private bool readOnly;
    private int hash;

    internal NativeObject(Unattached _)
    {
    }

    /// <summary>
    /// False once the wrapper is disposed or the C++ object is gone. Any other use then throws
    /// <c>ObjectDisposedException</c>.
    /// </summary>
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

    /// <summary>Whether C# owns the object, which therefore cannot move.</summary>
    internal bool MirrorcIsFixed => root != null;

    internal Place? MirrorcPlace => place;

    internal NativeClass MirrorcClass => type;

    internal bool MirrorcReadOnly => readOnly;

    /// <summary>Whether the object's class is a C# class that derives from a scriptable one.</summary>
    internal bool MirrorcScripted { get; private set; }

    internal sealed override Place MirrorcOrigin => place?.MirrorcOrigin ?? this;

    internal sealed override bool MirrorcIsElement => place?.MirrorcIsElement ?? false;

    internal sealed override bool MirrorcIsInComponent => place?.MirrorcIsInComponent ?? false;

    /// <summary>
    /// Returns true if both wrap the same C++ object. A class that binds C++'s <c>operator==</c> uses that instead.
    /// </summary>
    public static bool operator ==(NativeObject? left, NativeObject? right) => left is null ? right is null : left.Equals(right);

    /// <summary>Returns true if they wrap different C++ objects.</summary>
    public static bool operator !=(NativeObject? left, NativeObject? right) => !(left == right);

    /// <summary>
    /// Releases whatever the wrapper owns. Any later use of this wrapper, or of one for a part of the object, throws.
    /// </summary>
    /// <remarks>
    /// <para>The effect depends on where the wrapper came from:</para>
    /// <list type="bullet">
    /// <item>For <c>new</c>, <c>Native.Copy</c>, a result by value or a returned <c>unique_ptr</c>, it destroys the
    /// object. The destructor waits while C++ keeps a pointer to the object, or while a call from C# is using it, so a
    /// callback may dispose of its caller. The engine must itself protect the objects of a call that it started.</item>
    /// <item>For a member, an element, a raw pointer, a reference or <c>Native.Borrow</c>, it only invalidates the
    /// wrapper.</item>
    /// <item>For a <c>shared_ptr</c>, a <c>weak_ptr</c> or a declared handle, it drops the wrapper's copy of
    /// that.</item>
    /// <item>For <c>Native.FromHandle</c>, it disposes of your handle, if that is disposable.</item>
    /// </list>
    /// </remarks>
    public virtual void Dispose()
    {
        Place? held = place;
        // The place decides whether to detach, since C++ may share ownership of a script object.
        if (held is Owned owned)
        {
            owned.MirrorcRelease();
            return;
        }
        // All users of a component share one wrapper, which owns nothing.
        if (held is ComponentPlace)
        {
            return;
        }
        MirrorcDetach();
        held?.MirrorcRelease();
    }

    /// <summary>
    /// Returns true if both wrap the same C++ object, even through a second base if that is polymorphic. It never calls
    /// C++'s <c>operator==</c>.
    /// </summary>
    public override bool Equals(object? obj) =>
        ReferenceEquals(this, obj) || (obj is NativeObject other && IsAlive && other.IsAlive && other.Identity() == Identity());

    /// <summary>Returns a hash of the address that the object had at the first call.</summary>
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

    /// <summary>Returns the wrapper of a base that C# does not inherit from, and caches it in <c>kept</c>.</summary>
    internal NativeObject MirrorcBase(ref NativeObject? kept, NativeClass type, nint rootOffset, delegate* unmanaged[Cdecl]<void*, void*> upcast)
    {
        MirrorcNotePassedToCpp();
        return kept?.place is not null ? kept : kept = type.At(new BasePart(this, rootOffset, upcast), readOnly);
    }

    /// <summary>Records that C++ may have stored a pointer to this script object.</summary>
    internal void MirrorcNotePassedToCpp()
    {
        if (MirrorcScripted && place is Owned owned)
        {
            owned.WasPassedToCpp = true;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void MirrorcDetach()
    {
        root = writableRoot = null;
        place = null;
    }

    /// <summary>Returns the root of the whole object, which is the same through any of its polymorphic bases.</summary>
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
        // A game asks for components more often than for anything else, and this saves them a virtual call.
        byte* address = place is ComponentPlace component ? component.MirrorcLocate() : place is { } other ? other.MirrorcLocate() : null;
        address = address != null ? address + type.RootOffset : throw Errors.Gone(this);
        return toChange && readOnly ? throw Errors.ReadOnly(this) : address;
    }
}
