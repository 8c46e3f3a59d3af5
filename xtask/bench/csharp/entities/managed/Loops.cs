using System.Runtime.InteropServices;
using Mirrorc;

const int Few = 1024, Many = 100_000;
World world = FGame.GetWorld();

Run("get ref", Few, count =>
{
    World known = world;
    for (uint i = 0; i < count; i++)
    {
        known.Get<FHealth.Ref>(i % Few).Current -= 1;
    }
});

Run("get wrapper", Few, count =>
{
    World known = world;
    for (uint i = 0; i < count; i++)
    {
        known.Get<FHealth>(i % Few).Current -= 1;
    }
});

Run("get address by hand", Few, count =>
{
    for (uint i = 0; i < count; i++)
    {
        unsafe
        {
            *ByHand.FindHealth(i % Few) -= 1;
        }
    }
});

Run("get accessors by hand", Few, count =>
{
    for (uint i = 0; i < count; i++)
    {
        if (ByHand.HasHealth(i % Few) != 0)
        {
            ByHand.SetCurrentHealth(i % Few, ByHand.GetCurrentHealth(i % Few) - 1);
        }
    }
});

foreach (bool isShuffled in (bool[])[false, true])
{
    string order = isShuffled ? "shuffled" : "in order";
    Run($"loop {order}", Many, Frames(() => Step(world, 0.5f)), isShuffled);
    Run($"loop {order} in C++", Many, Frames(() => FGame.Step(0.5f)), isShuffled);
}

static void Step(World world, float seconds)
{
    foreach (var (_, body, health) in world.Each<FBody.Ref, FHealth.Ref>())
    {
        body.Position.X += body.Velocity.X * seconds;
        body.Position.Y += body.Velocity.Y * seconds;
        body.Position.Z += body.Velocity.Z * seconds;
        health.Current -= 1;
    }
}

static Action<int> Frames(Action step) => count =>
{
    for (int visited = 0; visited < count; visited += Many)
    {
        step();
    }
};

static void Run(string name, int entities, Action<int> loop, bool isShuffled = false)
{
    FGame.Populate(entities, isShuffled);
    Measure.Run(name, count =>
    {
        loop(count);
        return 0;
    }, FGame.Checksum);
}

static unsafe class ByHand
{
    /// <summary>The first field of the component.</summary>
    [DllImport("Game")]
    public static extern int* FindHealth(uint entity);

    [DllImport("Game")]
    public static extern byte HasHealth(uint entity);

    [DllImport("Game")]
    public static extern int GetCurrentHealth(uint entity);

    [DllImport("Game")]
    public static extern void SetCurrentHealth(uint entity, int current);
}
