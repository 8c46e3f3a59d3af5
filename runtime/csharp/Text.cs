namespace Mirrorc;

using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

internal readonly unsafe struct Text(byte* data, nuint size)
{
    private readonly byte* data = data;
    private readonly nuint size = size;

    public override string ToString()
    {
        var bytes = new ReadOnlySpan<byte>(data, checked((int)size));
        // Most text is ASCII, which Latin-1 decodes in one pass, and UTF-8 in two slower ones.
        return Ascii.IsValid(bytes) ? Encoding.Latin1.GetString(bytes) : Encoding.UTF8.GetString(bytes);
    }
}

/// <summary>A string as zero-terminated UTF-8, for the duration of one call.</summary>
internal readonly unsafe ref struct Utf8
{
    /// <summary>How many bytes of the stack a caller should offer.</summary>
    public const int Room = 256;

    public readonly Text Text;
    private readonly byte* allocated;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Utf8(string text, Span<byte> stack, [CallerArgumentExpression(nameof(text))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(text, name);
        byte* start = (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetReference(stack));
        int size = text.Length;
        if (size >= stack.Length || !NarrowAscii(text, start))
        {
            size = Encoding.UTF8.GetByteCount(text);
            start = size < stack.Length ? start : allocated = Allocate(size + 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(start, size));
        }
        start[size] = 0;
        Text = new(start, (nuint)size);
    }

    public void Dispose()
    {
        if (allocated != null)
        {
            Free(allocated);
        }
    }

    /// <summary>Copies the text as ASCII, and returns false if it has any other character.</summary>
    private static bool NarrowAscii(string text, byte* bytes)
    {
        // The library's loop takes longer to start than a name takes to copy.
        const int Short = 12;
        if (text.Length > Short)
        {
            return Ascii.FromUtf16(text, new Span<byte>(bytes, text.Length), out _) == OperationStatus.Done;
        }
        int all = 0;
        foreach (char letter in text)
        {
            all |= letter;
            *bytes++ = (byte)letter;
        }
        return all < 0x80;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static byte* Allocate(int size) => (byte*)NativeMemory.Alloc((nuint)size);

    // A native call in a `finally` would slow the method around it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Free(byte* memory) => NativeMemory.Free(memory);
}
