namespace Mirrorc;

using System;
using System.Globalization;

/// <summary>
/// An entity of a <see cref="World"/>. It converts implicitly to and from the <c>uint</c> that an <c>entt::entity</c>
/// property or argument is in C#. The default value is <c>entt::null</c>.
/// </summary>
public readonly struct Entity : IEquatable<Entity>
{
    private const ulong EnttNull = uint.MaxValue;

    // The bits are flipped because zero is a world's first entity, and a field that was never set must not refer to
    // that.
    private readonly ulong flipped;

    private Entity(ulong number) => flipped = number ^ EnttNull;

    /// <summary>The value <c>entt::null</c>. For another kind of world, use <see cref="World.Null"/>.</summary>
    public static Entity Null => default;

    /// <summary>The entity with this number.</summary>
    public static implicit operator Entity(uint number) => new(number);

    /// <summary>The entity with this number.</summary>
    public static implicit operator Entity(ulong number) => new(number);

    /// <summary>Returns the entity's number. It throws if that does not fit in 32 bits.</summary>
    public static implicit operator uint(Entity entity) => checked((uint)(entity.flipped ^ EnttNull));

    /// <summary>Returns the entity's number.</summary>
    public static implicit operator ulong(Entity entity) => entity.flipped ^ EnttNull;

    /// <summary>Whether they have the same number.</summary>
    public static bool operator ==(Entity left, Entity right) => left.flipped == right.flipped;

    /// <summary>Whether they have different numbers.</summary>
    public static bool operator !=(Entity left, Entity right) => left.flipped != right.flipped;

    /// <inheritdoc/>
    public bool Equals(Entity other) => this == other;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Entity other && this == other;

    /// <inheritdoc/>
    public override int GetHashCode() => flipped.GetHashCode();

    /// <summary>Returns the entity's number as text.</summary>
    public override string ToString() => ((ulong)this).ToString(CultureInfo.InvariantCulture);
}
