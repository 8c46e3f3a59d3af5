namespace Mirrorc;

using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

/// <summary>
/// One version of a C# class that is a reflected type in C++. Each of its objects has a *native half*, which is a C++
/// object, and a *managed half*, which is a C# object.
/// </summary>
internal sealed unsafe class ScriptClass
{
    /// <summary>
    /// A request to run a constructor on a given object. The generated constructor of its base fills in the results.
    /// </summary>
    public sealed class Request
    {
        public NativeObject? Wrapper;

        /// <summary>The native half that the object is to use. It is zero for a prototype, which gets its own.</summary>
        public nint Instance;

        /// <summary>
        /// This is called once the object has its native half, before the body of any script's constructor runs.
        /// </summary>
        public Action<ScriptObject>? Begun;

        public ScriptObject? Made;
        public nint NativeBase;
        public bool PassesArguments;
    }

    private static readonly ConcurrentDictionary<Type, ScriptClass> published = new();

    [ThreadStatic]
    private static Request? request;

    private readonly ConstructorInfo constructor;
    private nint nativeBase;
    private NativeObject prototype = null!;

    private ScriptClass(Type managed, ConstructorInfo constructor)
    {
        Managed = managed;
        this.constructor = constructor;
        Name = managed.GetCustomAttribute<ReflectAttribute>()?.ReflectedName ?? ReflectedNameOf(managed);
    }

    public Type Managed { get; }

    public string Name { get; }

    public ScriptField[] Fields { get; private set; } = [];

    /// <summary>
    /// Its <c>mirrorc::Type</c>. Until it <see cref="IsDefined"/>, that type still has the fields of the previous
    /// version.
    /// </summary>
    public nint Native { get; private set; }

    public bool IsDefined { get; private set; }

    public string[] FormerNames => Managed.GetCustomAttribute<ReflectAttribute>()?.FormerName?.Split(',', StringSplitOptions.TrimEntries) ?? [];

    public static string ReflectedNameOf(Type type) => type.FullName!.Replace(".", "::").Replace("+", "::");

    /// <summary>
    /// Describes a class, and constructs one object to learn the defaults. It returns null for a type that C++ cannot
    /// create and that has no properties.
    /// </summary>
    /// <exception cref="ScriptLoadException">The declaration is wrong, or the constructor throws.</exception>
    public static ScriptClass? Of(Type type)
    {
        if (!type.IsSubclassOf(typeof(NativeObject)))
        {
            return ScriptField.DeclaredIn(type).Any() ? throw Refusal("it must derive from a REFLECT(Scriptable) class") : null;
        }
        if (type.IsAbstract || type.IsGenericTypeDefinition)
        {
            return null;
        }

        MemberInfo[] members = [.. ScriptField.MarkedIn(type)];
        ScriptClass? Unfit(string reason) => members.Length == 0 && !type.IsDefined(typeof(ReflectAttribute)) ? null : throw Refusal(reason);
        ScriptLoadException Refusal(string reason) => new($"{type} cannot be reflected: {reason}");

        if (type.GetConstructor(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic, Type.EmptyTypes) is not { } constructor)
        {
            return Unfit("it needs a constructor without parameters, which may be private");
        }
        var found = new ScriptClass(type, constructor);
        var trial = new Request();
        ScriptLoadException.RunScriptCode($"The constructor of {type}", () => found.Construct(trial));
        if (trial.PassesArguments || trial.NativeBase == 0)
        {
            trial.Wrapper!.MirrorcPlace?.MirrorcRelease();
            return Unfit(trial.PassesArguments
                ? "its constructor must not pass arguments to the C++ base"
                : "its C++ base needs REFLECT(Scriptable), GENERATED_BODY(), a default constructor and a virtual destructor");
        }
        found.nativeBase = trial.NativeBase;
        found.prototype = trial.Wrapper!;
        found.Fields = Array.ConvertAll(members, static member => new ScriptField(member));
        return found;
    }

    /// <summary>
    /// The generated constructors of a scriptable class call this for an object of a derived class. If it returns
    /// false, they create a native half that has no reflected type of its own.
    /// </summary>
    public static bool MakeNativeHalf(NativeObject wrapper, NativeClass native, delegate* unmanaged[Cdecl]<nint, uint, byte**, byte*, Error*> invoke,
        NativeModule module, ReadOnlySpan<byte> table, bool passesArguments)
    {
        Request? asked = ReferenceEquals(request?.Wrapper, wrapper) ? request : null;
        if (asked is { Instance: 0 })
        {
            (asked.NativeBase, asked.PassesArguments) = (module.Find(table)->Subclass, passesArguments);
            return false;
        }
        if (!published.TryGetValue(((object)wrapper).GetType(), out ScriptClass? type))
        {
            return false;
        }
        if (passesArguments)
        {
            return type.Fields.Length == 0 && asked is null
                ? false
                : throw new NotSupportedException($"{type.Managed} has properties, so its constructors must not pass arguments to the C++ base.");
        }

        var made = new ScriptObject(wrapper, type, native, invoke, asked?.Instance ?? 0);
        asked?.Made = made;
        asked?.Begun?.Invoke(made);
        return true;
    }

    /// <summary>Runs the constructor without parameters.</summary>
    public void Construct(Request asked)
    {
        asked.Wrapper = (NativeObject)RuntimeHelpers.GetUninitializedObject(Managed);
        Request? outer = request;
        request = asked;
        try
        {
            constructor.Invoke(asked.Wrapper, BindingFlags.DoNotWrapExceptions, null, null, null);
        }
        finally
        {
            request = outer;
        }
    }

    public void Declare(nint assembly)
    {
        ClassApi.DeclareClass(assembly, Name, Managed.FullName!, nativeBase);
        ScriptField.DeclareSpecifiers(assembly, Managed);
        foreach (ScriptField field in Fields)
        {
            ScriptLoadException.RunScriptCode($"The getter of {Managed}.{field.Name}", () => field.Declare(assembly, prototype));
        }
    }

    /// <summary>Makes <c>new</c> create objects of this reflected type from now on.</summary>
    public void Publish(nint native, bool isDefined)
    {
        (Native, IsDefined) = (native, isDefined);
        published[Managed] = this;
    }

    /// <summary>Frees the prototype without calling the class's own <c>Dispose</c>, which might throw.</summary>
    public void DisposePrototype() => prototype.MirrorcPlace?.MirrorcRelease();

    public void Withdraw() => published.TryRemove(Managed, out _);
}
