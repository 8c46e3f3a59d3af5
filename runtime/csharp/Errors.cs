namespace Mirrorc;

using System;
using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

/// <summary>C++ threw an exception, whose <c>what()</c> is the message.</summary>
public sealed class NativeException(string message) : Exception(message);

/// <summary>
/// The bindings and the native library were generated from different headers. The message lists the members that
/// differ. Build both again.
/// </summary>
/// <remarks>
/// If the first use of the bindings is a static function, .NET wraps this in a <c>TypeInitializationException</c>. To
/// check at a time of your choice, call <see cref="NativeModule.Load"/>.
/// </remarks>
public sealed class BindingMismatchException(string message) : Exception(message);

internal static unsafe class Errors
{
    private sealed record Thrown(ulong Token, ExceptionDispatchInfo Exception);

    // C++ may catch an error and never return it, so only the latest few exceptions are stored.
    private static readonly Thrown?[] recent = new Thrown?[64];
    private static ulong lastToken = (ulong)Random.Shared.NextInt64();

    [DoesNotReturn, StackTraceHidden, MethodImpl(MethodImplOptions.NoInlining)]
    public static void Throw(Error* error)
    {
        ref Thrown? slot = ref recent[error->Token % (ulong)recent.Length];
        if (slot is { } thrown && thrown.Token == error->Token)
        {
            slot = null;
            thrown.Exception.Throw();
        }
        string message = Marshal.PtrToStringUTF8((nint)error->Message) ?? "";
        throw error->Code switch
        {
            1 => new NativeException(message),
            2 => new NotSupportedException(message),
            3 => new ArgumentOutOfRangeException(null, message),
            5 => new BindingMismatchException(message),
            _ => new InvalidOperationException(message),
        };
    }

    /// <summary>Returns the error that represents an exception while it passes through C++.</summary>
    public static Error* From(Exception exception)
    {
        ulong token = Interlocked.Increment(ref lastToken);
        recent[token % (ulong)recent.Length] = new(token, ExceptionDispatchInfo.Capture(exception));
        using var message = new Utf8($"{exception.GetType()}: {exception.Message}", []);
        return Api.Fail(message.Text, token);
    }

    /// <summary>Drops the stored exceptions, which would stop the assemblies that threw them from unloading.</summary>
    public static void Forget() => Array.Clear(recent);

    public static ObjectDisposedException Gone(object owner) => Gone(owner.GetType().ToString());

    public static ObjectDisposedException Gone(string type) =>
        new(type, "The C++ object has been disposed, destroyed, moved or removed.");

    public static InvalidOperationException NotLasting(NativeObject target) =>
        new($"C++ may keep a pointer to this {target.GetType()}, but it lies in a component, which moves. Pass the entity, or mark the function ScriptNoKeep if it does not keep the pointer.");

    public static InvalidOperationException ReadOnly(object owner) => ReadOnly(owner.GetType().ToString());

    public static InvalidOperationException ReadOnly(string type) =>
        new($"This {type} is read-only: it is const, ScriptReadOnly, or a getter's copy.");
}
