namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;

/// <summary>What came of loading the scripts.</summary>
/// <param name="Error">Null on success. Otherwise it says why the scripts that were there before are still running.</param>
/// <param name="Notes">A sentence for each thing that a successful load could not carry over.</param>
public sealed record ScriptLoad(string? Error, IReadOnlyList<string> Notes);

/// <summary>Its message is all that the author of the scripts needs to see.</summary>
internal sealed class ScriptLoadException(string message) : Exception(message)
{
    /// <summary>Runs a script's code. <c>culprit</c> names that code if it throws.</summary>
    public static void Blame(string culprit, Action action)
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

    /// <summary>It lists only the scripts' own stack frames.</summary>
    public static string Describe(string culprit, Exception exception)
    {
        Exception cause = exception is TypeInitializationException { InnerException: { } inner } ? inner : exception;
        var frames = new StackTrace(cause, true).GetFrames().Where(static frame => frame.GetMethod()?.Module.Assembly.IsCollectible == true);
        return $"{culprit} threw {cause.GetType()}: {cause.Message}\n{new StackTrace(frames)}".TrimEnd();
    }
}

/// <summary>
/// An assembly of scripts that can be rebuilt while the program runs. Its classes that derive from scriptable C++ classes become
/// run-time types. Call it from one thread, while no script is running. It must be another assembly than the bindings.
/// </summary>
public sealed class ScriptAssembly(string path) : IDisposable
{
    /// <summary>A build writes its files in several steps, so a file must have been still for this long.</summary>
    private static readonly TimeSpan settlingTime = TimeSpan.FromMilliseconds(100);

    private readonly string path = Path.GetFullPath(path);
    private readonly ScriptClasses classes = new();
    private readonly List<WeakReference> unloaded = [];
    private ScriptContext? context;
    private (DateTime, long) seen, tried;
    private long seenAt, polledAt;

    /// <summary>Loads the file, in place of the version that is running. After a failure that version goes on.</summary>
    public ScriptLoad Load()
    {
        seen = tried = Stamp();
        ScriptLoad result = Replace();
        // A context holds native memory that the collector does not count, so it might wait for a long time.
        GC.Collect();
        unloaded.RemoveAll(static context => !context.IsAlive);
        return result;
    }

    /// <summary>Call this each frame. It loads the file if that has changed, and otherwise gives null.</summary>
    public ScriptLoad? Poll()
    {
        // Looking at the file allocates, which a frame should not.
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

    /// <summary>Unloads the scripts. The objects that C++ holds keep their properties, and behave as their C++ bases.</summary>
    public void Dispose()
    {
        classes.Dispose();
        Unload(context);
        context = null;
    }

    private (DateTime, long) Stamp() => new FileInfo(path) is { Exists: true } file ? (file.LastWriteTimeUtc, file.Length) : default;

    // Inlined, it could leave the old context in its caller's frame.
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
        reload.Announce();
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
