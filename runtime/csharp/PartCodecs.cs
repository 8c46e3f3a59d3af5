namespace Mirrorc;

using System;
using System.Globalization;
using System.Runtime.CompilerServices;

/// <summary>The codec of a <c>std::tuple</c>. <c>create</c> builds the C# tuple from its items.</summary>
internal sealed unsafe class TupleCodec<T> : Codec<T> where T : struct, ITuple
{
    private readonly Func<object?[], T> create;
    private readonly ICodec[] parts;

    public TupleCodec(nint shape, Func<object?[], T> create, params Func<nint, ICodec>[] makers) : base(shape)
    {
        this.create = create;
        parts = new ICodec[makers.Length];
        for (int index = 0; index < parts.Length; ++index)
        {
            parts[index] = makers[index](Api.Part(shape, index));
        }
        IsView = Array.Exists(parts, part => part.IsView);
    }

    public override bool IsView { get; }

    public override bool MayPoint => Array.Exists(parts, part => part.MayPoint);

    public override T Read(Place place, bool readOnly)
    {
        var items = new object?[parts.Length];
        for (int index = 0; index < parts.Length; ++index)
        {
            items[index] = parts[index].ReadBoxed(new Element(place, Shape, index), readOnly);
        }
        return create(items);
    }

    public override T Copy(byte* address, bool readOnly = false)
    {
        var items = new object?[parts.Length];
        for (int index = 0; index < parts.Length; ++index)
        {
            items[index] = parts[index].CopyBoxed(Api.At(new(address, Shape), index), readOnly);
        }
        return create(items);
    }

    public override void Write(byte* address, T value)
    {
        // The new tuple is built separately, since an item may be a view of another element.
        using Temporary made = Make(value);
        Api.Assign(new(address, Shape), new(made.Address, Shape), true);
    }

    public override bool IsSet(T value)
    {
        int index = 0;
        return Array.TrueForAll(parts, part => part.IsSetBoxed(value[index++]));
    }

    public override void Keep(T value, in Site site)
    {
        for (int index = 0; index < parts.Length; ++index)
        {
            parts[index].KeepBoxed(value[index], site);
        }
    }

    protected override void Initialise(byte* address, T value)
    {
        for (int index = 0; index < parts.Length; ++index)
        {
            using Temporary item = parts[index].MakeBoxed(value[index]);
            Api.SetAt(new(address, Shape), index, item);
        }
    }
}

/// <summary>
/// The codec of a <c>std::variant</c>, which is an <c>object</c> in C#. A <c>std::monostate</c> has no codec, and its
/// value is null.
/// </summary>
internal sealed unsafe class VariantCodec<T> : Codec<T>
{
    private readonly ICodec?[] alternatives;

    public VariantCodec(nint shape, params Func<nint, ICodec>?[] makers) : base(shape)
    {
        alternatives = new ICodec?[makers.Length];
        for (int index = 0; index < alternatives.Length; ++index)
        {
            alternatives[index] = makers[index]?.Invoke(Api.Part(shape, index));
        }
        IsView = Array.Exists(alternatives, it => it is { IsView: true });
    }

    public override bool IsView { get; }

    public override bool MayPoint => Array.Exists(alternatives, it => it is { MayPoint: true });

    public override T Read(Place place, bool readOnly)
    {
        int index = Held(place.MirrorcRequire());
        return (T)alternatives[index]?.ReadBoxed(new Element(place, Shape, index), readOnly)!;
    }

    public override T Copy(byte* address, bool readOnly = false)
    {
        int index = Held(address);
        return (T)alternatives[index]?.CopyBoxed(Api.At(new(address, Shape), index), readOnly)!;
    }

    public override void Write(byte* address, T value)
    {
        (int index, object? converted) = Choose(value);
        if (alternatives[index] is not { } alternative)
        {
            Api.Choose(new(address, Shape), index, null);
            return;
        }
        using Temporary made = alternative.MakeBoxed(converted);
        Api.Choose(new(address, Shape), index, made.Address);
    }

    public override void Keep(T value, in Site site)
    {
        (int index, object? converted) = Choose(value);
        alternatives[index]?.KeepBoxed(converted, site);
    }

    private static bool IsNumber(Type type) => !type.IsEnum && Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.Double;

    /// <summary>
    /// Converts a number to another type, or returns null if it does not fit. Only a floating-point number may be
    /// rounded, and only to another.
    /// </summary>
    private static object? Converted(object number, Type type)
    {
        bool isFloat = number is float or double;
        if (isFloat && type != typeof(float) && type != typeof(double))
        {
            return null;
        }
        try
        {
            object result = Convert.ChangeType(number, type, CultureInfo.InvariantCulture);
            if (isFloat)
            {
                // A double that is too large becomes an infinite float, without an exception.
                bool hasOverflowed = number is double given && double.IsFinite(given) && result is float rounded && float.IsInfinity(rounded);
                return hasOverflowed ? null : result;
            }
            return Convert.ChangeType(result, number.GetType(), CultureInfo.InvariantCulture).Equals(number) ? result : null;
        }
        catch (OverflowException)
        {
            return null;
        }
    }

    private int Held(byte* address)
    {
        nuint index = Api.Alternative(new(address, Shape));
        return index < (nuint)alternatives.Length ? (int)index : throw new InvalidOperationException("An exception has left the C++ variant without a value.");
    }

    /// <summary>Chooses the alternative with the nearest type, or else the first number that can represent the value.</summary>
    private (int Index, object? Value) Choose(object? value)
    {
        int best = value is null ? Array.IndexOf(alternatives, null) : -1;
        for (int index = 0; index < alternatives.Length; ++index)
        {
            if (alternatives[index] is not { Type: var type } alternative)
            {
                continue;
            }
            bool isBetter = value is null
                ? best < 0 && alternative.IsNullable
                : type.IsInstanceOfType(value) && (best < 0 || type.IsSubclassOf(alternatives[best]!.Type));
            best = isBetter ? index : best;
        }
        if (best >= 0)
        {
            return (best, value);
        }
        for (int index = 0; value is not null && IsNumber(value.GetType()) && index < alternatives.Length; ++index)
        {
            if (alternatives[index] is { Type: var type } && IsNumber(type) && Converted(value, type) is { } number)
            {
                return (index, number);
            }
        }
        throw new ArgumentException($"No alternative of the C++ variant holds {(value is null ? "null" : $"this {value.GetType().Name}")}.", nameof(value));
    }
}
