namespace Mirrorc;

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime.Loader;

/// <summary>
/// The load context of one version of the scripts, and of the libraries beside them. It reads each file into memory, so
/// that none is locked.
/// </summary>
internal sealed class ScriptContext(string path) : AssemblyLoadContext(Path.GetFileName(path), isCollectible: true)
{
    private static readonly Assembly bindings = typeof(ScriptContext).Assembly;

    /// <exception cref="ScriptLoadException">The file is damaged, or was built against other bindings.</exception>
    public Assembly LoadScripts()
    {
        Assembly scripts = LoadCopy(path);
        string beside = Beside(bindings.GetName());
        if (File.Exists(beside) && VersionOf(File.ReadAllBytes(beside)) != bindings.ManifestModule.ModuleVersionId)
        {
            throw new ScriptLoadException($"{beside} has changed since the program started, as it does when a C++ header changes. Restart the program.");
        }
        // The libraries are loaded now, since the next build may be writing them by the time that a script needs one.
        LoadReferences(scripts);
        return scripts;
    }

    protected override Assembly? Load(AssemblyName name) =>
        name.Name == bindings.GetName().Name ? bindings : File.Exists(Beside(name)) && !IsUsedByBindings(name) ? LoadCopy(Beside(name)) : null;

    /// <summary>
    /// Whether the bindings refer to this library too, as they may for a mirror. Both must then use the same copy.
    /// </summary>
    private static bool IsUsedByBindings(AssemblyName name) => Array.Exists(bindings.GetReferencedAssemblies(), other => other.Name == name.Name);

    private static Guid VersionOf(byte[] image)
    {
        using var file = new PEReader(new MemoryStream(image));
        MetadataReader metadata = file.GetMetadataReader();
        return metadata.GetGuid(metadata.GetModuleDefinition().Mvid);
    }

    /// <summary>
    /// Detects a file that is still being copied, which is short or has zeros in its last section. .NET would notice
    /// that only when it ran the code.
    /// </summary>
    private static bool IsWhole(byte[] image)
    {
        try
        {
            SectionHeader last = new PEHeaders(new MemoryStream(image)).SectionHeaders.MaxBy(static section => section.PointerToRawData);
            long end = (long)last.PointerToRawData + last.SizeOfRawData;
            return end <= image.Length && image.AsSpan(last.PointerToRawData, last.SizeOfRawData).ContainsAnyExcept((byte)0);
        }
        catch (Exception exception) when (exception is BadImageFormatException or InvalidOperationException or ArgumentException)
        {
            return false;
        }
    }

    private string Beside(AssemblyName name) => Path.Combine(Path.GetDirectoryName(path)!, name.Name + ".dll");

    private void LoadReferences(Assembly assembly)
    {
        foreach (AssemblyName name in assembly.GetReferencedAssemblies())
        {
            if (File.Exists(Beside(name)) && !Assemblies.Any(loaded => loaded.GetName().Name == name.Name)
                && LoadFromAssemblyName(name) is var library && GetLoadContext(library) == this)
            {
                LoadReferences(library);
            }
        }
    }

    private Assembly LoadCopy(string file)
    {
        byte[] image = File.ReadAllBytes(file);
        if (!IsWhole(image))
        {
            throw new ScriptLoadException($"{file} is not a whole .NET assembly.");
        }
        string symbols = Path.ChangeExtension(file, ".pdb");
        return LoadFromStream(new MemoryStream(image), File.Exists(symbols) ? new MemoryStream(File.ReadAllBytes(symbols)) : null);
    }
}
