namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>The classes that one <see cref="ScriptAssembly"/> has defined in C++.</summary>
internal sealed unsafe class ScriptClasses : IDisposable
{
    private GCHandle<ScriptClasses> handle;
    private nint native;

    /// <summary>The classes, by the address of their <c>mirrorc::Type</c>.</summary>
    public Dictionary<nint, ScriptClass> Defined { get; } = [];

    /// <summary>The assembly's C++ side. It is opened on first use, by when a class has loaded the module of its base.</summary>
    private nint Native
    {
        get
        {
            if (native == 0)
            {
                handle = new(this);
                var callbacks = new ClassApi.Callbacks { Attach = &Attach, Read = &ScriptObject.Read, Write = &ScriptObject.Write };
                native = ClassApi.Open(callbacks, GCHandle<ScriptClasses>.ToIntPtr(handle));
            }
            return native;
        }
    }

    /// <summary>
    /// Defines all the classes, or throws and changes nothing. It returns a sentence for each field whose values were
    /// lost.
    /// </summary>
    public string[] Define(List<ScriptClass> classes)
    {
        if (classes.Count == 0)
        {
            return [];
        }
        var types = new nint[classes.Count];
        string[] notes;
        try
        {
            classes.ForEach(type => type.Declare(Native));
            notes = ClassApi.Define(Native, types);
        }
        catch (InvalidOperationException mistake)
        {
            throw new ScriptLoadException(mistake.Message);
        }
        finally
        {
            ClassApi.DiscardDeclarations(Native);
        }

        for (int index = 0; index < types.Length; index++)
        {
            Defined.GetValueOrDefault(types[index])?.Withdraw();
            Defined[types[index]] = classes[index];
            classes[index].Publish(types[index], isDefined: true);
        }
        return notes;
    }

    /// <summary>Removes a class, and returns the number of objects that are left without it.</summary>
    public nuint Remove(ScriptClass type)
    {
        Defined.Remove(type.Native);
        type.Withdraw();
        return ClassApi.Remove(Native, type.Native);
    }

    public void AttachMissing(ScriptClass type) => ClassApi.AttachMissing(Native, type.Native);

    public void Dispose()
    {
        foreach (ScriptClass type in (ScriptClass[])[.. Defined.Values])
        {
            Remove(type);
        }
        if (native != 0)
        {
            ClassApi.Close(native);
            handle.Dispose();
            native = 0;
        }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static Error* Attach(nint context, nint type, nint instance, byte isNew)
    {
        try
        {
            ScriptObject.Attach(GCHandle<ScriptClasses>.FromIntPtr(context).Target.Defined[type], instance, isNew != 0);
            return null;
        }
        catch (Exception exception)
        {
            return Errors.From(exception);
        }
    }
}
