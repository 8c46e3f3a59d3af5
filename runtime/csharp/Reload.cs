namespace Mirrorc;

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.Loader;

/// <summary>
/// Replaces one version of the script classes with the next. <see cref="Prepare"/> does everything that can fail. The
/// caller then calls either <see cref="Undo"/> or <see cref="Commit"/>.
/// </summary>
internal sealed class Reload(ScriptClasses classes)
{
    private readonly List<ScriptClass> before = [.. classes.Defined.Values];
    private readonly List<ScriptClass> declared = [];
    private readonly Dictionary<ScriptClass, ScriptClass> successors = [];
    private readonly List<ScriptObject> carried = [];
    private AssemblyLoadContext? next, previous;

    public List<string> Notes { get; } = [];

    public void Prepare(AssemblyLoadContext next, AssemblyLoadContext? previous)
    {
        (this.next, this.previous) = (next, previous);
        // Only an assembly that refers to the bindings can have a script class.
        string? bindings = typeof(Reload).Assembly.GetName().Name;
        var assemblies = next.Assemblies.Where(assembly => Array.Exists(assembly.GetReferencedAssemblies(), name => name.Name == bindings));
        Type[] types = [.. assemblies.SelectMany(static assembly => assembly.GetTypes())];
        Discover(types);
        declared.ForEach(MatchWithPredecessor);

        // The new classes come first, since the constructors below may create objects of them.
        List<ScriptClass> replacing = declared.FindAll(successors.ContainsValue);
        Notes.AddRange(classes.Define([.. declared.Except(replacing)]));
        foreach (ScriptObject old in CalleesOf<ScriptObject>(previous))
        {
            if (old.Instance != 0 && !old.IsPrivate && successors.TryGetValue(old.Class, out ScriptClass? successor))
            {
                ScriptLoadException.RunScriptCode($"The constructor of {successor.Managed}", () => old.PrepareSuccessor(successor));
            }
        }
        Notes.AddRange(classes.Define(replacing));
    }

    public void Undo()
    {
        foreach (ScriptObject old in CalleesOf<ScriptObject>(previous))
        {
            old.DropSuccessor();
        }
        foreach (ScriptClass type in declared)
        {
            type.Withdraw();
            if (type.IsDefined)
            {
                classes.Remove(type);
            }
        }
    }

    public void Commit()
    {
        // The old C# objects number their fields as the old classes did, so C++ must stop using them before any script
        // runs.
        ScriptObject[] replaced = Array.FindAll(CalleesOf<ScriptObject>(previous), old => successors.ContainsKey(old.Class));
        ScriptObject[] newborn = [.. CalleesOf<ScriptObject>(next).Except(replaced.Select(static old => old.Successor).OfType<ScriptObject>())];
        List<ScriptObject> handedOver = [];
        foreach (ScriptObject old in replaced)
        {
            if (old.Successor is null)
            {
                old.Link(false);
                continue;
            }
            carried.Add(old.HandOver());
            handedOver.Add(old);
        }
        Array.ForEach(newborn, static made => made.Link(true));

        foreach (ScriptObject made in carried)
        {
            made.FetchFields((field, exception) => Note(ScriptLoadException.Describe($"The setter of {made.Class.Managed}.{field.Name}", exception)));
            made.Link(true);
        }
        handedOver.ForEach(static old => Scripts.Drop(old));
        declared.ForEach(static type => type.DisposePrototype());
        NoteWhatIsLeftBehind();
    }

    /// <summary>
    /// Revives the objects of classes that had been removed and are now back. Call it once the unused version has
    /// unloaded.
    /// </summary>
    public void AttachMissing()
    {
        foreach (ScriptClass type in classes.Defined.Values)
        {
            try
            {
                classes.AttachMissing(type);
            }
            catch (InvalidOperationException failure)
            {
                Note($"An object of {type.Managed} behaves as its C++ base, since making it threw {failure.Message}");
            }
        }
    }

    public void NotifyReloaded()
    {
        foreach (ScriptObject made in carried)
        {
            try
            {
                (made.Instance != 0 ? made.Wrapper as IReloadable : null)?.Reloaded();
            }
            catch (Exception exception)
            {
                Note(ScriptLoadException.Describe($"{made.Class.Managed}.Reloaded", exception));
            }
        }
    }

    private static T[] CalleesOf<T>(AssemblyLoadContext? context) => context is null ? [] : [.. Scripts.CalleesOf(context).OfType<T>()];

    /// <summary>Finds the script classes among the types. It reports the first mistake of every class.</summary>
    private void Discover(Type[] types)
    {
        List<string> mistakes = [];
        foreach (Type type in types)
        {
            try
            {
                if (ScriptClass.Of(type) is { } found)
                {
                    declared.Add(found);
                }
            }
            catch (ScriptLoadException mistake)
            {
                mistakes.Add(mistake.Message);
            }
        }
        if (mistakes.Count > 0)
        {
            throw new ScriptLoadException(string.Join('\n', mistakes));
        }
    }

    /// <summary>
    /// Finds the class that <c>type</c> replaces. As in <c>define_classes</c>, a name takes precedence over a former
    /// name.
    /// </summary>
    private void MatchWithPredecessor(ScriptClass type)
    {
        ScriptClass? old = before.Find(old => old.Name == type.Name)
            ?? before.FindLast(old => type.FormerNames.Contains(old.Name) && !successors.ContainsKey(old) && !declared.Exists(other => other.Name == old.Name));
        if (old is not null && !successors.TryAdd(old, type))
        {
            throw new ScriptLoadException($"{type.Name} is declared twice");
        }
        if (old is not null)
        {
            type.Publish(old.Native, isDefined: false);
        }
    }

    private void NoteWhatIsLeftBehind()
    {
        foreach (ScriptClass old in before.Where(old => !successors.ContainsKey(old)))
        {
            if (classes.Remove(old) != 0)
            {
                Note($"{old.Managed} is gone. Its objects keep their properties, and behave as their C++ base until it is back.");
            }
        }
        foreach (Scripts.Subclass old in CalleesOf<Scripts.Subclass>(previous))
        {
            if (old is not ScriptObject && old.Wrapper.MirrorcPlace is Owned { WasPassedToCpp: true })
            {
                Note($"An object of {((object)old.Wrapper).GetType()} now behaves as its C++ base, since it is not reflected. A class needs a constructor without parameters for that.");
            }
        }
    }

    private void Note(string sentence)
    {
        if (!Notes.Contains(sentence))
        {
            Notes.Add(sentence);
        }
    }
}
