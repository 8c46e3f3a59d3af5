namespace Mirrorc;

using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

/// <summary>A <c>mirrorc::World</c> of entities and their components.</summary>
/// <remarks>
/// Any C++ function, property or callback that has a <c>mirrorc::World&amp;</c> or a pointer to one gives you a world.
/// The methods take a type that is marked <c>Component</c>, or its <c>Ref</c>. A change that could move a component
/// which C++ is using throws <c>InvalidOperationException</c>, and leaves the world as it was.
/// </remarks>
public abstract unsafe class World : NativeObject
{
    private WorldLink? link;

    internal World(Unattached unattached) : base(unattached)
    {
    }

    /// <summary>The value that means no entity in this world, like <c>entt::null</c>.</summary>
    public Entity Null => WorldApi.Null(Link.Address);

    /// <summary>Every entity, by the rules of <see cref="Each{T1}"/>.</summary>
    public EntityLoop Entities => new(Link);

    private WorldLink Link
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => link is { } known && MirrorcPlace is not null ? known : Connect();
    }

    /// <summary>Wraps a <c>mirrorc::World*</c> that the host owns.</summary>
    public static World At(nint address)
    {
        ArgumentNullException.ThrowIfNull((void*)address, nameof(address));
        Reaper.Poll();
        return (World)NativeModule.WorldClass.Borrow((void*)address, false, null)!;
    }

    /// <summary>
    /// Makes each <c>Ref</c> and each loop look up its components again. The bindings cannot see a P/Invoke that you
    /// wrote by hand, so call this after one that may have changed a world.
    /// </summary>
    public static void Refresh()
    {
        if (Api.Functions != null)
        {
            WorldApi.Refresh();
        }
    }

    /// <summary>Creates an entity that has no components.</summary>
    public Entity Create() => WorldApi.Create(Link.Writable);

    /// <summary>Destroys an entity with its components. It returns false if that was not alive.</summary>
    public bool Destroy(Entity entity) => WorldApi.Destroy(Link.Writable, entity);

    /// <summary>Whether the entity is alive in this world.</summary>
    public bool Contains(Entity entity) => WorldApi.IsAlive(Link.Address, entity) != 0;

    /// <summary>
    /// Returns the entity's component, after adding a default one if it has none. It throws if the entity is not alive.
    /// </summary>
    public T Add<T>(Entity entity) where T : IComponent<T>, allows ref struct
    {
        ComponentPool pool = PoolOf<T>();
        pool.Add(entity, null);
        return T.MirrorcIn(pool.Require(entity));
    }

    /// <summary>Gives the entity a copy of a value, in place of any such component that it has.</summary>
    public void Set<T>(Entity entity, T value) where T : IComponent<T>, allows ref struct => T.MirrorcStore(PoolOf<T>(), entity, value);

    /// <summary>Returns the entity's component.</summary>
    /// <exception cref="InvalidOperationException">The entity has no such component, or is not alive.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T Get<T>(Entity entity) where T : IComponent<T>, allows ref struct => T.MirrorcIn(PoolOf<T>().Require(entity));

    /// <summary>Gets the entity's component, and returns false if it has none or is not alive.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryGet<T>(Entity entity, [NotNullWhen(true)] out T? component) where T : IComponent<T>, allows ref struct
    {
        ComponentPool pool = PoolOf<T>();
        byte* address = pool.Find(entity);
        component = address == null ? default : T.MirrorcIn(pool.At(entity, address));
        return address != null;
    }

    /// <summary>Returns true if the entity is alive and has this component.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Has<T>(Entity entity) where T : IComponent<T>, allows ref struct => PoolOf<T>().Find(entity) != null;

    /// <summary>Removes a component, and returns false if the entity had none.</summary>
    public bool Remove<T>(Entity entity) where T : IComponent<T>, allows ref struct =>
        WorldApi.Remove(Link.Writable, PoolOf<T>().Native, entity);

    /// <summary>
    /// Visits each entity that has these components, once. The loop's body may change the world in any way. An entity
    /// that no longer matches is skipped, and a new one is not visited.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public EntityLoop<T1> Each<T1>() where T1 : IComponent<T1>, allows ref struct => new(PoolOf<T1>());

    /// <inheritdoc cref="Each{T1}"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public EntityLoop<T1, T2> Each<T1, T2>()
        where T1 : IComponent<T1>, allows ref struct
        where T2 : IComponent<T2>, allows ref struct => new(PoolOf<T1>(), PoolOf<T2>());

    /// <inheritdoc cref="Each{T1}"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public EntityLoop<T1, T2, T3> Each<T1, T2, T3>()
        where T1 : IComponent<T1>, allows ref struct
        where T2 : IComponent<T2>, allows ref struct
        where T3 : IComponent<T3>, allows ref struct => new(PoolOf<T1>(), PoolOf<T2>(), PoolOf<T3>());

    /// <inheritdoc cref="Each{T1}"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public EntityLoop<T1, T2, T3, T4> Each<T1, T2, T3, T4>()
        where T1 : IComponent<T1>, allows ref struct
        where T2 : IComponent<T2>, allows ref struct
        where T3 : IComponent<T3>, allows ref struct
        where T4 : IComponent<T4>, allows ref struct => new(PoolOf<T1>(), PoolOf<T2>(), PoolOf<T3>(), PoolOf<T4>());

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ComponentPool PoolOf<T>() where T : IComponent<T>, allows ref struct => Link.PoolOf(Kind<T>.Index) ?? Link.Open(T.MirrorcType);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private WorldLink Connect() => link = KnownWorld.Register(this).Link(MirrorcReadOnly);

    /// <summary>The JIT turns this field into a constant.</summary>
    private static class Kind<T> where T : IComponent<T>, allows ref struct
    {
        public static readonly int Index = T.MirrorcType.Index;
    }
}
