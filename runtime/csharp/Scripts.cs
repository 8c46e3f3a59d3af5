namespace Mirrorc;

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

/// <summary>Managed code that C++ can call: a delegate, or an object with overrides.</summary>
internal abstract unsafe class Callee
{
    public GCHandle<Callee> Handle;
    public Scripts.Session? Session;

    /// <summary>Runs once C++ will not call it again, because C++ has released it or its assembly is unloading.</summary>
    public virtual void Released(bool byCpp)
    {
    }

    /// <summary>Runs just before its assembly unloads.</summary>
    public virtual void Unloading()
    {
    }
}

/// <summary>Keeps each callee alive until C++ releases it or its assembly unloads.</summary>
internal static unsafe class Scripts
{
    /// <summary>The callees of one load context.</summary>
    internal sealed class Session
    {
        public readonly HashSet<Callee> Callees = [];

        // This is never freed, because C++ reads it for as long as it stores a script.
        public readonly int* Loaded = (int*)NativeMemory.Alloc(sizeof(int));

        public Session() => *Loaded = 1;
    }

    /// <summary>An object whose C# class derives from a scriptable class.</summary>
    internal class Subclass(NativeObject wrapper) : Callee
    {
        private byte* address;
        private bool isRegistered;

        public NativeObject Wrapper => wrapper;

        public void Constructed(NativeClass type, Error* error, void* made)
        {
            if (error != null)
            {
                Drop(this);
                Errors.Throw(error);
            }
            Own(type, made);
            Register();
        }

        public override void Released(bool byCpp)
        {
            Unregister();
            if (byCpp && address != null)
            {
                Api.Invalidate(address, wrapper.MirrorcClass.Size);
            }
            (wrapper.MirrorcPlace as Owned)?.End();
        }

        public override void Unloading()
        {
            if (wrapper.MirrorcPlace is Owned { WasPassedToCpp: false } owned)
            {
                owned.MirrorcRelease();
            }
        }

        protected Owned Own(NativeClass type, void* made)
        {
            wrapper.MirrorcOwn(type, made, true);
            address = (byte*)made;
            return (Owned)wrapper.MirrorcPlace!;
        }

        /// <summary>Makes the wrapper the one that C# gets for a pointer to the object.</summary>
        protected void Register()
        {
            objects[(nint)address] = wrapper;
            isRegistered = true;
        }

        protected void Unregister()
        {
            if (isRegistered)
            {
                objects.TryRemove((nint)address, out _);
                isRegistered = false;
            }
        }
    }

    private static readonly delegate* unmanaged[Cdecl]<nint, void> release = &Release;
    private static readonly Lock gate = new();
    private static readonly Session permanent = new();
    private static readonly Dictionary<AssemblyLoadContext, Session> collectible = [];
    private static readonly ConcurrentDictionary<nint, NativeObject> objects = new();

    /// <summary>Returns the script object at an address if it is a <c>type</c>, and otherwise null.</summary>
    public static NativeObject? Find(byte* address, NativeClass type) =>
        type.IsPolymorphic && objects.TryGetValue((nint)address, out NativeObject? found) && found.MirrorcClass.Extends(type) ? found : null;

    /// <summary>Returns the assembly whose unloading must disable a delegate.</summary>
    public static Assembly AssemblyOf(Delegate? callback)
    {
        foreach (Delegate part in Delegate.EnumerateInvocationList(callback))
        {
            if ((part.Target?.GetType() ?? part.Method.DeclaringType)?.Assembly is { IsCollectible: true } home)
            {
                return home;
            }
        }
        return typeof(Scripts).Assembly;
    }

    /// <summary>
    /// Keeps a callee alive, and returns the struct through which C++ calls it. <c>home</c> is the assembly that has
    /// its code.
    /// </summary>
    public static Script Hold(Callee callee, delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> invoke, Assembly home)
    {
        callee.Handle = new(callee);
        return new() { Context = GCHandle<Callee>.ToIntPtr(callee.Handle), Invoke = invoke, Release = release, Loaded = TieToAssembly(callee, home) };
    }

    /// <summary>Ties a callee to an assembly, and returns the flag that says whether that is loaded.</summary>
    public static int* TieToAssembly(Callee callee, Assembly home)
    {
        lock (gate)
        {
            callee.Session?.Callees.Remove(callee);
            callee.Session = SessionOf(home.IsCollectible ? home : typeof(Scripts).Assembly);
            callee.Session.Callees.Add(callee);
            return callee.Session.Loaded;
        }
    }

    /// <summary>
    /// Returns the callee of a script, or null if it belongs to another language or another copy of the bindings.
    /// </summary>
    public static Callee? FindCallee(Script* script) => script != null && (nint)script->Release == (nint)release ? CalleeOf<Callee>(script->Context) : null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T CalleeOf<T>(nint context) where T : Callee => Unsafe.As<T>(GCHandle<Callee>.FromIntPtr(context).Target);

    /// <summary>
    /// Returns the script object that C++ is calling. The context must come from a constructor of <typeparamref
    /// name="T"/>.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T ObjectOf<T>(nint context) where T : NativeObject => Unsafe.As<T>(CalleeOf<Subclass>(context).Wrapper);

    public static void Drop(Callee callee, bool byCpp = false)
    {
        lock (gate)
        {
            if (callee.Session?.Callees.Remove(callee) != true)
            {
                return;
            }
            callee.Handle.Dispose();
        }
        callee.Released(byCpp);
    }

    public static Callee[] CalleesOf(AssemblyLoadContext context)
    {
        lock (gate)
        {
            return collectible.TryGetValue(context, out Session? session) ? [.. session.Callees] : [];
        }
    }

    /// <summary>Makes the bindings free their resources when they are unloaded, if they are collectible.</summary>
    public static void PrepareForUnloading()
    {
        lock (gate)
        {
            SessionOf(typeof(Scripts).Assembly);
        }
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
        Array.ForEach(callees, static callee => Drop(callee));
        if (context == AssemblyLoadContext.GetLoadContext(typeof(Scripts).Assembly))
        {
            Reaper.EndAll();
        }
        Errors.Forget();
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Release(nint context) => Drop(CalleeOf<Callee>(context), true);
}
