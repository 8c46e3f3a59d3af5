namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>A <c>REFLECT(Component)</c> type, or its <c>Ref</c>. Only generated code implements this.</summary>
/// <remarks>
/// <para>Each component has two C# types, such as <c>FHealth</c> and <c>FHealth.Ref</c>, and the methods of <see
/// cref="World"/> accept either. If the component has a member named <c>Ref</c>, the second is <c>Ref_</c>.</para>
/// <list type="bullet">
/// <item><c>FHealth</c> is the ordinary wrapper class. You can store it, and it looks the component up on each use. It
/// allocates for each entity, and for each member that is an object.</item>
/// <item><c>FHealth.Ref</c> is a <c>ref struct</c> with the same members. It looks the component up once, and again
/// after any call to C++. It allocates nothing for numbers and value structs at any depth, and goes through the class
/// for methods, strings and containers. You cannot store it, capture it, or use it after its loop iteration, but it
/// converts to the class.</item>
/// </list>
/// <para>If the component is a value struct, <c>Get&lt;FScore&gt;</c> returns a copy. To change it, write
/// <c>world.Get&lt;FScore.Ref&gt;(entity).Points += 1</c>, or use <c>Set</c>.</para>
/// </remarks>
public interface IComponent<TSelf> where TSelf : allows ref struct
{
    /// <summary>The component's C++ type.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract ComponentType MirrorcType { get; }

    /// <summary>Returns the wrapper, the copy or the <c>Ref</c> of the component in a slot.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract TSelf MirrorcIn(Slot slot);

    /// <summary>Gives an entity a copy of a value.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract void MirrorcStore(ComponentPool pool, Entity entity, TSelf value);
}

/// <summary>The run-time description of one type of component.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class ComponentType
{
    private static int count;

    internal readonly int Index = Interlocked.Increment(ref count) - 1;
    internal readonly string Name;
    internal readonly nint Shape;

    /// <summary>The component's class, or null for a value struct.</summary>
    internal readonly NativeClass? Class;

    internal ComponentType(string name, void* shape, NativeClass? type = null) =>
        (Name, Shape, Class) = (name, ((delegate* unmanaged[Cdecl]<nint>)shape)(), type);
}

/// <summary>The components of one type in one world.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class ComponentPool
{
    internal readonly WorldLink Link;
    internal readonly nint Native;

    private readonly ComponentType type;

    // These two are copied from the link, to save an indirection.
    private readonly Watched world;
    private readonly bool isReadOnly;

    // This caches wrappers, since a game asks for the same components in each frame. It is indexed by an entity's low
    // bits, where engines store its index.
    private NativeObject?[] wrappers = new NativeObject?[16];

    internal ComponentPool(WorldLink link, nint native, ComponentType type) =>
        (Link, Native, this.type, world, isReadOnly) = (link, native, type, link.Watched, link.IsReadOnly);

    /// <summary>Returns the address of the entity's component, or null if it has none. It throws if the world is gone.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal byte* Find(ulong entity) =>
        world.MirrorcLocate() != null ? WorldApi.Find(Native, entity) : throw WorldLink.Gone();

    /// <summary>
    /// Returns a slot for a component. A read-only world gets a stamp that never matches, so that each write is
    /// checked.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot At(ulong entity, byte* address) => new(this, entity, address, isReadOnly ? ulong.MaxValue : WorldApi.TakeStamp());

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot Require(ulong entity) => At(entity, Find(entity) is var address && address != null ? address : throw Missing(entity));

    [MethodImpl(MethodImplOptions.NoInlining)]
    internal byte* FindAgain(ulong entity, bool toChange)
    {
        byte* address = Find(entity);
        return address == null ? throw Errors.Gone(type.Name) : toChange && isReadOnly ? throw Errors.ReadOnly(type.Name) : address;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal NativeObject WrapperOf(ulong entity)
    {
        var known = wrappers;
        NativeObject? wrapper = known[(int)entity & (known.Length - 1)];
        return wrapper is not null && Unsafe.As<ComponentPlace>(wrapper.MirrorcPlace)!.Entity == entity ? wrapper : Wrap(entity);
    }

    /// <summary>
    /// Stores a copy of <c>value</c>. If that is null, this adds a default component unless the entity has one.
    /// </summary>
    internal void Add(Entity entity, byte* value) => WorldApi.Add(Link.Writable, Native, entity, value);

    internal void StoreValue<T>(Entity entity, T value) where T : unmanaged => Add(entity, (byte*)&value);

    internal void StoreObject(Entity entity, NativeObject value)
    {
        Add(entity, type.Class!.Reference(value, false));
        if (type.Class.MayPoint)
        {
            new Site(null, null).Inherit(value);
        }
        GC.KeepAlive(value);
    }

    private InvalidOperationException Missing(ulong entity) =>
        new(WorldApi.IsAlive(Link.Address, entity) != 0 ? $"The entity {entity} has no {type.Name}." : $"The entity {entity} is not alive.");

    private NativeObject Wrap(ulong entity)
    {
        NativeObject wrapper = type.Class!.At(new ComponentPlace(Link, Native, entity), isReadOnly);
        var known = wrappers;
        if (known[(int)entity & (known.Length - 1)] is not null && Link.IsAlive && (nuint)known.Length < 2 * WorldApi.PoolSize(Native))
        {
            known = new NativeObject?[2 * known.Length];
            foreach (NativeObject? other in wrappers)
            {
                if (other?.MirrorcPlace is ComponentPlace place)
                {
                    known[(int)place.Entity & (known.Length - 1)] = other;
                }
            }
            wrappers = known;
        }
        return known[(int)entity & (known.Length - 1)] = wrapper;
    }
}

/// <summary>The current address of an entity's component in a pool.</summary>
internal sealed unsafe class ComponentPlace(WorldLink link, nint pool, ulong entity) : Place
{
    public ulong Entity => entity;

    internal override bool MirrorcMayMove => true;

    internal override bool MirrorcIsInComponent => true;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal override byte* MirrorcLocate() => link.IsAlive ? WorldApi.Find(pool, entity) : null;
}
