namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;

/// <summary>The result of loading the scripts.</summary>
/// <param name="Error">Null on success. Otherwise it says why the load was refused, and the previous scripts are still running.</param>
/// <param name="Notes">A sentence for each thing that a successful load could not carry over.</param>
public sealed record ScriptLoad(string? Error, IReadOnlyList<string> Notes);

/// <summary>A mistake in the scripts. Its message is all that their author needs to see.</summary>
internal sealed class ScriptLoadException(string message) : Exception(message)
{
    /// <summary>Runs a script's code. If that throws, the message names it as <c>culprit</c>.</summary>
    public static void RunScriptCode(string culprit, Action action)
    {
        try
        {
            action();
        }
        catch (Exception exception) when (exception is not ScriptLoadException)
        {
            throw new ScriptLoadException(Describe(culprit, exception));
        }
    }

    /// <summary>Describes an exception, with only the scripts' own stack frames.</summary>
    public static string Describe(string culprit, Exception exception)
    {
        Exception cause = exception is TypeInitializationException { InnerException: { } inner } ? inner : exception;
        var frames = new StackTrace(cause, true).GetFrames().Where(static frame => frame.GetMethod()?.Module.Assembly.IsCollectible == true);
        return $"{culprit} threw {cause.GetType()}: {cause.Message}\n{new StackTrace(frames)}".TrimEnd();
    }
}

/// <summary>
/// An assembly of scripts that can be rebuilt while the program runs. Its classes that derive from scriptable C++
/// classes become reflected types. Use it from one thread, while no script is running. The bindings must be in another
/// assembly.
/// </summary>
public sealed class ScriptAssembly(string path) : IDisposable
{
    /// <summary>
    /// A build writes its files in several steps, so a file must be unchanged for this long before it is loaded.
    /// </summary>
    private static readonly TimeSpan settlingTime = TimeSpan.FromMilliseconds(100);

    private readonly string path = Path.GetFullPath(path);
    private readonly ScriptClasses classes = new();
    private readonly List<WeakReference> unloaded = [];
    private ScriptContext? context;
    private (DateTime, long) seen, tried;
    private long seenAt, polledAt;

    /// <summary>Loads the file, in place of the version that is running. After a failure, that version keeps running.</summary>
    public ScriptLoad Load()
    {
        seen = tried = Stamp();
        ScriptLoad result = Replace();
        // A context has native memory that the collector does not count, so without this it might not be freed for a
        // long time.
        GC.Collect();
        unloaded.RemoveAll(static context => !context.IsAlive);
        return result;
    }

    /// <summary>Loads the file if it has changed, and otherwise returns null. Call this once in each frame.</summary>
    public ScriptLoad? Poll()
    {
        // Checking the file allocates, which should not happen in every frame.
        if (Stopwatch.GetElapsedTime(polledAt) < settlingTime / 2)
        {
            return null;
        }
        polledAt = Stopwatch.GetTimestamp();
        (DateTime, long) stamp = Stamp();
        if (stamp != seen)
        {
            (seen, seenAt) = (stamp, Stopwatch.GetTimestamp());
        }
        // A rebuild may delete the file first.
        return stamp != tried && stamp != default && Stopwatch.GetElapsedTime(seenAt) >= settlingTime ? Load() : null;
    }

    /// <summary>Runs the collector, and counts the old versions that something still refers to, such as a thread or a static event.</summary>
    public int CountLingering()
    {
        // Unloading takes several collections, with finalizers between them.
        for (int round = 0; round < 10 && unloaded.Count > 0; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            unloaded.RemoveAll(static context => !context.IsAlive);
        }
        return unloaded.Count;
    }

    /// <summary>Unloads the scripts. The objects that C++ owns keep their properties, and behave as their C++ bases.</summary>
    public void Dispose()
    {
        classes.Dispose();
        Unload(context);
        context = null;
    }

    private (DateTime, long) Stamp() => new FileInfo(path) is { Exists: true } file ? (file.LastWriteTimeUtc, file.Length) : default;

    // If this were inlined, it could leave a reference to the old context on its caller's stack.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private ScriptLoad Replace()
    {
        var next = new ScriptContext(path);
        var reload = new Reload(classes);
        try
        {
            next.LoadScripts();
            reload.Prepare(next, context);
        }
        catch (Exception exception)
        {
            reload.Undo();
            Unload(next);
            reload.AttachMissing();
            return new(exception is ScriptLoadException ? exception.Message : $"{path} cannot be loaded: {exception.Message}", []);
        }
        reload.Commit();
        Unload(context);
        context = next;
        reload.AttachMissing();
        reload.NotifyReloaded();
        return new(null, reload.Notes);
    }

    private void Unload(ScriptContext? old)
    {
        if (old is not null)
        {
            unloaded.Add(new(old, trackResurrection: true));
            old.Unload();
        }
    }
}
