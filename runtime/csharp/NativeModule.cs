namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

/// <summary>The native side of one module. <see cref="Modules"/> has one of these for each.</summary>
public sealed unsafe class NativeModule
{
    internal delegate ReadOnlySpan<byte> Manifest();

    /// <summary>It stands for <c>mirrorc::World</c> among the ids of classes.</summary>
    internal const ulong WorldId = 1;

    private static readonly Lock gate = new();
    private static readonly List<NativeModule> all = [];
    private static readonly List<nint> libraries = [];

    private readonly string[] dependencies;
    private readonly ulong checksum;
    private readonly Manifest manifest;
    private readonly Func<ulong, NativeClass?> classOf;
    private readonly Action checkMirrors;
    private volatile Bindings* bindings;

    internal NativeModule(string name, string[] dependencies, ulong checksum, Manifest manifest, Func<ulong, NativeClass?> classOf, Action checkMirrors)
    {
        Name = name;
        this.dependencies = dependencies;
        this.checksum = checksum;
        this.manifest = manifest;
        this.classOf = classOf;
        this.checkMirrors = checkMirrors;
        all.Add(this);
    }

    /// <summary>
    /// Is given a module's name, and returns the address of its function
    /// <c>mirrorc_bindings_&lt;Module&gt;</c>, or zero to have the library found by that name.
    /// Set it before the first use of any binding.
    /// </summary>
    public static Func<string, nint>? Resolver { get; set; }

    /// <summary>The class of <c>mirrorc::World</c>, from whichever module reflects that.</summary>
    internal static NativeClass WorldClass
    {
        get
        {
            RuntimeHelpers.RunClassConstructor(typeof(Modules).TypeHandle);
            return ClassOf(WorldId) ?? throw new InvalidOperationException("No module reflects a world. Add `REFLECT() using FWorld = mirrorc::World;` to a header.");
        }
    }

    /// <summary>As the project file has it.</summary>
    public string Name { get; }

    /// <summary>Finds and checks its library, and those of its dependencies, now. Otherwise the first use of a binding does.</summary>
    /// <exception cref="DllNotFoundException">No library has the module.</exception>
    /// <exception cref="BindingMismatchException">It was generated from other headers.</exception>
    public void Load()
    {
        if (bindings == null)
        {
            LoadOnce();
        }
    }

    internal Table* Find(ReadOnlySpan<byte> name)
    {
        Load();
        fixed (byte* terminated = name)
        {
            return Api.FindTable(bindings, terminated);
        }
    }

    /// <summary>The wrapper of the polymorphic class with this id, in any module.</summary>
    internal static NativeClass? ClassOf(ulong id)
    {
        foreach (NativeModule module in all)
        {
            if (module.classOf(id) is { } found)
            {
                return found;
            }
        }
        return null;
    }

    private void LoadOnce()
    {
        lock (gate)
        {
            // Its functions take their value structs and enums, and would not notice a change in those.
            all.FindAll(other => Array.IndexOf(dependencies, other.Name) >= 0).ForEach(static other => other.Load());
            Bindings* found = ((delegate* unmanaged[Cdecl]<Bindings*>)EntryPoint())();
            if (found->Version != Api.Version)
            {
                throw new BindingMismatchException($"The bindings of {Name} and its library come from different versions of mirrorc.");
            }
            fixed (byte* terminated = manifest())
            {
                Api.Verify(found, checksum, terminated);
            }
            checkMirrors();
            if (Api.Functions == null)
            {
                Api.Functions = found->Api;
                Site.Owner = Api.NewOwner();
            }
            bindings = found;
        }
    }

    private nint EntryPoint()
    {
        nint entry = Resolver?.Invoke(Name) ?? 0;
        string symbol = "mirrorc_bindings_" + Name;
        bool Exports(nint library) => NativeLibrary.TryGetExport(library, symbol, out entry);

        // A library that is in the process already comes first, since a second copy would have its own state.
        if (entry != 0 || Exports(NativeLibrary.GetMainProgramHandle()) || libraries.Exists(Exports))
        {
            return entry;
        }

        // A module that is a static library lies in the library of one that depends on it.
        foreach (NativeModule module in (NativeModule[])[this, .. all.FindAll(other => Array.IndexOf(other.dependencies, Name) >= 0)])
        {
            if (NativeLibrary.TryLoad(module.Name, typeof(NativeModule).Assembly, null, out nint library) && Exports(library))
            {
                libraries.Add(library);
                return entry;
            }
        }

        // This throws the loader's own account of what it tried.
        nint loaded = NativeLibrary.Load(Name, typeof(NativeModule).Assembly, null);
        return Exports(loaded) ? entry : throw new DllNotFoundException($"The library {Name} lacks {symbol}: build it with C# bindings on.");
    }
}

/// <summary>Each module that has bindings, under its own name.</summary>
public static partial class Modules;
