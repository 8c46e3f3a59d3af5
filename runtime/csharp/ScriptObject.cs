namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

/// <summary>
/// The managed half of an object of a <see cref="ScriptClass"/>. A reload replaces it, and keeps the native half.
/// </summary>
internal sealed unsafe class ScriptObject : Scripts.Subclass
{
    private readonly Script script;
    private readonly NativeClass native;

    /// <summary>Links a wrapper to the <c>given</c> native half. If that is zero, it creates one, which C# owns.</summary>
    public ScriptObject(NativeObject wrapper, ScriptClass type, NativeClass native, delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> invoke, nint given)
        : base(wrapper)
    {
        Class = type;
        this.native = native;
        Instance = given != 0 ? given : ClassApi.Create(type.Native);
        script = Scripts.Hold(this, invoke, type.Managed.Assembly);
        Owned owned = Own(native, ClassApi.AddressOf(Instance));
        if (given == 0)
        {
            Link(type.IsDefined);
            return;
        }
        owned.Relinquish()?.End();
        owned.WasPassedToCpp = true;
    }

    public ScriptClass Class { get; }

    /// <summary>Its <c>mirrorc::script::Instance</c>, or zero once it has been released.</summary>
    public nint Instance { get; private set; }

    /// <summary>The managed half that a reload has prepared to replace this one.</summary>
    public ScriptObject? Successor { get; private set; }

    /// <summary>Whether C# created it and never passed it to C++, so that it is destroyed with its assembly.</summary>
    public bool IsPrivate => Wrapper.MirrorcPlace is Owned { WasPassedToCpp: false };

    /// <summary>Creates the managed half of an object that has none. If that fails, the object behaves as its C++ base.</summary>
    public static void Attach(ScriptClass type, nint instance, bool isNew)
    {
        var request = new ScriptClass.Request { Instance = instance, Begun = static made => made.Link(false) };
        nint baseValues = isNew ? 0 : ClassApi.SaveBase(instance);
        try
        {
            type.Construct(request);
            if (!isNew)
            {
                request.Made!.FetchFields(static (_, exception) => ExceptionDispatchInfo.Throw(exception));
            }
            request.Made!.Link(true);
        }
        catch
        {
            request.Made?.Unlink();
            throw;
        }
        finally
        {
            if (!isNew)
            {
                ClassApi.RestoreBase(request.Made is { WasDestroyed: true } ? 0 : instance, baseValues);
            }
        }
    }

    /// <summary>Whether C++ has destroyed the native half.</summary>
    private bool WasDestroyed { get; set; }

    /// <summary>Constructs a successor. C++ keeps calling this half until <see cref="HandOver"/>.</summary>
    public void PrepareSuccessor(ScriptClass next)
    {
        var request = new ScriptClass.Request { Instance = Instance, Begun = made => Successor = made };
        nint baseValues = ClassApi.SaveBase(Instance);
        try
        {
            next.Construct(request);
        }
        finally
        {
            ClassApi.RestoreBase(Instance, baseValues);
        }
    }

    public void DropSuccessor()
    {
        if (Successor is { } successor)
        {
            Successor = null;
            Scripts.Drop(successor);
        }
    }

    /// <summary>Sends C++'s calls to the successor, and makes that the owner if C# owns the native half. It runs no script.</summary>
    public ScriptObject HandOver()
    {
        ScriptObject successor = Successor!;
        Successor = null;
        Unregister();
        // A share in a smart pointer is not handed over. It is released when this half is dropped.
        if (Wrapper.MirrorcPlace is Owned owned && owned.Holder(0, false) is null && owned.Relinquish() is { } claim)
        {
            bool wasKept = claim.Claim.Key != null;
            claim.End();
            (successor.Wrapper.MirrorcPlace as Owned)?.End();
            Owned next = successor.Own(native, ClassApi.AddressOf(Instance));
            next.WasPassedToCpp = true;
            if (wasKept)
            {
                next.MirrorcKey();
            }
        }
        successor.Link(false);
        return successor;
    }

    /// <summary>Makes C++ call this half. With <c>holdsFields</c>, C++ also reads and writes the properties here.</summary>
    public void Link(bool holdsFields)
    {
        if (Instance != 0)
        {
            Register();
            ClassApi.Bind(Instance, script, holdsFields ? script.Context : 0);
        }
    }

    /// <summary>Drops this half, and leaves the native half to behave as its C++ base.</summary>
    public void Unlink()
    {
        if (Instance != 0)
        {
            ClassApi.Bind(Instance, null, 0);
            Scripts.Drop(this);
        }
    }

    /// <summary>Gives each property the value that C++ has stored for it.</summary>
    public void FetchFields(Action<ScriptField, Exception> failed)
    {
        for (int index = 0; index < Class.Fields.Length && Instance != 0; index++)
        {
            try
            {
                Class.Fields[index].Fetch(Wrapper, ClassApi.StoredField(Instance, index));
            }
            catch (Exception exception)
            {
                failed(Class.Fields[index], exception);
            }
        }
    }

    public override void Released(bool byCpp)
    {
        Instance = 0;
        WasDestroyed = byCpp;
        DropSuccessor();
        base.Released(byCpp);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static Error* Read(nint peer, nuint field, byte* value)
    {
        try
        {
            ScriptObject self = Scripts.CalleeOf<ScriptObject>(peer);
            self.Class.Fields[field].Store(self.Wrapper, value);
            return null;
        }
        catch (Exception exception)
        {
            return Errors.From(exception);
        }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static Error* Write(nint peer, nuint field, byte* value)
    {
        try
        {
            ScriptObject self = Scripts.CalleeOf<ScriptObject>(peer);
            self.Class.Fields[field].Fetch(self.Wrapper, value);
            return null;
        }
        catch (Exception exception)
        {
            return Errors.From(exception);
        }
    }
}
