namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;

/// <summary>
/// One entity's component, and a quick way to it. In a loop that is a cell which C++ keeps up to date. Elsewhere
/// it is the address that the component had under a stamp. The JIT mostly knows which, and drops the other.
/// Only the stack can hold one, since nothing tells it that the engine runs after C# has returned.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public readonly unsafe ref struct Slot
{
    private readonly ComponentPool pool;
    private readonly ulong entity;
    private readonly bool isInLoop;

    private readonly byte** cell;
    private readonly nint toWritable;

    private readonly byte* address;
    private readonly ulong stamp;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot(ComponentPool pool, ulong entity, byte* address, ulong stamp)
    {
        this.pool = pool;
        this.entity = entity;
        this.address = address;
        this.stamp = stamp;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Slot(ComponentPool pool, ulong entity, byte** cell, nint toWritable)
    {
        this.pool = pool;
        this.entity = entity;
        isInLoop = true;
        this.cell = cell;
        this.toWritable = toWritable;
    }

    internal Entity Entity => entity;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T Read<T>(nint offset) where T : unmanaged => Unsafe.ReadUnaligned<T>(Find(false) + offset);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Write<T>(nint offset, T value) where T : unmanaged => Unsafe.WriteUnaligned(Find(true) + offset, value);

    /// <summary><typeparamref name="T"/> must be the component's own class.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T Wrapper<T>() where T : NativeObject => Unsafe.As<T>(pool.WrapperOf(entity));

    private static void Refuse(byte** cell) => throw (*cell == null ? Errors.Gone("component") : (Exception)Errors.ReadOnly("component"));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private byte* Find(bool toChange)
    {
        if (!isInLoop)
        {
            return stamp == WorldApi.Stamp ? address : pool.FindAgain(entity, toChange);
        }
        byte* current = toChange ? cell[toWritable] : *cell;
        if (current == null)
        {
            Refuse(cell);
        }
        return current;
    }
}
