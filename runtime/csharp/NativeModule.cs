namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

/// <summary>The native side of one module. <see cref="Modules"/> has one of these for each.</summary>
/// <remarks>
/// <para>On first use, a module's bindings look for the function <c>mirrorc_bindings_&lt;Module&gt;</c>. They try, in
/// order:</para>
/// <list type="bullet">
/// <item><see cref="Resolver"/>, if the host has set it;</item>
/// <item>the program itself, and the libraries of the modules that are already loaded;</item>
/// <item>the library named after the module, such as <c>libGame.so</c> or <c>Game.dll</c>, and then the libraries of
/// the modules that depend on it.</item>
/// </list>
/// <para>The bindings then compare checksums with the library and its dependencies, and throw <see
/// cref="BindingMismatchException"/> if they differ.</para>
/// </remarks>
public sealed unsafe class NativeModule
{
    internal delegate ReadOnlySpan<byte> Manifest();

    /// <summary>The class id that is reserved for <c>mirrorc::World</c>.</summary>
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
    /// A function that maps a module's name to the address of <c>mirrorc_bindings_&lt;Module&gt;</c>, or returns zero
    /// for the usual search. With it, a statically linked program need not export anything. Set it before the first use
    /// of any binding.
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

    /// <summary>The module's name in the project file.</summary>
    public string Name { get; }

    /// <summary>
    /// Finds and checks the module's library and those of its dependencies, as in <c>Modules.Game.Load()</c>. Otherwise
    /// the first use of a binding does that.
    /// </summary>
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

    /// <summary>Returns the polymorphic class with this id, from any module.</summary>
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
            // This module's functions take the value structs and enums of its dependencies, and would not notice a
            // change in those.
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

        // A module that is a static library is linked into the library of a module that depends on it.
        foreach (NativeModule module in (NativeModule[])[this, .. all.FindAll(other => Array.IndexOf(other.dependencies, Name) >= 0)])
        {
            if (NativeLibrary.TryLoad(module.Name, typeof(NativeModule).Assembly, null, out nint library) && Exports(library))
            {
                libraries.Add(library);
                return entry;
            }
        }

        // This throws the loader's own exception, which lists the paths that it tried.
        nint loaded = NativeLibrary.Load(Name, typeof(NativeModule).Assembly, null);
        return Exports(loaded) ? entry : throw new DllNotFoundException($"The library {Name} lacks {symbol}: build it with C# bindings on.");
    }
}

/// <summary>Each module that has bindings, under its own name.</summary>
public static partial class Modules;
