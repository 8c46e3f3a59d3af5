namespace Mirrorc;

/// <summary>
/// Says when and where the C++ objects that C# has dropped are destroyed. By default the thread that
/// made an object destroys it, when it next asks C++ for an object after a garbage collection.
/// </summary>
public static class Destructors
{
    /// <summary>Destroys now what the collector has found, of this thread's objects and of those whose thread has ended.</summary>
    public static void RunPending() => Reaper.Current.Reap();

    /// <summary>
    /// Has this thread run every destructor from now on, even for an object that another thread disposes. It
    /// runs them only in <see cref="RunPending"/>, or when it disposes an object itself. The choice ends with the thread.
    /// </summary>
    public static void UseThisThread() => Reaper.Current.Choose();
}
