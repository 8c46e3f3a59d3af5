#pragma once

#include "Vector.h"

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "Spawner.generated.h"

namespace Inspector {

REFLECT()
enum class ERhythm : std::uint8_t {
    /// One creature at a time.
    Steady,
    PROPERTY(DisplayName = "In Waves") Waves,
    PROPERTY(Hidden) Scripted,
};

/// An asset.
REFLECT()
struct FCreature {
    GENERATED_BODY()

    PROPERTY(Editable)
    float Speed = 1;
};

/// Brings creatures into the level. It has the editor specifiers that the game's types lack.
REFLECT(Component, Category = "Gameplay")
struct FSpawner {
    GENERATED_BODY()

    PROPERTY(Editable, AssetType = "Monster")
    const FCreature* Creature = nullptr;

    PROPERTY(Editable)
    ERhythm Rhythm = ERhythm::Steady;

    /// How many creatures each wave has.
    PROPERTY(Editable, EditCondition = "Rhythm == Waves", ClampMin = 1, ClampMax = 50, NoReorder)
    std::vector<std::int32_t> Waves = {3, 5};

    PROPERTY(Editable, NoResize, DefaultCollapsed, Units = "m")
    std::vector<Core::FVector> Gates = {{-4, 0, 0}, {4, 0, 0}};

    PROPERTY(Editable, NoDrag)
    std::optional<std::uint64_t> Seed;

    PROPERTY(Editable, Units = "ms")
    std::chrono::milliseconds Delay{500};

    /// For clearing it: nothing, gold, or the name of an item.
    PROPERTY(Editable)
    std::variant<std::monostate, std::int32_t, std::u16string> Reward;

    /// Those of the leaders, who come weakest first.
    PROPERTY(Editable, NoReorder)
    std::multiset<std::int32_t> Ranks;

    PROPERTY(ReadOnly)
    std::int32_t Spawned = 0;

    PROPERTY(Editable, AssetType = "Sound, Music", Category = "Presentation")
    std::string Fanfare;

    PROPERTY(Editable, FilePath, Category = "Presentation")
    std::string Script;

    PROPERTY(Editable, Multiline, EditorOnly, Category = "Presentation")
    std::string Notes;

    PROPERTY(Hidden)
    float Timer = 0;

    /// Counts one more creature.
    FUNCTION(DisplayName = "Spawn Now")
    void Spawn() { ++Spawned; }
};

/// Bookkeeping that every tool may leave on an entity.
REFLECT(Component, HideInComponentList, HideInDetails)
struct FRevision {
    GENERATED_BODY()

    PROPERTY(Editable)
    std::int32_t Number = 0;
};

} // namespace Inspector
