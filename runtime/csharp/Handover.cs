namespace Mirrorc;

using System;

/// <summary>
/// Redirects the keepers of an object that C# gives to a unique pointer. The new owner may store the object where the
/// runtime cannot search, as in a pimpl. So until the real owner is found, they keep an object from that call.
/// </summary>
internal static unsafe class Handover
{
    [ThreadStatic]
    private static bool hasWaiting;

    // No object has these addresses. The keepers keep them as placeholders for an owner that is not known.
    private static byte* Unknown => (byte*)1;

    private static byte* Waiting => (byte*)(1 + Environment.CurrentManagedThreadId);

    public static void Add(byte* key)
    {
        Api.HandedOver(Site.Owner, key, Waiting);
        hasWaiting = true;
    }

    /// <summary>
    /// Runs before a call. Any object that is still waiting was assigned to a property, where the runtime will find it.
    /// </summary>
    public static void Begin() => PassTo(Unknown);

    /// <summary>
    /// Runs after that call. The <c>heirs</c> are its <c>this</c>, its other arguments and its result, in that order.
    /// </summary>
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
