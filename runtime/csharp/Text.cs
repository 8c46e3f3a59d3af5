namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

internal readonly unsafe struct Text(byte* data, nuint size)
{
    private readonly byte* data = data;
    private readonly nuint size = size;

    public override string ToString() => size == 0 ? "" : Encoding.UTF8.GetString(data, checked((int)size));
}

/// <summary>A string as UTF-8 with a zero after it, for as long as a call takes.</summary>
internal readonly unsafe ref struct Utf8
{
    /// <summary>How many bytes of the stack a caller should offer.</summary>
    public const int Room = 256;

    public readonly Text Text;
    private readonly byte* allocated;

    public Utf8(string text, Span<byte> stack, [CallerArgumentExpression(nameof(text))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(text, name);
        byte* start = (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetReference(stack));
        if (stack.IsEmpty || !Encoding.UTF8.TryGetBytes(text, stack[..^1], out int size))
        {
            size = Encoding.UTF8.GetByteCount(text);
            start = allocated = (byte*)NativeMemory.Alloc((nuint)size + 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(start, size));
        }
        start[size] = 0;
        Text = new(start, (nuint)size);
    }

    public void Dispose() => NativeMemory.Free(allocated);
}
