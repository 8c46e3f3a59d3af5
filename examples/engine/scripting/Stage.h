#pragma once

#include "Health.h"
#include "Inventory.h"
#include "Transform.h"
#include "World.h"

#include <memory>
#include <string>
#include <vector>

#include "Stage.generated.h"

namespace Game {

/// What an entity does in each frame. Scripts derive from it.
REFLECT(Scriptable)
class CBehaviour {
    GENERATED_BODY()

public:
    virtual ~CBehaviour() = default;

    FUNCTION()
    virtual std::string Describe() const { return "behaviour"; }

    FUNCTION()
    virtual void Tick(Core::FTransform& Transform, FHealth& Health, FInventory& Inventory,
                      float Seconds);
};

/// A level, and the behaviours of its hero.
REFLECT(NoCopy)
class CStage {
    GENERATED_BODY()

public:
    CStage();

    FUNCTION()
    void Attach(std::shared_ptr<CBehaviour> Behaviour);

    /// Runs each behaviour for some frames, and prints the hero after each.
    void Play(int Frames);
    void DetachAll() { Behaviours.clear(); }

private:
    Core::FWorld World;
    std::vector<std::shared_ptr<CBehaviour>> Behaviours;
};

} // namespace Game
