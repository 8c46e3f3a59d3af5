namespace Mirrorc;

using System.Collections.Generic;
using System.Linq;
using System.Threading;

/// <summary>
/// The edits that C# has made to one C++ list, with which the wrappers of its elements update their indices. Each
/// wrapper catches up when it is next used, and the collector frees the changes that all wrappers have seen.
/// </summary>
internal sealed unsafe class Journal
{
    internal enum Edit
    {
        Inserted,
        Removed,
        Replaced,
        CutTo,
    }

    /// <summary>One edit. <c>Old</c> is a copy of the element, if it was replaced.</summary>
    internal sealed class Change(Edit edit, int index, Box? old)
    {
        public readonly Edit Edit = edit;
        public readonly int Index = index;
        public readonly Box? Old = old;
        public Change? Next;
    }

    private static readonly Lock gate = new();
    private static readonly Dictionary<(nint, ulong), System.WeakReference<Journal>> open = [];
    private static int sweepAt = 64;

    private readonly Place list;

    private Journal(Place list) => this.list = list;

    /// <summary>The most recent change. The initial one is a placeholder that is never replayed.</summary>
    public Change Latest { get; private set; } = new(Edit.CutTo, 0, null);

    /// <summary>Returns the list's journal, or null if no element has a wrapper.</summary>
    public static Journal? Find(byte* address, ulong cppId)
    {
        Journal? found = null;
        lock (gate)
        {
            open.GetValueOrDefault(((nint)address, cppId))?.TryGetTarget(out found);
        }
        // The journal's list may have moved, and another list may now have its address.
        return found is not null && found.list.MirrorcLocate() == address ? found : null;
    }

    public static Journal Open(Place list, ulong cppId)
    {
        byte* address = list.MirrorcRequire();
        if (Find(address, cppId) is { } found)
        {
            return found;
        }
        var journal = new Journal(list);
        lock (gate)
        {
            if (open.Count >= sweepAt)
            {
                open.Where(static entry => !entry.Value.TryGetTarget(out _)).ToList().ForEach(static entry => open.Remove(entry.Key));
                sweepAt = 64 + (2 * open.Count);
            }
            open[((nint)address, cppId)] = new(journal);
        }
        return journal;
    }

    public void Record(Edit edit, int index, Box? old = null) => Latest = Latest.Next = new(edit, index, old);
}

/// <summary>An element of a list, which follows the element when C# inserts or removes others.</summary>
internal sealed unsafe class ListElement(Place list, nint shape, int index, Journal journal) : Inner(list, shape)
{
    private const int Gone = -1;

    // This keeps the journal alive, because the table of journals has only weak references.
    private readonly Journal journal = journal;
    private Journal.Change? seen = journal.Latest;
    private Box? replaced;

    internal override byte* MirrorcLocate()
    {
        while (seen?.Next is { } change)
        {
            index = change.Edit switch
            {
                Journal.Edit.Inserted when index >= change.Index => index + 1,
                Journal.Edit.Removed when index > change.Index => index - 1,
                Journal.Edit.Removed or Journal.Edit.Replaced when index == change.Index => Gone,
                Journal.Edit.CutTo when index >= change.Index => Gone,
                _ => index,
            };
            (seen, replaced) = index == Gone ? (null, change.Old) : (change, (Box?)null);
        }
        System.GC.KeepAlive(journal);
        return base.MirrorcLocate();
    }

    protected override byte* Within(byte* outer) => replaced is not null ? replaced.MirrorcLocate() : Api.At(new(outer, OuterShape), index);
}
