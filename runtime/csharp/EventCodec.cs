namespace Mirrorc;

using System;

/// <summary>
/// The codec of a <c>mirrorc::Event</c>. Each part of a combined delegate is a separate subscription, as in C#.
/// </summary>
internal sealed unsafe class EventCodec<T>(nint shape, Func<nint, Invoker> makeInvoker) where T : Delegate
{
    private readonly Invoker invoker = makeInvoker(shape);

    public void Add(byte* address, T? handlers)
    {
        foreach (T handler in Delegate.EnumerateInvocationList(handlers))
        {
            new Callback(invoker) { Delegate = handler }.Subscribe(new(address, shape));
        }
    }

    public void Remove(byte* address, T? handlers)
    {
        foreach (T handler in Delegate.EnumerateInvocationList(handlers))
        {
            new Callback(invoker) { Delegate = handler }.Unsubscribe(new(address, shape));
        }
    }

    public void Add(NativeObject owner, nint offset, T? handlers)
    {
        Add(owner.MirrorcRoot + offset, handlers);
        GC.KeepAlive(owner);
    }

    public void Remove(NativeObject owner, nint offset, T? handlers)
    {
        // The subscriptions of an object that is gone have ended with it.
        if (owner.IsAlive)
        {
            Remove(owner.MirrorcRoot + offset, handlers);
        }
        GC.KeepAlive(owner);
    }
}
