#include "Level.h"

#include "Core.types.h"
#include "Game.types.h"

namespace Game {

Core::FWorld MakeLevel() {
    Core::FWorld World;
    World.AddComponentsOf<mirrorc_module_Core>();
    World.AddComponentsOf<mirrorc_module_Game>();

    const Core::FEntity Hero = World.Spawn();
    World.Add<Core::FName>(Hero).Text = "Hero";
    World.Add<FHealth>(Hero).Resistances[EDamage::Fire] = 0.5f;
    World.Add<FInventory>(Hero).Items = {{"Sword", 1}, {"Potion", 3}};
    FBody& Body = World.Add<FBody>(Hero);
    Body.Shape = std::make_unique<CSphere>();
    Body.Velocity.X = 3;
    return World;
}

void Tick(Core::FWorld& World, float Seconds) {
    World.Each<FBody>([&](Core::FEntity Entity, const FBody& Body) {
        const auto [X, Y, Z] = Body.Velocity;
        World.Add<Core::FTransform>(Entity).Move({X * Seconds, Y * Seconds, Z * Seconds});
    });
}

} // namespace Game
