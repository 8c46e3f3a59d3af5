namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

/// <summary>How C++ calls the delegates of one type: a generated function, and the converters that it uses.</summary>
internal sealed unsafe class Invoker(delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> entry, params object[] codecs)
{
    public readonly delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> Entry = entry;
    public readonly object[] Codecs = codecs;
}

/// <summary>A delegate that a <c>std::function</c> or an event calls.</summary>
internal sealed unsafe class Callback(Invoker invoker) : Callee
{
    // C++ compares this address, so it is taken once.
    private static readonly delegate* unmanaged[Cdecl]<nint, nint, byte> isSame = &IsSame;

    /// <summary>Null only between the calls that a <see cref="Loan"/> serves.</summary>
    public Delegate? Delegate;

    public static Callback? Behind(Script* script) => Scripts.Behind(script) as Callback;

    /// <summary>Of a parameter, or one past the last of the result.</summary>
    public Codec<T> Codec<T>(int index) => Unsafe.As<Codec<T>>(invoker.Codecs[index]);

    /// <summary>Stores this in a function.</summary>
    public BoundScript* Bind(Ref function)
    {
        BoundScript* bound;
        Error* error = Api.Bind(function, Scripts.Hold(this, invoker.Entry, Scripts.HomeOf(Delegate)), isSame, &bound);
        if (error != null)
        {
            Scripts.Drop(this);
            Errors.Throw(error);
        }
        return bound;
    }

    public void Subscribe(Ref source)
    {
        Error* error = Api.Subscribe(source, Scripts.Hold(this, invoker.Entry, Scripts.HomeOf(Delegate)), isSame);
        if (error != null)
        {
            Scripts.Drop(this);
            Errors.Throw(error);
        }
    }

    /// <summary>Ends the last subscription of an equal delegate.</summary>
    public void Unsubscribe(Ref source)
    {
        Error* error = Api.Unsubscribe(source, Scripts.Hold(this, invoker.Entry, Scripts.HomeOf(Delegate)), isSame);
        Scripts.Drop(this);
        Api.Check(error);
    }

    // Naming a method twice makes two delegates, which are equal.
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte IsSame(nint left, nint right) =>
        Scripts.CalleeOf<Callback>(left).Delegate == Scripts.CalleeOf<Callback>(right).Delegate ? (byte)1 : (byte)0;
}

/// <summary>
/// A C++ function that stands for another delegate in each call. Making one takes several allocations,
/// and most callees only call it. If C++ has kept a copy, that goes on with the delegate, and the loan starts afresh.
/// </summary>
internal sealed unsafe class Loan(nint shape, Invoker invoker)
{
    private Box? function;
    private Callback? callback;
    private BoundScript* bound;
    private int isOut;

    /// <summary>Gives the function, or null while another call has it.</summary>
    public byte* Begin(Delegate value)
    {
        if (Interlocked.Exchange(ref isOut, 1) != 0)
        {
            return null;
        }
        callback ??= Prepare();
        callback.Delegate = value;
        return function!.MirrorcLocate();
    }

    public void End()
    {
        if (Volatile.Read(ref *bound->Holders) == 1)
        {
            callback!.Delegate = null;
        }
        else
        {
            LeaveToCpp();
        }
        Volatile.Write(ref isOut, 0);
    }

    private Callback Prepare()
    {
        var made = new Callback(invoker);
        function = Box.CopyOf(shape, null);
        bound = made.Bind(function.Value);
        return made;
    }

    private void LeaveToCpp()
    {
        bound->Script.Loaded = Scripts.Move(callback!, Scripts.HomeOf(callback!.Delegate));
        callback = null;
        function!.MirrorcRelease();
    }
}

/// <summary>A <c>std::function</c>. <c>directions</c> is given the shape, and gives a way in and a way out.</summary>
internal sealed unsafe class FunctionCodec<T> : Codec<T?> where T : Delegate
{
    private readonly Invoker invoker;
    private readonly Func<Box, T> wrap;
    private readonly Loan? loan;

    public FunctionCodec(nint shape, Func<nint, (Invoker, Func<Box, T>)> directions) : base(shape)
    {
        (invoker, wrap) = directions(shape);
        // C++ would move from one that it cannot copy.
        loan = Info.IsCopyable ? new(shape, invoker) : null;
    }

    /// <summary>The very delegate that was stored, where that is known, so that <c>-=</c> finds its handler.</summary>
    public override T? Copy(byte* address, bool readOnly = false) =>
        Callback.Behind(Api.Bound(new(address, Shape)))?.Delegate as T
        ?? (Api.IsCallable(new(address, Shape)) ? wrap(Box.CopyOf(Shape, address)) : null);

    public override void Write(byte* address, T? value)
    {
        if (value is null)
        {
            Api.Clear(new(address, Shape));
            return;
        }
        new Callback(invoker) { Delegate = value }.Bind(new(address, Shape));
    }

    public override Temporary Lend(T? value, bool toChange)
    {
        byte* lent = value is null || toChange || loan is null ? null : loan.Begin(value);
        return lent != null ? new(lent, Shape, loan) : Make(value);
    }
}
