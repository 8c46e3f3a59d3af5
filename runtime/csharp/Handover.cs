namespace Mirrorc;

using System;

/// <summary>
/// Passes on the keepers of an object that C# gives to a unique pointer. The new owner may hold it where the
/// runtime cannot look, as in a pimpl. So they keep an object of that call until the real owner is found.
/// </summary>
internal static unsafe class Handover
{
    [ThreadStatic]
    private static bool hasWaiting;

    // No object lies at these addresses. The keepers keep them in place of an owner that is not known.
    private static byte* Unknown => (byte*)1;

    private static byte* Waiting => (byte*)(1 + Environment.CurrentManagedThreadId);

    public static void Add(byte* key)
    {
        Api.HandedOver(Site.Owner, key, Waiting);
        hasWaiting = true;
    }

    /// <summary>Comes before a call. What waits by then was given to a property, where the runtime will find it.</summary>
    public static void Begin() => PassTo(Unknown);

    /// <summary>Comes after that call, with its object, its other arguments and its result, in that order.</summary>
    public static void End(ReadOnlySpan<object?> heirs)
    {
        foreach (object? heir in heirs)
        {
            if (hasWaiting && heir is NativeObject { MirrorcPlace: { } place } && place.MirrorcLocate() != null && place.MirrorcOrigin.MirrorcKey() is var key && key != null)
            {
                PassTo(key);
                GC.KeepAlive(heir);
            }
        }
        PassTo(null);
    }

    private static void PassTo(byte* heir)
    {
        if (hasWaiting)
        {
            hasWaiting = false;
            Api.HandedOver(Site.Owner, Waiting, heir);
        }
    }
}
