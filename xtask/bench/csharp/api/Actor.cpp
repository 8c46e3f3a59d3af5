#include "Actor.h"

namespace Ours {

int FWeapon::Forged = 0;

CActor::~CActor() = default;

int CActor::AddOutOfLine(int A, int B) const {
    return A + B;
}

FVec CActor::Doubled(FVec Value) const {
    return {2 * Value.X, 2 * Value.Y, 2 * Value.Z};
}

std::string CActor::Echo(const std::string& Text) const {
    return Text;
}

int CActor::OnHit(int) {
    return 0;
}

int CActor::Hit(int Count) {
    int Sum = 0;
    for (int Index = 0; Index < Count; ++Index)
        Sum += OnHit(Index & 7);
    return Sum;
}

int CActor::Score(int Count) const {
    int Sum = 0;
    for (int Index = 0; Index < Count; ++Index)
        Sum += OnScore(Index & 7);
    return Sum;
}

int CActor::Apply(const std::function<int(int)>& Rule, int Value) const {
    return Rule(Value);
}

FWeapon CActor::Forge(int Damage) const {
    FWeapon Weapon;
    Weapon.Damage = Damage;
    return Weapon;
}

FWeapon* CActor::Find(int Index) const {
    static std::vector<FWeapon> Armoury(64);
    return &Armoury[Index & 63];
}

int CActor::Wield(const FWeapon* Weapon) {
    Wielded = Weapon;
    return Wielded->Damage;
}

} // namespace Ours

/// `Add` with no binding around it.
extern "C" MIRRORC_EXPORT int RawAdd(const void*, int A, int B) {
    return A + B;
}

/// `Hit` with no binding around it.
extern "C" MIRRORC_EXPORT int RawHit(int (*OnHit)(int), int Count) {
    int Sum = 0;
    for (int Index = 0; Index < Count; ++Index)
        Sum += OnHit(Index & 7);
    return Sum;
}
