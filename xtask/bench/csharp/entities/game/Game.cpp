#include "Game.h"

#include "Game.types.h"

#include <mirrorc/entt.h>

#include <algorithm>
#include <random>

namespace {

entt::registry Registry;

} // namespace

mirrorc::World& FGame::GetWorld() {
    static mirrorc::EnttWorld World(Registry);
    World.add_components<mirrorc_module_Game>();
    return World;
}

void FGame::Populate(int Count, bool IsShuffled) {
    Registry = entt::registry();
    std::vector<entt::entity> Entities(Count);
    Registry.create(Entities.begin(), Entities.end());
    for (const entt::entity Entity : Entities)
        Registry.emplace<FBody>(Entity).Velocity = {2, 4, 6};
    if (IsShuffled)
        std::shuffle(Entities.begin(), Entities.end(), std::mt19937(1));
    for (const entt::entity Entity : Entities)
        Registry.emplace<FHealth>(Entity);
}

void FGame::Step(float Seconds) {
    Registry.view<FBody, FHealth>().each([&](FBody& Body, FHealth& Health) {
        Body.Position.X += Body.Velocity.X * Seconds;
        Body.Position.Y += Body.Velocity.Y * Seconds;
        Body.Position.Z += Body.Velocity.Z * Seconds;
        Health.Current -= 1;
    });
}

std::int64_t FGame::Checksum() {
    std::int64_t Sum = 0;
    for (const auto [Entity, Body, Health] : Registry.view<FBody, FHealth>().each())
        Sum += std::int64_t(Body.Position.X + Body.Position.Y + Body.Position.Z) + Health.Current;
    return Sum;
}

// These are two bindings by hand. The first returns an address, which nothing checks afterwards.

extern "C" MIRRORC_EXPORT FHealth* FindHealth(entt::entity Entity) {
    return Registry.try_get<FHealth>(Entity);
}

extern "C" MIRRORC_EXPORT bool HasHealth(entt::entity Entity) {
    return Registry.all_of<FHealth>(Entity);
}

extern "C" MIRRORC_EXPORT int GetCurrentHealth(entt::entity Entity) {
    return Registry.get<FHealth>(Entity).Current;
}

extern "C" MIRRORC_EXPORT void SetCurrentHealth(entt::entity Entity, int Current) {
    Registry.get<FHealth>(Entity).Current = Current;
}
