namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>Where a loop stands. C++ finds the rows in batches, and again whenever the engine has run.</summary>
internal unsafe ref struct Cursor
{
    // The high half of a serial number names the loop, and the low half its batch.
    private const int BatchBits = 32;

    private readonly WorldLink link;
    private readonly NativeLoop* loop;
    private ulong serial;
    private nint next;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor(WorldLink link, NativeLoop* loop)
    {
        this.link = link;
        this.loop = loop;
        serial = loop->Serial;
    }

    /// <summary>This and <see cref="In"/> must follow a <see cref="MoveNext"/> that returned true.</summary>
    public readonly Entity Entity => (Entity)loop->Entities[next - 1];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static NativeLoop* Begin(WorldLink link, params ReadOnlySpan<nint> pools)
    {
        fixed (nint* first = pools)
        {
            return WorldApi.BeginLoop(link.Address, first, pools.Length);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly Slot In(ComponentPool pool, int column) =>
        pool.At(Entity, loop->Components[(column * NativeLoop.MostRows) + next - 1], loop->Stamp);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (next >= loop->Rows || loop->Serial != serial || loop->Stamp != WorldApi.Stamp)
        {
            serial = Refill(link, loop, serial, next);
            next = 0;
            if (serial == 0)
            {
                return false;
            }
        }
        ++next;
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly void Dispose() => End(loop, serial);

    /// <summary>Gives the serial number of the new batch, or zero at the end.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ulong Refill(WorldLink link, NativeLoop* loop, ulong serial, nint used)
    {
        if (loop->Serial != serial)
        {
            return serial == 0 ? 0UL : throw new InvalidOperationException("This loop has been disposed, or a copy of it has moved on.");
        }
        _ = link.Address;
        WorldApi.NextRows(loop, loop->Rows - used);
        if (loop->Rows != 0)
        {
            return loop->Serial;
        }
        WorldApi.EndLoop(loop);
        return 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void End(NativeLoop* loop, ulong serial)
    {
        if (loop->Serial >> BatchBits == serial >> BatchBits)
        {
            WorldApi.EndLoop(loop);
        }
    }
}
