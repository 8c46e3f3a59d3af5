namespace Mirrorc;

/// <summary>Every generated wrapper has this, for the functions of <see cref="Native"/>.</summary>
public interface INativeClass<TSelf> where TSelf : NativeObject
{
    /// <summary>Its C++ class.</summary>
    static abstract NativeClass Class { get; }
}

/// <summary>Names an object that the host may move, as an entity's id names its component.</summary>
public interface INativeHandle
{
    /// <summary>The object's address at this moment, or zero if it is gone.</summary>
    nint Resolve();
}

/// <summary>Goes between wrappers and what a host has.</summary>
public static unsafe class Native
{
    /// <summary>Wraps a <c>T*</c> that the host owns, until the host invalidates it.</summary>
    public static T? Borrow<T>(nint address) where T : NativeObject, INativeClass<T>
    {
        Reaper.Poll();
        return (T?)T.Class.Borrow((void*)address, false, null);
    }

    /// <summary>
    /// Wraps a handle, which is resolved on each access. If it is disposable, as a counted reference
    /// would be, disposing the wrapper disposes it.
    /// </summary>
    public static T FromHandle<T>(INativeHandle handle) where T : NativeObject, INativeClass<T> =>
        (T)T.Class.Wrap(new Hosted(handle), false);

    /// <summary>For a class whose own <c>IsAlive</c> hides that of its wrapper.</summary>
    public static bool IsAlive(NativeObject? value) => value?.IsAlive ?? false;

    /// <summary>The <c>T*</c> of an object at this moment. The caller must keep the wrapper alive.</summary>
    public static nint AddressOf<T>(T? value) where T : NativeObject, INativeClass<T> =>
        (nint)T.Class.Pointer(value, false);

    /// <summary>As <c>dynamic_cast</c> does: the object as any class that it really is, or null.</summary>
    public static T? Cast<T>(NativeObject? value) where T : NativeObject, INativeClass<T>
    {
        if (value is null or T)
        {
            return (T?)value;
        }
        byte* root = value.MirrorcRoot;
        byte* part = Api.Target(new(root - value.MirrorcClass.RootOffset, value.MirrorcClass.Shape), T.Class.Shape);
        return part == null ? null : (T)T.Class.Wrap(new Member(value, (nint)(part - root)), value.MirrorcReadOnly);
    }

    /// <summary>A new object from the copy constructor of <typeparamref name="T"/>.</summary>
    public static T Copy<T>(T value) where T : NativeObject, INativeClass<T>
    {
        if (value.MirrorcScripted)
        {
            throw new System.NotSupportedException($"A copy of this {value.GetType()} would be a plain {typeof(T)}, without its C# half.");
        }
        Reaper.Poll();
        byte* made;
        Api.Check(T.Class.Copy(T.Class.Reference(value, false), &made));
        var copy = (T)T.Class.Own(made, false);
        new Site(copy, null).Inherit(value);
        return copy;
    }
}
