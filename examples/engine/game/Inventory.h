#pragma once

#include <cstdint>
#include <mirrorc/markers.h>
#include <string>
#include <vector>

#include "Inventory.generated.h"

namespace Game {

REFLECT()
struct FItem {
    GENERATED_BODY()

    PROPERTY(Editable)
    std::string Name;

    PROPERTY(Editable, ClampMin = 1, ClampMax = 99)
    std::int32_t Count = 1;
};

/// What an entity carries.
REFLECT(Component, Category = "Gameplay")
struct FInventory {
    GENERATED_BODY()

    PROPERTY(Editable, Replicated)
    std::vector<FItem> Items;

    PROPERTY(Editable, FormerName = "Coins")
    std::uint32_t Gold = 0;
};

} // namespace Game
