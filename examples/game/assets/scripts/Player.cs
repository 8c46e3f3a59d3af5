using Gems;
using Mirrorc;

/// <summary>Walks where the user steers, and picks up gems.</summary>
public class Player : CScript
{
    [Property(Editable = true, ClampMin = 0, Units = "m/s")] public float Speed = 5;
    [Property(ReadOnly = true)] public int Score;

    public override void Update(CGame game, uint entity, float seconds)
    {
        World world = game.GetWorld();
        FBody body = world.Get<FBody>(entity);
        body.Velocity = new FVec().DirectionTo(game.Input) * Speed;

        foreach (var (other, gem, place) in world.Each<FGem, FBody>())
        {
            if (place.Touches(body))
            {
                Score += gem.Points;
                world.Destroy(other);
            }
        }
        if (world.Get<FHealth>(entity).Lives <= 0)
        {
            world.Add<FDead>(entity);
        }
    }
}
