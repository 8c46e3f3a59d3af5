namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

/// <summary>The generated function through which C++ calls the delegates of one type, and the codecs that it uses.</summary>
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

    /// <summary>The delegate. It is null only while a <see cref="ReusableFunction"/> is between calls.</summary>
    public Delegate? Delegate;

    public static Callback? FindCallee(Script* script) => Scripts.FindCallee(script) as Callback;

    /// <summary>Returns the codec of a parameter. The index after the last parameter is that of the result.</summary>
    public Codec<T> Codec<T>(int index) => Unsafe.As<Codec<T>>(invoker.Codecs[index]);

    /// <summary>Stores this callback in a <c>std::function</c>.</summary>
    public BoundScript* Bind(Ref function)
    {
        BoundScript* bound;
        Error* error = Api.Bind(function, Scripts.Hold(this, invoker.Entry, Scripts.AssemblyOf(Delegate)), isSame, &bound);
        if (error != null)
        {
            Scripts.Drop(this);
            Errors.Throw(error);
        }
        return bound;
    }

    public void Subscribe(Ref source)
    {
        Error* error = Api.Subscribe(source, Scripts.Hold(this, invoker.Entry, Scripts.AssemblyOf(Delegate)), isSame);
        if (error != null)
        {
            Scripts.Drop(this);
            Errors.Throw(error);
        }
    }

    /// <summary>Ends the last subscription of an equal delegate.</summary>
    public void Unsubscribe(Ref source)
    {
        Error* error = Api.Unsubscribe(source, Scripts.Hold(this, invoker.Entry, Scripts.AssemblyOf(Delegate)), isSame);
        Scripts.Drop(this);
        Api.Check(error);
    }

    // Naming a method twice creates two delegates that are equal, so this compares them by value.
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte IsSame(nint left, nint right) =>
        Scripts.CalleeOf<Callback>(left).Delegate == Scripts.CalleeOf<Callback>(right).Delegate ? (byte)1 : (byte)0;
}

/// <summary>
/// A <c>std::function</c> that is reused for a different delegate in each call. Creating one takes several allocations,
/// and most C++ functions only call it. If C++ has stored a copy, that copy keeps the delegate, and the next call
/// creates a new function.
/// </summary>
internal sealed unsafe class ReusableFunction(nint shape, Invoker invoker)
{
    private Box? function;
    private Callback? callback;
    private BoundScript* bound;
    private int isInUse;

    /// <summary>Returns the function's address, or null while another call is using it.</summary>
    public byte* Begin(Delegate value)
    {
        if (Interlocked.Exchange(ref isInUse, 1) != 0)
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
        Volatile.Write(ref isInUse, 0);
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
        bound->Script.Loaded = Scripts.TieToAssembly(callback!, Scripts.AssemblyOf(callback!.Delegate));
        callback = null;
        function!.MirrorcRelease();
    }
}

/// <summary>
/// The codec of a <c>std::function</c>. Given the shape, <c>directions</c> returns the invoker with which C++ calls a
/// delegate, and a function that wraps a C++ function in a delegate.
/// </summary>
internal sealed unsafe class FunctionCodec<T> : Codec<T?> where T : Delegate
{
    private readonly Invoker invoker;
    private readonly Func<Box, T> wrap;
    private readonly ReusableFunction? reusable;

    public FunctionCodec(nint shape, Func<nint, (Invoker, Func<Box, T>)> directions) : base(shape)
    {
        (invoker, wrap) = directions(shape);
        // C++ would move from a function that it cannot copy, so such a function cannot be reused.
        reusable = Info.IsCopyable ? new(shape, invoker) : null;
    }

    /// <summary>Returns the original delegate if the function came from C#, so that <c>-=</c> finds its handler.</summary>
    public override T? Copy(byte* address, bool readOnly = false) =>
        Callback.FindCallee(Api.Bound(new(address, Shape)))?.Delegate as T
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
        byte* function = value is null || toChange || reusable is null ? null : reusable.Begin(value);
        return function != null ? new(function, Shape, reusable) : Make(value);
    }
}
