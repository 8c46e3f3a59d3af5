// Two components, and a world in which 10,000 entities have both.
#pragma once

#include "Gameplay.h"

#include <mirrorc/world.h>

#include "Entities.generated.h"

REFLECT() using FEntities = mirrorc::World;

REFLECT(Component)
struct FBody {
    GENERATED_BODY()

    PROPERTY()
    FVec Position;
};

REFLECT(Component)
struct FArmour {
    GENERATED_BODY()

    PROPERTY()
    float Strength = 0;
};

SCRIPT_EXPORT(Class = "Level")
mirrorc::World& GetWorld();
