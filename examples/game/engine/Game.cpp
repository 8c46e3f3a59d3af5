#include "Game.h"

#include "Gems.types.h"

#include <algorithm>
#include <mirrorc/prefab.h>
#include <stdexcept>
#include <vector>

namespace Gems {

namespace {

/// A copy of the list, so that a loop over it may add and remove entities.
template <class... Components>
std::vector<entt::entity> EntitiesWith(entt::registry& Registry) {
    const auto View = Registry.view<Components...>();
    return {View.begin(), View.end()};
}

} // namespace

void CScript::Update(CGame&, entt::entity, float) {}

CGame::CGame() {
    World.add_components<mirrorc_module_Gems>();
}

void CGame::Tick(float Seconds) {
    RunScripts(Seconds);
    RunSpawners(Seconds);
    MoveBodies(Seconds);
    for (const entt::entity Entity : EntitiesWith<FDead>(Registry))
        Registry.destroy(Entity);
}

entt::entity CGame::Spawn(const std::string& Prefab, FVec Position) {
    const auto Found = Prefabs.find(Prefab);
    if (Found == Prefabs.end())
        throw std::runtime_error("there is no prefab named \"" + Prefab + '"');
    std::vector<entt::entity> Made;
    if (const mirrorc::Report Report = mirrorc::instantiate(World, Found->second, Made); !Report)
        throw std::runtime_error(Prefab + ": " + Report.message());
    Registry.get_or_emplace<FBody>(Made.at(0)).Position = Position;
    return Made[0];
}

void CGame::RunScripts(float Seconds) {
    for (const entt::entity Entity : EntitiesWith<FScript>(Registry)) {
        const FScript* const Script = Registry.try_get<FScript>(Entity);
        if (Script && Script->Class)
            Script->Class->Update(*this, Entity, Seconds);
    }
}

void CGame::RunSpawners(float Seconds) {
    for (const entt::entity Entity : EntitiesWith<FSpawner, FBody>(Registry)) {
        FSpawner& Spawner = Registry.get<FSpawner>(Entity);
        Spawner.Waited += Seconds;
        if (Spawner.Waited >= Spawner.Period) {
            Spawner.Waited = 0;
            Spawn(Spawner.Prefab, Registry.get<FBody>(Entity).Position);
        }
    }
}

void CGame::MoveBodies(float Seconds) {
    for (auto [Entity, Body] : Registry.view<FBody>().each()) {
        const FVec Next = Body.Position + Body.Velocity * Seconds;
        Body.Position = {std::clamp(Next.X, 0.0f, ArenaSize.X),
                         std::clamp(Next.Y, 0.0f, ArenaSize.Y)};
    }
}

} // namespace Gems
