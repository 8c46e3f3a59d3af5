namespace Mirrorc;

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

// A `Ref` from a loop is valid for one iteration. `UnscopedRef` ties it to its row, so that the compiler refuses to
// assign it to an outer variable.

/// <summary>A loop over every entity of a world.</summary>
public unsafe ref struct EntityLoop
{
    private readonly WorldLink link;
    private Cursor cursor;

    internal EntityLoop(WorldLink link) => this.link = link;

    /// <summary>The current entity.</summary>
    public Entity Current { get; private set; }

    /// <summary>Starts the loop.</summary>
    public readonly EntityLoop GetEnumerator() => this with { cursor = new(link, Cursor.Begin(link)) };

    /// <summary>Moves to the next entity.</summary>
    public bool MoveNext()
    {
        bool isFound = cursor.Next(out _, out ulong entity);
        Current = isFound ? entity : Entity.Null;
        return isFound;
    }

    /// <summary>Ends the loop.</summary>
    public readonly void Dispose() => cursor.Dispose();
}

/// <summary>A loop over the entities that have one component.</summary>
public unsafe ref struct EntityLoop<T1>
    where T1 : IComponent<T1>, allows ref struct
{
    private readonly ComponentPool first;
    private Cursor cursor;

    internal EntityLoop(ComponentPool first) => this.first = first;

    /// <summary>The current entity and its components.</summary>
    public Row Current { get; private set; }

    /// <summary>Starts the loop.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly EntityLoop<T1> GetEnumerator() =>
        this with { cursor = new(first.Link, Cursor.Begin(first.Link, first.Native)) };

    /// <summary>Moves to the next entity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (!cursor.Next(out byte** row, out ulong entity))
        {
            return false;
        }
        Current = new(cursor.Enter(first, 0, row, entity));
        return true;
    }

    /// <summary>Ends the loop.</summary>
    public readonly void Dispose() => cursor.Dispose();

    /// <summary>The entity and the components of one iteration.</summary>
    public readonly ref struct Row(Slot first)
    {
        private readonly Slot first = first;

        /// <summary>Returns the entity and its components.</summary>
        [UnscopedRef, MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Deconstruct(out Entity entity, out T1 first)
        {
            entity = this.first.Entity;
            first = T1.MirrorcIn(this.first);
        }
    }
}

/// <summary>A loop over the entities that have two components.</summary>
public unsafe ref struct EntityLoop<T1, T2>
    where T1 : IComponent<T1>, allows ref struct
    where T2 : IComponent<T2>, allows ref struct
{
    private readonly ComponentPool first, second;
    private Cursor cursor;

    internal EntityLoop(ComponentPool first, ComponentPool second) => (this.first, this.second) = (first, second);

    /// <summary>The current entity and its components.</summary>
    public Row Current { get; private set; }

    /// <summary>Starts the loop.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly EntityLoop<T1, T2> GetEnumerator() =>
        this with { cursor = new(first.Link, Cursor.Begin(first.Link, first.Native, second.Native)) };

    /// <summary>Moves to the next entity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (!cursor.Next(out byte** row, out ulong entity))
        {
            return false;
        }
        Current = new(cursor.Enter(first, 0, row, entity), cursor.Enter(second, 1, row, entity));
        return true;
    }

    /// <summary>Ends the loop.</summary>
    public readonly void Dispose() => cursor.Dispose();

    /// <summary>The entity and the components of one iteration.</summary>
    public readonly ref struct Row(Slot first, Slot second)
    {
        private readonly Slot first = first, second = second;

        /// <summary>Returns the entity and its components.</summary>
        [UnscopedRef, MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Deconstruct(out Entity entity, out T1 first, out T2 second)
        {
            entity = this.first.Entity;
            first = T1.MirrorcIn(this.first);
            second = T2.MirrorcIn(this.second);
        }
    }
}

/// <summary>A loop over the entities that have three components.</summary>
public unsafe ref struct EntityLoop<T1, T2, T3>
    where T1 : IComponent<T1>, allows ref struct
    where T2 : IComponent<T2>, allows ref struct
    where T3 : IComponent<T3>, allows ref struct
{
    private readonly ComponentPool first, second, third;
    private Cursor cursor;

    internal EntityLoop(ComponentPool first, ComponentPool second, ComponentPool third) =>
        (this.first, this.second, this.third) = (first, second, third);

    /// <summary>The current entity and its components.</summary>
    public Row Current { get; private set; }

    /// <summary>Starts the loop.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly EntityLoop<T1, T2, T3> GetEnumerator() =>
        this with { cursor = new(first.Link, Cursor.Begin(first.Link, first.Native, second.Native, third.Native)) };

    /// <summary>Moves to the next entity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (!cursor.Next(out byte** row, out ulong entity))
        {
            return false;
        }
        Current = new(cursor.Enter(first, 0, row, entity), cursor.Enter(second, 1, row, entity), cursor.Enter(third, 2, row, entity));
        return true;
    }

    /// <summary>Ends the loop.</summary>
    public readonly void Dispose() => cursor.Dispose();

    /// <summary>The entity and the components of one iteration.</summary>
    public readonly ref struct Row(Slot first, Slot second, Slot third)
    {
        private readonly Slot first = first, second = second, third = third;

        /// <summary>Returns the entity and its components.</summary>
        [UnscopedRef, MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Deconstruct(out Entity entity, out T1 first, out T2 second, out T3 third)
        {
            entity = this.first.Entity;
            first = T1.MirrorcIn(this.first);
            second = T2.MirrorcIn(this.second);
            third = T3.MirrorcIn(this.third);
        }
    }
}

/// <summary>A loop over the entities that have four components.</summary>
public unsafe ref struct EntityLoop<T1, T2, T3, T4>
    where T1 : IComponent<T1>, allows ref struct
    where T2 : IComponent<T2>, allows ref struct
    where T3 : IComponent<T3>, allows ref struct
    where T4 : IComponent<T4>, allows ref struct
{
    private readonly ComponentPool first, second, third, fourth;
    private Cursor cursor;

    internal EntityLoop(ComponentPool first, ComponentPool second, ComponentPool third, ComponentPool fourth) =>
        (this.first, this.second, this.third, this.fourth) = (first, second, third, fourth);

    /// <summary>The current entity and its components.</summary>
    public Row Current { get; private set; }

    /// <summary>Starts the loop.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly EntityLoop<T1, T2, T3, T4> GetEnumerator() =>
        this with { cursor = new(first.Link, Cursor.Begin(first.Link, first.Native, second.Native, third.Native, fourth.Native)) };

    /// <summary>Moves to the next entity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (!cursor.Next(out byte** row, out ulong entity))
        {
            return false;
        }
        Current = new(cursor.Enter(first, 0, row, entity), cursor.Enter(second, 1, row, entity), cursor.Enter(third, 2, row, entity), cursor.Enter(fourth, 3, row, entity));
        return true;
    }

    /// <summary>Ends the loop.</summary>
    public readonly void Dispose() => cursor.Dispose();

    /// <summary>The entity and the components of one iteration.</summary>
    public readonly ref struct Row(Slot first, Slot second, Slot third, Slot fourth)
    {
        private readonly Slot first = first, second = second, third = third, fourth = fourth;

        /// <summary>Returns the entity and its components.</summary>
        [UnscopedRef, MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Deconstruct(out Entity entity, out T1 first, out T2 second, out T3 third, out T4 fourth)
        {
            entity = this.first.Entity;
            first = T1.MirrorcIn(this.first);
            second = T2.MirrorcIn(this.second);
            third = T3.MirrorcIn(this.third);
            fourth = T4.MirrorcIn(this.fourth);
        }
    }
}
