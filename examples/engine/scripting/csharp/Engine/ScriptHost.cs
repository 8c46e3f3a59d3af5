using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using Game;
using Mirrorc;

namespace Engine;

/// <summary>What C++ calls to load and unload the scripts. This assembly itself stays loaded.</summary>
public static class ScriptHost
{
    private static AssemblyLoadContext? context;

    /// <summary>Attaches one of each behaviour in an assembly. Returns zero if that fails.</summary>
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static int Load(nint path, nint stage)
    {
        try
        {
            // A stream leaves the file free for the next build to replace.
            using FileStream file = File.OpenRead(Marshal.PtrToStringUTF8(path)!);
            context = new AssemblyLoadContext("Scripts", isCollectible: true);
            foreach (Type type in context.LoadFromStream(file).GetExportedTypes())
            {
                if (type.IsSubclassOf(typeof(CBehaviour)) && !type.IsAbstract)
                {
                    // From here on, C++ alone decides how long it lives.
                    using var behaviour = (CBehaviour)Activator.CreateInstance(type)!;
                    Native.Borrow<CStage>(stage)!.Attach(behaviour);
                }
            }
            return 1;
        }
        catch (Exception exception)
        {
            // It would end the process if it reached C++.
            Console.Error.WriteLine(exception);
            return 0;
        }
    }

    /// <summary>Returns zero if the scripts could not be collected.</summary>
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static int Unload()
    {
        WeakReference unloading = BeginUnload();
        for (int round = 0; round < 10 && unloading.IsAlive; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return unloading.IsAlive ? 0 : 1;
    }

    // Inlined, it could leave the context in its caller's frame.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference BeginUnload()
    {
        var unloading = new WeakReference(context, trackResurrection: true);
        context?.Unload();
        context = null;
        return unloading;
    }
}
