namespace Mirrorc;

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;

/// <summary>
/// Fast access to one entity's component. In a loop it uses a cell that C++ keeps up to date. Elsewhere it uses a
/// cached address, which is valid while the stamp is unchanged. The JIT usually knows which case applies, and removes
/// the other. It is a <c>ref struct</c> because nothing would tell it that the engine has run after C# has returned.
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

    /// <summary>Returns the component's wrapper. <typeparamref name="T"/> must be the component's own class.</summary>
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
