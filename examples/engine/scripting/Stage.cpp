#include "Stage.h"

#include "Level.h"

#include <iostream>

namespace Game {

void CBehaviour::Tick(Core::FTransform&, FHealth& Health, FInventory&, float Seconds) {
    Health.Heal(2 * Seconds);
}

CStage::CStage() : World(MakeLevel()) {}

void CStage::Attach(std::shared_ptr<CBehaviour> Behaviour) {
    Behaviours.push_back(std::move(Behaviour));
}

void CStage::Play(int Frames) {
    const Core::FEntity Hero = World.Entities().front();
    auto& Transform = World.Add<Core::FTransform>(Hero);
    auto& Health = World.Add<FHealth>(Hero);
    auto& Inventory = World.Add<FInventory>(Hero);
    for (int Frame = 0; Frame < Frames; ++Frame) {
        for (const auto& Behaviour : Behaviours) {
            Behaviour->Tick(Transform, Health, Inventory, 0.5f);
            std::cout << "  " << Behaviour->Describe() << ": at " << Transform.Position.X
                      << ", health " << Health.Current << ", potions "
                      << Inventory.Items.back().Count << '\n';
        }
    }
}

} // namespace Game
