#include "Health.h"

#include <algorithm>

namespace Game {

float FHealth::Damage(float Amount, EDamage Kind) {
    const auto Resistance = Resistances.find(Kind);
    return Heal(-Amount * (Resistance == Resistances.end() ? 1 : 1 - Resistance->second));
}

float FHealth::Heal(float Amount) {
    SetCurrent(Current + Amount);
    return Current;
}

void FHealth::SetCurrent(float Value) {
    Current = std::max(0.0f, std::min(Value, Max));
}

} // namespace Game
