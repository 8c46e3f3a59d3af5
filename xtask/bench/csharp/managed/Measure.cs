#nullable enable

/// <summary>Times a loop, which takes its length and returns a checksum.</summary>
static class Measure
{
    private const int Length = 5_000_000;

    /// <summary>Prints the name, nanoseconds and bytes for each turn, and the checksum, which <c>outcome</c> may give instead.</summary>
    public static void Run(string name, Func<int, long> loop, Func<long>? outcome = null)
    {
        // The program's arguments may choose some of the loops, as for a profiler.
        string[] chosen = Environment.GetCommandLineArgs()[1..];
        if (chosen.Length > 0 && !chosen.Contains(name))
        {
            return;
        }

        // Many short calls, with pauses for the background compiler, bring it to the last tier.
        for (int pause = 0; pause < 4; pause++)
        {
            for (int call = 0; call < 50; call++)
            {
                loop(1000);
            }
            Thread.Sleep(120);
        }
        Settle();

        long bytes = GC.GetAllocatedBytesForCurrentThread();
        TimeSpan start = Environment.CpuUsage.TotalTime;
        long checksum = loop(Length);
        bytes = GC.GetAllocatedBytesForCurrentThread() - bytes;
        // Only a loop that allocates leaves work for the collector and the finalizers.
        if (bytes > 0)
        {
            Settle();
        }
        double nanoseconds = (Environment.CpuUsage.TotalTime - start).TotalNanoseconds;
        Console.WriteLine($"{name}\t{nanoseconds / Length}\t{(double)bytes / Length}\t{outcome?.Invoke() ?? checksum}");
    }

    private static void Settle()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
#if !SWIG
        Mirrorc.Destructors.RunPending();
#endif
    }
}
