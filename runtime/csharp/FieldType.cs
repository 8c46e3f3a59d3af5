namespace Mirrorc;

using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

/// <summary>Copies the value of a script's field to and from a C++ value of <see cref="Shape"/>.</summary>
internal abstract unsafe class FieldType(nint shape)
{
    // These are in the order of mirrorc::Kind.
    private static readonly Type[] builtins =
    [
        typeof(bool), typeof(sbyte), typeof(short), typeof(int), typeof(long), typeof(byte), typeof(ushort), typeof(uint), typeof(ulong),
        typeof(float), typeof(double), typeof(string),
    ];

    public readonly nint Shape = shape;

    /// <summary>Copies a value to C++. A null string, list or struct is stored as an empty or default one.</summary>
    public abstract void Store(object? value, byte* address);

    /// <summary>Returns an independent copy of the value at <c>address</c>.</summary>
    public abstract object Fetch(byte* address);

    /// <exception cref="NotSupportedException">A field cannot have this type.</exception>
    public static FieldType Of(Type type)
    {
        if (Array.IndexOf(builtins, type) is var kind and >= 0)
        {
            return type == typeof(string) ? new TextField(ClassApi.BuiltinShape(kind)) : Plain(ClassApi.BuiltinShape(kind), type);
        }
        if (type == typeof(Entity))
        {
            return new EntityField(ClassApi.EntityShape());
        }
        if (type.IsSZArray || (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>)))
        {
            FieldType element = Of(type.GetElementType() ?? type.GenericTypeArguments[0]);
            return new ListField(ClassApi.ListShape(element.Shape), type, element);
        }

        bool isGenerated = type.Assembly == typeof(FieldType).Assembly;
        if (type.IsValueType && !type.IsGenericType)
        {
            nint shape = ClassApi.ValueShape(ScriptClass.ReflectedNameOf(type), isGenerated, RuntimeHelpers.SizeOf(type.TypeHandle));
            // A struct that the scripts declare might have the name of a mirror, but different fields.
            if (shape != 0 && !type.Assembly.IsCollectible)
            {
                return Plain(shape, type);
            }
            if (isGenerated)
            {
                throw new NotSupportedException($"C++ has no type {type}; register its module before the scripts are loaded");
            }
        }
        if (isGenerated && type.IsSubclassOf(typeof(NativeObject)))
        {
            MethodInfo classOf = typeof(FieldType).GetMethod(nameof(ClassOf), BindingFlags.NonPublic | BindingFlags.Static)!;
            var native = (NativeClass)classOf.MakeGenericMethod(type).Invoke(null, null)!;
            if (!native.IsPolymorphic && !native.MayPoint && ClassApi.ListShape(native.Shape) != 0)
            {
                return new StructField(native);
            }
            throw new NotSupportedException($"a property holds a copy of its value, and {type} is polymorphic, has raw pointers, or cannot be copied or made by default");
        }
        throw new NotSupportedException(
            $"{type} is no type for a property; use bool, a number, string, an enum or a struct that C++ reflects, an entity, or a List or an array of these");
    }

    private static NativeClass ClassOf<T>() where T : NativeObject, INativeClass<T> => T.Class;

    private static FieldType Plain(nint shape, Type type) => (FieldType)Activator.CreateInstance(typeof(PlainField<>).MakeGenericType(type), shape)!;

    /// <summary>A value whose bytes are the same in both languages.</summary>
    private sealed class PlainField<T>(nint shape) : FieldType(shape) where T : unmanaged
    {
        public override void Store(object? value, byte* address) => Unsafe.WriteUnaligned(address, (T)value!);

        public override object Fetch(byte* address) => Unsafe.ReadUnaligned<T>(address);
    }

    private sealed class EntityField(nint shape) : FieldType(shape)
    {
        public override void Store(object? value, byte* address) => *(uint*)address = (Entity)value!;

        public override object Fetch(byte* address) => (Entity)(*(uint*)address);
    }

    private sealed class TextField(nint shape) : FieldType(shape)
    {
        private readonly TextCodec codec = new(shape);

        public override void Store(object? value, byte* address) => codec.Write(address, (string?)value ?? "");

        public override object Fetch(byte* address) => codec.Copy(address);
    }

    /// <summary>A struct that is a wrapper class in C#.</summary>
    private sealed class StructField(NativeClass type) : FieldType(type.Shape)
    {
        public override void Store(object? value, byte* address) => type.Assign(address, (NativeObject?)value ?? Wrap(null), false);

        public override object Fetch(byte* address) => Wrap(address);

        private NativeObject Wrap(byte* source)
        {
            Reaper.Poll();
            return type.At(Box.CopyOf(Shape, source), false);
        }
    }

    private sealed class ListField(nint shape, Type type, FieldType element) : FieldType(shape)
    {
        public override void Store(object? value, byte* address)
        {
            var list = new Ref(address, Shape);
            IList items = (IList?)value ?? Array.Empty<object>();
            int count = items.Count;
            Api.Resize(list, count);
            for (int index = 0; index < count; index++)
            {
                element.Store(items[index], Api.At(list, index));
            }
        }

        public override object Fetch(byte* address)
        {
            var list = new Ref(address, Shape);
            int count = Api.Count(list);
            var items = Array.CreateInstance(type.GetElementType() ?? type.GenericTypeArguments[0], count);
            for (int index = 0; index < count; index++)
            {
                items.SetValue(element.Fetch(Api.At(list, index)), index);
            }
            return type.IsArray ? items : Activator.CreateInstance(type, [items])!;
        }
    }
}
