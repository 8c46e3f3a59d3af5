namespace Mirrorc;

using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>The one function through which <c>dotnet/scripts.cpp</c> controls a <see cref="ScriptAssembly"/>.</summary>
internal static unsafe class ScriptHost
{
    private enum Command { Open, Load, Poll, CountLingering, Close }

    private enum Line { Error, Note }

    /// <summary>
    /// Returns a handle for <c>Open</c>, a count for <c>CountLingering</c>, and otherwise whether it tried to load.
    /// </summary>
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static nint Run(int command, nint argument, delegate* unmanaged[Cdecl]<nint, int, Text, void> report, nint context)
    {
        void Report(Line kind, string line)
        {
            using var text = new Utf8(line, []);
            report(context, (int)kind, text.Text);
        }

        try
        {
            if ((Command)command == Command.Open)
            {
                return GCHandle<ScriptAssembly>.ToIntPtr(new(new(Marshal.PtrToStringUTF8(argument)!)));
            }
            var handle = GCHandle<ScriptAssembly>.FromIntPtr(argument);
            switch ((Command)command)
            {
                case Command.CountLingering:
                    return handle.Target.CountLingering();
                case Command.Close:
                    handle.Target.Dispose();
                    handle.Dispose();
                    return 0;
            }

            if (((Command)command == Command.Load ? handle.Target.Load() : handle.Target.Poll()) is not { } result)
            {
                return 0;
            }
            if (result.Error is { } error)
            {
                Report(Line.Error, error);
            }
            foreach (string note in result.Notes)
            {
                Report(Line.Note, note);
            }
            return 1;
        }
        catch (Exception exception)
        {
            // An exception would end the process if it reached C++.
            Report(Line.Error, exception.ToString());
            return 0;
        }
    }
}
