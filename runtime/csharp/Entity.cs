namespace Mirrorc;

using System;
using System.Globalization;

/// <summary>
/// An entity of a <see cref="World"/>. It converts to and from the number that an
/// <c>entt::entity</c> property or argument has. The default value is <c>entt::null</c>.
/// </summary>
public readonly struct Entity : IEquatable<Entity>
{
    private const ulong EnttNull = uint.MaxValue;

    // Zero is the first entity of a world, which a field that was never set must not name.
    private readonly ulong flipped;

    private Entity(ulong number) => flipped = number ^ EnttNull;

    /// <summary><c>entt::null</c>. Another kind of world has its own in <see cref="World.Null"/>.</summary>
    public static Entity Null => default;

    /// <summary>The entity with this number.</summary>
    public static implicit operator Entity(uint number) => new(number);

    /// <summary>The entity with this number.</summary>
    public static implicit operator Entity(ulong number) => new(number);

    /// <summary>Its number. It throws if that is too wide.</summary>
    public static implicit operator uint(Entity entity) => checked((uint)(entity.flipped ^ EnttNull));

    /// <summary>Its number.</summary>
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

    /// <summary>Its number.</summary>
    public override string ToString() => ((ulong)this).ToString(CultureInfo.InvariantCulture);
}
