// The world, and the systems that run on it in each frame.
#pragma once

#include "Components.h"

#include <entt/entity/registry.hpp>
#include <map>
#include <memory>
#include <mirrorc/archive.h>
#include <mirrorc/entt.h>

#include "Game.generated.h"

namespace Gems {

REFLECT() using FWorld = mirrorc::World;

class CGame;

/// The base of the classes in assets/scripts.
REFLECT(Scriptable)
class CScript {
    GENERATED_BODY()

public:
    virtual ~CScript() = default;

    FUNCTION() virtual void Update(CGame& Game, entt::entity Entity, float Seconds);
};

REFLECT(Component)
struct FScript {
    GENERATED_BODY()

    PROPERTY(Editable) std::unique_ptr<CScript> Class;
};

REFLECT(NoCopy)
class CGame : public mirrorc::Tracked {
    GENERATED_BODY()

public:
    static constexpr FVec ArenaSize = {16, 12};

    CGame();

    FUNCTION() mirrorc::World& GetWorld() { return World; }
    /// Where the player is steering. Each part is -1, 0 or 1.
    PROPERTY(ScriptReadOnly) FVec Input;

    void Tick(float Seconds);
    /// Makes an instance of a prefab, and returns its first entity. It throws if it cannot.
    entt::entity Spawn(const std::string& Prefab, FVec Position);

    entt::registry Registry;
    mirrorc::EnttWorld World{Registry};
    std::map<std::string, mirrorc::Node> Prefabs;

private:
    void RunScripts(float Seconds);
    void RunSpawners(float Seconds);
    void MoveBodies(float Seconds);
};

} // namespace Gems
