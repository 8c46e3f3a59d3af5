namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// A running loop, whose rows C++ finds in batches. After any call to C++, the runtime finds the components of the
/// current row again and drops the rest of the batch. So this never has to check whether they have moved.
/// </summary>
internal readonly unsafe ref struct Cursor
{
    private readonly WorldLink link;
    private readonly NativeLoop* loop;
    private readonly ulong serial;

    /// <summary>The distance from a cell that is used for reading to the cell that is used for writing.</summary>
    private readonly nint toWritable;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor(WorldLink link, NativeLoop* loop)
    {
        this.link = link;
        this.loop = loop;
        serial = loop->Serial;
        toWritable = link.IsReadOnly ? NativeLoop.MostPools : 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static NativeLoop* Begin(WorldLink link, params ReadOnlySpan<nint> pools)
    {
        fixed (nint* first = pools)
        {
            return WorldApi.BeginLoop(new(link.Address, link.Shape), first, pools.Length);
        }
    }

    /// <summary>Moves to the next row, and returns its entity and the address of its first component.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Next(out byte** components, out ulong entity)
    {
        nint row = loop->Used;
        if (row >= loop->Rows)
        {
            if (!Refill(link, loop, serial))
            {
                components = null;
                entity = 0;
                return false;
            }
            row = 0;
        }
        loop->Used = row + 1;
        components = loop->Components + row;
        entity = loop->Entities[row];
        return true;
    }

    /// <summary>Makes a row's component the current one of its column.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Slot Enter(ComponentPool pool, int column, byte** row, ulong entity)
    {
        byte** cell = (byte**)&loop->Current + column;
        *cell = row[column * NativeLoop.MostRows];
        return new(pool, entity, cell, toWritable);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose() => End(loop, serial);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool Refill(WorldLink link, NativeLoop* loop, ulong serial)
    {
        if (loop->Serial != serial)
        {
            throw new InvalidOperationException("This loop has been disposed.");
        }
        _ = link.Address;
        return WorldApi.NextRows(loop) != 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void End(NativeLoop* loop, ulong serial)
    {
        if (loop->Serial == serial)
        {
            WorldApi.EndLoop(loop);
        }
    }
}
