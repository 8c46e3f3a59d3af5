namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// Says that a call into C++, which may call back, is using a value. It lies on the caller's stack, in a list
/// that the runtime looks at before it destroys or moves anything. It is <c>mirrorc_use</c>.
/// </summary>
internal unsafe struct Use
{
    [ThreadStatic]
    private static Use** innermost;

    private Use* outer;
    private byte* address;
    private nint walked;

    private static Use** Innermost => innermost != null ? innermost : Start();

    /// <summary>If C++ may be walking the containers in the value, <c>walked</c> is its shape. Nothing may throw until <see cref="End"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Begin(Use* use, byte* address, nint walked = 0)
    {
        Use** head = Innermost;
        use->outer = *head;
        use->address = address;
        use->walked = walked;
        *head = use;
    }

    /// <summary>Ends a use, and those that began after it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void End(Use* use) => *innermost = use->outer;

    /// <summary>Call it before a function that may free what its object holds.</summary>
    public static void RequireIdle(byte* address)
    {
        for (Use* use = *Innermost; use != null; use = use->outer)
        {
            if (use->address == address && use->walked != 0)
            {
                throw new InvalidOperationException(
                    "C++ is calling back from a function of this object, which this function could spoil. If it cannot, mark either ScriptReentrant.");
            }
        }
    }

    /// <summary>Whether a call on this thread uses the value, or something that it owns.</summary>
    public static bool Includes(Ref value) => innermost != null && *innermost != null && Api.IsInUse(value);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Use** Start() => innermost = Api.Uses();
}
