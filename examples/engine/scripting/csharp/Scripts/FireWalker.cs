using Core;
using Game;

namespace Scripts;

/// <summary>Walks through fire, and drinks a potion when it hurts too much.</summary>
public sealed class FireWalker : CBehaviour
{
    // Static, so it starts again only if the assembly does.
    private static int steps;

    public override string Describe() => $"fire-walking {base.Describe()}, step {steps}";

    public override void Tick(FTransform Transform, FHealth Health, FInventory Inventory, float Seconds)
    {
        steps++;
        Transform.Move(new FVector { X = 4 * Seconds });
        FItem potions = Inventory.Items.First(item => item.Name == "Potion");
        if (Health.Damage(40, EDamage.Fire) < 50 && potions.Count > 0)
        {
            potions.Count--;
            Health.Current += 30;
        }
        base.Tick(Transform, Health, Inventory, Seconds);
    }
}
