// The one header that both generators bind.
#pragma once

#include <mirrorc/markers.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "Actor.generated.h"

namespace Ours {

REFLECT(ScriptValue)
struct FVec {
    GENERATED_BODY()

    PROPERTY()
    float X = 0;
    PROPERTY()
    float Y = 0;
    PROPERTY()
    float Z = 0;
};

REFLECT()
struct FWeapon {
    GENERATED_BODY()

    PROPERTY()
    std::string Name = "Sword";
    PROPERTY()
    int Damage = 3;

    PROPERTY()
    static int Forged;
    PROPERTY()
    static constexpr int MostDamage = 8;

    PROPERTY(Setter)
    int GetWorth() const { return Damage * 2; }
    void SetWorth(int Worth) { Damage = Worth / 2; }

    /// This class has no callback or virtual function, so a call need not guard against a script
    /// running.
    FUNCTION()
    int Add(int A, int B) const { return A + B; }
};

REFLECT()
struct FGear {
    GENERATED_BODY()

    PROPERTY()
    int Weight = 0;
    PROPERTY()
    FWeapon Weapon;
};

REFLECT(Scriptable)
class CActor {
    GENERATED_BODY()

public:
    virtual ~CActor();

    PROPERTY()
    int Health = 0;
    PROPERTY()
    std::vector<int> Scores;
    PROPERTY()
    FGear Gear;
    PROPERTY()
    std::map<int, int> Slots;
    PROPERTY()
    std::map<std::string, int> Stock;
    PROPERTY()
    std::function<int(int)> OnScore;

    // These two are inline, so that the binding is all that they cost beyond `RawAdd`.
    FUNCTION()
    int Add(int A, int B) const { return A + B; }
    FUNCTION(SuppressGCTransition)
    static int AddFast(int A, int B) { return A + B; }

    FUNCTION()
    int AddOutOfLine(int A, int B) const;
    FUNCTION()
    FVec Doubled(FVec Value) const;
    FUNCTION()
    std::string Echo(const std::string& Text) const;
    FUNCTION()
    virtual int OnHit(int Damage);
    /// Calls `OnHit` from C++, `Count` times.
    FUNCTION()
    int Hit(int Count);
    /// Calls `OnScore` from C++, `Count` times.
    FUNCTION()
    int Score(int Count) const;
    FUNCTION()
    int Apply(const std::function<int(int)>& Rule, int Value) const;
    FUNCTION()
    FWeapon Forge(int Damage) const;
    /// Returns an object that is not a member of the actor.
    FUNCTION()
    FWeapon* Find(int Index) const;
    FUNCTION()
    int Wield(const FWeapon* Weapon);

private:
    const FWeapon* Wielded = nullptr;
};

} // namespace Ours
