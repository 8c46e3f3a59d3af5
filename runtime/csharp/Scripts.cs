namespace Mirrorc;

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

/// <summary>Managed code that C++ holds on to.</summary>
internal abstract unsafe class Callee
{
    public GCHandle Handle;
    public Scripts.Session? Session;

    public abstract void Invoke(uint slot, byte** arguments, byte* result);

    /// <summary>C++ will not call it again.</summary>
    public virtual void Released()
    {
    }

    /// <summary>Its assembly is about to unload.</summary>
    public virtual void Unloading()
    {
    }
}

/// <summary>Keeps what C++ may call alive, until C++ lets go of it or its assembly unloads.</summary>
internal static unsafe class Scripts
{
    /// <summary>The callees of one load context.</summary>
    internal sealed class Session
    {
        public readonly HashSet<Callee> Callees = [];

        // Never freed: C++ reads it for as long as it holds a script.
        public readonly int* Loaded = (int*)NativeMemory.Alloc(sizeof(int));

        public Session() => *Loaded = 1;
    }

    /// <summary>An object of a class that derives from a scriptable one, while it is constructed and after.</summary>
    internal sealed class Subclass(NativeObject wrapper) : Callee
    {
        private byte* address;

        public override void Invoke(uint slot, byte** arguments, byte* result) => wrapper.MirrorcDispatch(slot, arguments, result);

        public void Constructed(NativeClass type, Error* error, void* made)
        {
            if (error != null)
            {
                Drop(this);
                Errors.Throw(error);
            }
            wrapper.MirrorcOwn(type, made, true);
            address = (byte*)made;
            objects[(nint)made] = wrapper;
        }

        public override void Released()
        {
            objects.TryRemove((nint)address, out _);
            if (wrapper.MirrorcPlace is Owned owned)
            {
                Api.Invalidate(owned.End(), wrapper.MirrorcClass.Size);
            }
        }

        public override void Unloading()
        {
            if (wrapper.MirrorcPlace is Owned { WasLent: false } owned)
            {
                owned.MirrorcRelease();
            }
        }
    }

    private static readonly delegate* unmanaged<nint, uint, byte**, byte*, Error*> invoke = &Invoke;
    private static readonly Lock gate = new();
    private static readonly Session permanent = new();
    private static readonly Dictionary<AssemblyLoadContext, Session> collectible = [];
    private static readonly ConcurrentDictionary<nint, NativeObject> objects = new();

    /// <summary>The script object at an address, if it can stand for <c>type</c>.</summary>
    public static NativeObject? Find(byte* address, NativeClass type) =>
        address != null && objects.TryGetValue((nint)address, out NativeObject? found) && found.MirrorcClass.Extends(type) ? found : null;

    /// <summary><c>owner</c> is the assembly of the code that will be called.</summary>
    public static Script Hold(Callee callee, Assembly owner)
    {
        lock (gate)
        {
            callee.Session = SessionOf(owner.IsCollectible ? owner : typeof(Scripts).Assembly);
            callee.Session.Callees.Add(callee);
            callee.Handle = GCHandle.Alloc(callee);
            return new() { Context = GCHandle.ToIntPtr(callee.Handle), Invoke = invoke, Release = &Release, Loaded = callee.Session.Loaded };
        }
    }

    /// <summary>Null if the script is another language's, or another assembly's.</summary>
    public static Callee? Behind(Script* script) => script != null && (nint)script->Invoke == (nint)invoke ? CalleeOf(script->Context) : null;

    public static void Drop(Callee callee)
    {
        lock (gate)
        {
            if (callee.Session?.Callees.Remove(callee) != true)
            {
                return;
            }
            callee.Handle.Free();
        }
        callee.Released();
    }

    private static Session SessionOf(Assembly owner)
    {
        if (!owner.IsCollectible || AssemblyLoadContext.GetLoadContext(owner) is not { } context)
        {
            return permanent;
        }
        if (!collectible.TryGetValue(context, out Session? session))
        {
            collectible[context] = session = new();
            context.Unloading += Unload;
        }
        return session;
    }

    private static void Unload(AssemblyLoadContext context)
    {
        Session? session;
        Callee[] callees;
        lock (gate)
        {
            if (!collectible.Remove(context, out session))
            {
                return;
            }
            callees = [.. session.Callees];
        }
        Array.ForEach(callees, static callee => callee.Unloading());
        Volatile.Write(ref *session.Loaded, 0);
        Array.ForEach(callees, Drop);
        Errors.Forget();
    }

    private static Callee CalleeOf(nint context) => Unsafe.As<Callee>(GCHandle.FromIntPtr(context).Target!);

    [UnmanagedCallersOnly]
    private static Error* Invoke(nint context, uint slot, byte** arguments, byte* result)
    {
        try
        {
            CalleeOf(context).Invoke(slot, arguments, result);
            return null;
        }
        catch (Exception exception)
        {
            return Errors.From(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static void Release(nint context) => Drop(CalleeOf(context));
}
