namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>What generated code finds where a mirror has no member of the name that it tried.</summary>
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
            // Never the top bits of a NaN, which a copy might change.
            bytes[index] = (byte)(1 + (index % 113));
        }
    }

    /// <summary><c>scalar</c> is the number type that C++ has there, if it has one.</summary>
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
        // Of a struct only the first byte is sure to be copied, since the rest may be padding.
        if (Unsafe.As<TField, byte>(ref read) != MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in Probe))[offset])
        {
            throw Mismatch($"its {name} does not lie at byte {offset}");
        }
    }

    private BindingMismatchException Mismatch(string reason) => new($"{typeof(T)} cannot mirror {cpp}: {reason}.");
}
