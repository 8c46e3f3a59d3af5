namespace Mirrorc;

/// <summary>Controls when, and on which thread, the C++ objects that C# has dropped are destroyed.</summary>
/// <remarks>
/// <para>By default, <c>Dispose</c> runs the destructor at once on the calling thread. A collected object is destroyed
/// by the thread that created it, when that thread next gets an object from C++ or calls <see cref="RunPending"/>. If
/// that thread has ended, the next thread that destroys objects takes over.</para>
/// <para>To run every destructor on the game thread, call <see cref="UseThisThread"/> there once, and <see
/// cref="RunPending"/> at the end of each frame.</para>
/// <para>Destructors never run on the finalizer thread, or when the process exits.</para>
/// </remarks>
public static class Destructors
{
    /// <summary>Destroys the collected objects that belong to this thread, or to a thread that has ended.</summary>
    public static void RunPending() => Reaper.Current.Reap();

    /// <summary>
    /// Makes this thread run every destructor until it ends, even for an object that another thread disposes. It runs
    /// them only in <see cref="RunPending"/>, or when it disposes an object itself.
    /// </summary>
    /// <remarks>
    /// Call this before other threads create objects, because each thread has to hand over the objects that it created
    /// earlier.
    /// </remarks>
    public static void UseThisThread() => Reaper.Current.Choose();
}
