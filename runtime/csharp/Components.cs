namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>A <c>REFLECT(Component)</c> type, or its <c>Ref</c>. Only generated code implements this.</summary>
public interface IComponent<TSelf> where TSelf : allows ref struct
{
    /// <summary>Its C++ type.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract ComponentType MirrorcType { get; }

    /// <summary>The wrapper, the copy or the <c>Ref</c> of the component in a slot.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract TSelf MirrorcIn(Slot slot);

    /// <summary>Gives an entity a copy of a value.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    static abstract void MirrorcStore(ComponentPool pool, Entity entity, TSelf value);
}

/// <summary>What the bindings know of one type of component.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class ComponentType
{
    private static int count;

    internal readonly int Index = Interlocked.Increment(ref count) - 1;
    internal readonly string Name;
    internal readonly nint Shape;

    /// <summary>Null for a value struct.</summary>
    internal readonly NativeClass? Class;

    internal ComponentType(string name, void* shape, NativeClass? type = null) =>
        (Name, Shape, Class) = (name, ((delegate* unmanaged[Cdecl]<nint>)shape)(), type);
}

/// <summary>
/// One entity's component, and the address that it had under a stamp. Only the stack can hold one,
/// since the stamp does not change while the engine runs after C# has returned to it.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public readonly unsafe ref struct Slot
{
    internal readonly Entity Entity;

    private readonly ComponentPool pool;
    private readonly byte* address;
    private readonly ulong stamp;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot(ComponentPool pool, Entity entity, byte* address, ulong stamp)
    {
        this.pool = pool;
        Entity = entity;
        this.address = address;
        this.stamp = stamp;
    }

    internal byte* Address
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => stamp == WorldApi.Stamp ? address : pool.FindAgain(Entity, false);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T Read<T>(nint offset) where T : unmanaged => Unsafe.ReadUnaligned<T>(Address + offset);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Write<T>(nint offset, T value) where T : unmanaged =>
        Unsafe.WriteUnaligned((stamp == WorldApi.Stamp ? address : pool.FindAgain(Entity, true)) + offset, value);

    /// <summary><typeparamref name="T"/> must be the component's own class.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T Wrapper<T>() where T : NativeObject => Unsafe.As<T>(pool.WrapperOf(Entity));
}

/// <summary>The components of one type in one world.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class ComponentPool
{
    internal readonly WorldLink Link;
    internal readonly nint Native;

    private readonly ComponentType type;

    // The slots of a read-only world get a stamp that never holds, so that each write is checked.
    private readonly ulong stampMask;

    // A game asks for the same components in each frame. Engines keep an entity's index in its low bits.
    private NativeObject?[] wrappers = new NativeObject?[16];

    internal ComponentPool(WorldLink link, nint native, ComponentType type) =>
        (Link, Native, this.type, stampMask) = (link, native, type, link.IsReadOnly ? ulong.MaxValue : 0);

    /// <summary>Null if the entity has none. It throws if the world is gone.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal byte* Find(Entity entity)
    {
        _ = Link.Address;
        return WorldApi.Find(Native, (ulong)entity);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot Require(Entity entity)
    {
        byte* address = Find(entity);
        return At(entity, address != null ? address : throw Missing(entity), WorldApi.TakeStamp());
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot At(Entity entity, byte* address, ulong stamp) => new(this, entity, address, stamp | stampMask);

    [MethodImpl(MethodImplOptions.NoInlining)]
    internal byte* FindAgain(Entity entity, bool toChange)
    {
        byte* address = Find(entity);
        return address == null ? throw Errors.Gone(type.Name) : toChange && Link.IsReadOnly ? throw Errors.ReadOnly(type.Name) : address;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal NativeObject WrapperOf(Entity entity)
    {
        var known = wrappers;
        NativeObject? wrapper = known[(int)(ulong)entity & (known.Length - 1)];
        return wrapper is not null && Unsafe.As<ComponentPlace>(wrapper.MirrorcPlace)!.Entity == entity ? wrapper : Wrap(entity);
    }

    /// <summary>A null <c>value</c> asks for a default component, unless the entity has one.</summary>
    internal void Add(Entity entity, byte* value) => WorldApi.Add(Link.Writable, Native, (ulong)entity, value);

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

    private InvalidOperationException Missing(Entity entity) =>
        new(WorldApi.IsAlive(Link.Address, (ulong)entity) != 0 ? $"The entity {entity} has no {type.Name}." : $"The entity {entity} is not alive.");

    private NativeObject Wrap(Entity entity)
    {
        NativeObject wrapper = type.Class!.At(new ComponentPlace(Link, Native, entity), Link.IsReadOnly);
        var known = wrappers;
        if (known[(int)(ulong)entity & (known.Length - 1)] is not null && Link.IsAlive && (nuint)known.Length < 2 * WorldApi.PoolSize(Native))
        {
            known = new NativeObject?[2 * known.Length];
            foreach (NativeObject? other in wrappers)
            {
                if (other?.MirrorcPlace is ComponentPlace place)
                {
                    known[(int)(ulong)place.Entity & (known.Length - 1)] = other;
                }
            }
            wrappers = known;
        }
        return known[(int)(ulong)entity & (known.Length - 1)] = wrapper;
    }
}

/// <summary>Wherever an entity's component in a pool lies now.</summary>
internal sealed unsafe class ComponentPlace(WorldLink link, nint pool, Entity entity) : Place
{
    public Entity Entity => entity;

    internal override bool MirrorcMayMove => true;

    internal override bool MirrorcIsInComponent => true;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal override byte* MirrorcLocate() => link.IsAlive ? WorldApi.Find(pool, (ulong)entity) : null;
}
