#include "Demo.h"

#include "Core.types.h"
#include "Game.types.h"
#include "Inspector.types.h"
#include "Level.h"

namespace Inspector {

namespace {

const FCreature Goblin{2};
const FCreature Troll{0.5f};
const FCreature Hen{1};

} // namespace

Core::FWorld MakeEmptyWorld() {
    Core::FWorld World;
    World.AddComponentsOf<mirrorc_module_Core>();
    World.AddComponentsOf<mirrorc_module_Game>();
    World.AddComponentsOf<mirrorc_module_Inspector>();
    return World;
}

mirrorc::AssetList MakeAssets() {
    mirrorc::AssetList Assets;
    Assets.add("Goblin", "Monster", &Goblin);
    Assets.add("Troll", "Monster", &Troll);
    Assets.add("Hen", "Animal", &Hen);
    Assets.add("Horn", "Sound");
    Assets.add("War Drums", "Music");
    return Assets;
}

Core::FWorld MakeDemoLevel() {
    Core::FWorld World = Game::MakeLevel();
    World.AddComponentsOf<mirrorc_module_Inspector>();

    const Core::FEntity Camp = World.Spawn();
    World.Add<Core::FName>(Camp).Text = "Goblin Camp";
    World.Add<Core::FTransform>(Camp) = {{12.5f, 0, -8}, 45};
    World.Add<Game::FLight>(Camp).Tint = {1, 0.62f, 0.25f};
    World.Add<FRevision>(Camp);
    FSpawner& Spawner = World.Add<FSpawner>(Camp);
    Spawner.Creature = &Goblin;
    Spawner.Rhythm = ERhythm::Waves;
    Spawner.Fanfare = "War Drums";
    Spawner.Script = "scripts/ambush.luau";
    Spawner.Notes = "Starts when the bridge is crossed.\nKeep the first wave small.";
    return World;
}

} // namespace Inspector
