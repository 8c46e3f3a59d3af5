namespace Mirrorc;

/// <summary>Every generated wrapper implements this, for the functions of <see cref="Native"/>.</summary>
public interface INativeClass<TSelf> where TSelf : NativeObject
{
    /// <summary>The description of its C++ class.</summary>
    static abstract NativeClass Class { get; }
}

/// <summary>Identifies an object that the host may move, as an entity identifies its component.</summary>
public interface INativeHandle
{
    /// <summary>Returns the object's current address, or zero if it is gone.</summary>
    nint Resolve();
}

/// <summary>Copies and casts wrappers, and converts between them and the host's pointers and handles.</summary>
public static unsafe class Native
{
    /// <summary>Wraps a <c>T*</c> that the host owns, until the host invalidates it.</summary>
    public static T? Borrow<T>(nint address) where T : NativeObject, INativeClass<T>
    {
        Reaper.Poll();
        return (T?)T.Class.Borrow((void*)address, false, null);
    }

    /// <summary>
    /// Wraps a handle, which is resolved on each access. If the handle is disposable, as a counted reference would be,
    /// disposing the wrapper disposes it.
    /// </summary>
    public static T FromHandle<T>(INativeHandle handle) where T : NativeObject, INativeClass<T> =>
        (T)T.Class.Wrap(new HandlePlace(handle), false);

    /// <summary>Returns the wrapper's own <c>IsAlive</c>, even if a C++ member hides that.</summary>
    public static bool IsAlive(NativeObject? value) => value?.IsAlive ?? false;

    /// <summary>Returns the object's current <c>T*</c>. The caller must keep the wrapper alive.</summary>
    public static nint AddressOf<T>(T? value) where T : NativeObject, INativeClass<T> =>
        (nint)T.Class.Pointer(value, false);

    /// <summary>
    /// Casts an object to a generated class, as <c>dynamic_cast</c> does, or returns null. To get to a C# class of your
    /// own, follow it with <c>as</c>.
    /// </summary>
    /// <remarks>
    /// You often need no cast. A polymorphic object gets the wrapper of its dynamic type, if that wrapper derives from
    /// the declared one in C#. A third-party class that is reflected through an alias always gets the declared type,
    /// and casting it to a derived class returns null.
    /// </remarks>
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

    /// <summary>Creates an object with the C++ copy constructor of <typeparamref name="T"/>.</summary>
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
