namespace Mirrorc;

using System;

/// <summary>Calls a delegate with the arguments of a call from C++.</summary>
internal unsafe delegate void Invoker<in T>(T callback, byte** arguments, byte* result);

/// <summary>A <c>std::function</c>. <c>directions</c> is given the shape, and gives a way in and a way out.</summary>
internal sealed unsafe class FunctionCodec<T> : Codec<T?> where T : Delegate
{
    private sealed class Callback(T callback, Invoker<T> invoke) : Callee
    {
        public T Original => callback;

        public override void Invoke(uint slot, byte** arguments, byte* result) => invoke(callback, arguments, result);
    }

    private readonly Invoker<T> invoke;
    private readonly Func<Box, T> wrap;

    public FunctionCodec(nint shape, Func<nint, (Invoker<T>, Func<Box, T>)> directions) : base(shape) =>
        (invoke, wrap) = directions(shape);

    /// <summary>The very delegate that was stored, where that is known, so that <c>-=</c> finds its handler.</summary>
    public override T? Copy(byte* address, bool readOnly = false) =>
        Scripts.Behind(Api.Bound(new(address, Shape))) is Callback stored ? stored.Original
        : Api.IsCallable(new(address, Shape)) ? wrap(Box.CopyOf(Shape, address)) : null;

    public override void Write(byte* address, T? value, Place? holder)
    {
        if (value is null)
        {
            Api.Clear(new(address, Shape));
            return;
        }
        var callback = new Callback(value, invoke);
        Type owner = value.Target?.GetType() ?? value.Method.DeclaringType ?? typeof(T);
        Error* error = Api.Bind(new(address, Shape), Scripts.Hold(callback, owner.Assembly));
        if (error != null)
        {
            Scripts.Drop(callback);
            Errors.Throw(error);
        }
    }
}
