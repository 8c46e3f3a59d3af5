namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>The type that generated code gets when a mirror has no member of the name that it tried.</summary>
internal readonly struct Absent;

/// <summary>Checks a hand-written struct against C++'s layout, by reading numbered bytes through its members.</summary>
internal readonly struct Mirror<T> where T : unmanaged
{
    public readonly T Probe;
    private readonly string cpp;

    public Mirror(string cpp, int size)
    {
        this.cpp = cpp;
        if (Unsafe.SizeOf<T>() != size)
        {
            throw Mismatch($"it has {Unsafe.SizeOf<T>()} bytes, and C++ has {size}");
        }
        Span<byte> bytes = MemoryMarshal.AsBytes(new Span<T>(ref Probe));
        for (int index = 0; index < size; ++index)
        {
            // This avoids the top bits of a NaN, which a copy might change.
            bytes[index] = (byte)(1 + (index % 113));
        }
    }

    /// <summary>Checks one member. <c>scalar</c> is its C++ type if that is a number, and otherwise null.</summary>
    public void Expect<TField>(TField read, string name, int offset, int size, Type? scalar)
    {
        if (typeof(TField) == typeof(Absent))
        {
            return;
        }
        if (RuntimeHelpers.IsReferenceOrContainsReferences<TField>() || Unsafe.SizeOf<TField>() != size
            || (scalar is not null && typeof(TField).IsPrimitive && typeof(TField) != scalar && scalar != typeof(bool)))
        {
            throw Mismatch($"its {name} is a {typeof(TField)}, and C++ has {scalar?.ToString() ?? $"{size} bytes"} there");
        }
        // Only the first byte of a struct is sure to be copied, since the rest may be padding.
        if (Unsafe.As<TField, byte>(ref read) != MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in Probe))[offset])
        {
            throw Mismatch($"its {name} does not lie at byte {offset}");
        }
    }

    private BindingMismatchException Mismatch(string reason) => new($"{typeof(T)} cannot mirror {cpp}: {reason}.");
}
