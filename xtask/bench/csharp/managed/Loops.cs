// This file is compiled once for each generator, so that both run the same source.
#if SWIG
using Theirs;
using Library = Theirs.Swig;
#else
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ours;
#endif

using var actor = new CActor();
using var scripted = new Scripted();
using var sword = new FWeapon();
for (int score = 0; score < 1000; score++)
{
    actor.Scores.Add(score);
}
string[] goods = ["Arrow", "Bread", "Coin", "Gem", "Key", "Potion", "Rope", "Torch"];
for (int slot = 0; slot < goods.Length; slot++)
{
    actor.Slots[slot] = slot;
    actor.Stock[goods[slot]] = slot;
}
#if SWIG
Rule rule = points => points + 1;
actor.SetOnScore(rule);
#else
Func<int, int> rule = points => points + 1;
actor.OnScore = rule;
#endif

Measure.Run("field", count =>
{
    // Taking turns keeps the JIT from folding the accesses away.
    CActor one = actor, other = scripted;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        one.Health = i;
        sum += other.Health;
        (one, other) = (other, one);
    }
    return sum;
});

Measure.Run("scalars", count =>
{
    CActor target = actor;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += target.Add(i, 1);
    }
    return sum;
});

Measure.Run("plain class", count =>
{
    FWeapon target = sword;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += target.Add(i, 1);
    }
    return sum;
});

Measure.Run("out of line", count =>
{
    CActor target = actor;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += target.AddOutOfLine(i, 1);
    }
    return sum;
});

Measure.Run("struct", count =>
{
    var value = new FVec { X = 1, Y = 2, Z = 3 };
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
#if SWIG
        // Disposing is far cheaper than leaving the object to the finalizer.
        using
#endif
        FVec doubled = actor.Doubled(value);
        sum += (long)doubled.Y;
    }
    return sum;
});

Measure.Run("string", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += actor.Echo("Characters/Hero/Idle.anim").Length;
    }
    return sum;
});

Measure.Run("vector", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i += 1000)
    {
        var scores = actor.Scores;
        for (int index = 0, length = scores.Count; index < length; index++)
        {
            sum += scores[index];
        }
    }
    return sum;
});

Measure.Run("override", count => scripted.Hit(count));

Measure.Run("object", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        using FWeapon weapon = actor.Forge(i);
        sum += weapon.Damage;
    }
    return sum;
});

Measure.Run("collected", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += actor.Forge(i).Damage;
    }
    return sum;
});

Measure.Run("pointer", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        using FWeapon weapon = actor.Find(i);
        sum += weapon.Damage;
    }
    return sum;
});

Measure.Run("kept", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += actor.Wield(sword);
    }
    return sum;
});

Measure.Run("nested", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += actor.Gear.Weapon.Damage;
    }
    return sum;
});

Measure.Run("map", count =>
{
    var slots = actor.Slots;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += slots[i & 7];
    }
    return sum;
});

Measure.Run("map of strings", count =>
{
    var stock = actor.Stock;
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += stock[goods[i & 7]];
    }
    return sum;
});

Measure.Run("delegate", count => actor.Score(count));

Measure.Run("passed delegate", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += actor.Apply(rule, i);
    }
    return sum;
});

Measure.Run("static", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += FWeapon.Forged;
        FWeapon.Forged = i;
    }
    return sum;
});

Measure.Run("constant", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += FWeapon.MostDamage;
    }
    return sum;
});

Measure.Run("accessors", count =>
{
    using var target = new FWeapon();
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        target.Worth = i;
        sum += target.Worth;
    }
    return sum;
});

Measure.Run("library", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += Library.sum(i, 1);
    }
    return sum;
});

#if !SWIG
Measure.Run("fast", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i++)
    {
        sum += CActor.AddFast(i, 1);
    }
    return sum;
});

Measure.Run("span", count =>
{
    long sum = 0;
    for (int i = 0; i < count; i += 1000)
    {
        foreach (int score in actor.Scores.AsSpan())
        {
            sum += score;
        }
    }
    return sum;
});

unsafe
{
    nint library = NativeLibrary.Load("Api", typeof(CActor).Assembly, null);
    nint raw = NativeLibrary.GetExport(library, "RawAdd");
    Measure.Run("raw", count =>
    {
        var add = (delegate* unmanaged[Cdecl]<nint, int, int, int>)raw;
        long sum = 0;
        for (int i = 0; i < count; i++)
        {
            sum += add(0, i, 1);
        }
        return sum;
    });

    nint rawHit = NativeLibrary.GetExport(library, "RawHit");
    Measure.Run("raw callback", count =>
        ((delegate* unmanaged[Cdecl]<delegate* unmanaged[Cdecl]<int, int>, int, int>)rawHit)(&OnHit, count));

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    static int OnHit(int damage) => damage + 1;
}
#endif

sealed class Scripted : CActor
{
    public override int OnHit(int damage) => damage + 1;
}
