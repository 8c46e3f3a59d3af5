// Does what an editor or a console would: it works on components that it knows only by name.

#include "Describe.h"
#include "Health.h"
#include "Level.h"

#include <iostream>

namespace {

void ListComponents(const Core::FWorld& World) {
    std::cout << "Components, found at compile time:\n";
    for (const std::string_view Name : World.ComponentNames()) {
        const mirrorc::Type& Type = *mirrorc::find_type(Name);
        std::cout << "  " << Name << " [" << Type.metadata("Category").value_or("") << "] "
                  << Type.metadata("ToolTip").value_or("") << '\n';
    }
}

void Set(mirrorc::Ref Component, std::string_view Path, mirrorc::Ref Value) {
    std::cout << "  " << Path << " = " << Core::Describe(Value) << " -> ";
    if (const mirrorc::Result<> Done = mirrorc::set_path(Component, Path, Value))
        std::cout << Core::Describe(*mirrorc::get_path(Component, Path)) << '\n';
    else
        std::cout << "refused: " << to_string(Done.error()) << '\n';
}

} // namespace

int main() {
    mirrorc_register_Game();
    Core::FWorld World = Game::MakeLevel();
    const Core::FEntity Hero = World.Entities().front();
    ListComponents(World);

    std::cout << "\nProperties, set by path:\n";
    const mirrorc::Ref Health = World.Add(Hero, "Game::FHealth");
    Set(World.Add(Hero, "Game::FInventory"), "Items[1].Count", 5);
    Set(World.Add(Hero, "Game::FBody"), "Shape.Radius", 0.75);
    Set(World.Add(Hero, "Game::FLight"), "Tint.Z", 0.25);
    Set(Health, "Current", 250);
    Set(Health, "Max", "plenty");

    std::cout << "\nFunctions, called by name:\n";
    const mirrorc::Function& Damage = *Health.type()->find_function("Damage");
    const Game::EDamage Fire = *mirrorc::enum_from_text<Game::EDamage>("Fire");
    std::cout << "  Damage(30) -> " << *Damage.call<float>(Health, 30) << '\n';
    std::cout << "  Damage(30, Fire) -> " << *Damage.call<float>(Health, 30, Fire) << '\n';

    Game::Tick(World, 0.5f);
    std::cout << "\nThe hero, half a second later:\n";
    for (const mirrorc::Ref Component : World.Components(Hero))
        std::cout << "  " << Component.type()->name << ' ' << Core::Describe(Component) << '\n';
}
