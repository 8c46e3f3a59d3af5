namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// Records that a call into C++, which may call back, is using a value. It is on the caller's stack, in a list that the
/// runtime checks before it destroys or moves anything. It matches <c>mirrorc_use</c>.
/// </summary>
internal unsafe struct Use
{
    [ThreadStatic]
    private static Use** innermost;

    private Use* outer;
    private byte* address;
    private nint walked;

    private static Use** Innermost => innermost != null ? innermost : Start();

    /// <summary>
    /// Begins a use. If C++ may be looping over the value's containers, <c>walked</c> is its shape. Nothing may throw
    /// until <see cref="End"/>.
    /// </summary>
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

    /// <summary>
    /// Throws if C++ may be looping over this object's containers. Call it before a function that may change them.
    /// </summary>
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
