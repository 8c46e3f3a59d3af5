// Does what an editor or a console would: it works on components that it knows only by name.

#include "Describe.h"
#include "Health.h"
#include "Level.h"
#include "network/Connection.h"

#include <iostream>
#include <mirrorc/json.h>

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

void Load(mirrorc::Ref Component, std::string_view Json) {
    const mirrorc::Report Loaded = mirrorc::from_json(Component, Json);
    std::cout << "  loading " << Json << " -> "
              << (Loaded ? Core::Describe(Component) : "refused: " + Loaded.message()) << '\n';
}

void Deliver(const std::vector<Network::FMessage>& Messages, Network::FReceiver& Receiver,
             Core::FWorld& Client) {
    for (const Network::FMessage& Message : Messages) {
        const mirrorc::Report Received = Receiver.Receive(Client, Message);
        std::cout << "  " << Message.Component << ", " << Message.Delta.size() << " bytes -> "
                  << (Received ? Core::Describe(Client.Add(Message.Entity, Message.Component))
                               : "refused: " + Received.message())
                  << '\n';
    }
}

void Replicate(Core::FWorld& Server) {
    Core::FWorld Client = Game::MakeLevel();
    Network::FSender Sender;
    Network::FReceiver Receiver;
    std::cout << "\nA second world joins, and gets all that is Replicated:\n";
    Deliver(Sender.Collect(Server), Receiver, Client);

    std::cout << "\nA second later, it gets only what has changed:\n";
    Game::Tick(Server, 1);
    Deliver(Sender.Collect(Server), Receiver, Client);

    std::cout << "\nA message that is cut short changes nothing:\n";
    Server.Add<Game::FHealth>(Server.Entities().front()).Damage(5);
    const std::vector<Network::FMessage> Whole = Sender.Collect(Server);
    std::vector<Network::FMessage> Damaged = Whole;
    Damaged.front().Delta.pop_back();
    Deliver(Damaged, Receiver, Client);
    Deliver(Whole, Receiver, Client);
}

} // namespace

int main() {
    mirrorc_register_Game();
    Core::FWorld World = Game::MakeLevel();
    const Core::FEntity Hero = World.Entities().front();
    ListComponents(World);

    std::cout << "\nProperties, set by path:\n";
    const mirrorc::Ref Health = World.Add(Hero, "Game::FHealth");
    const mirrorc::Ref Inventory = World.Add(Hero, "Game::FInventory");
    Set(Inventory, "Items[1].Count", 5);
    Set(World.Add(Hero, "Game::FBody"), "Shape.Radius", 0.75);
    Set(World.Add(Hero, "Game::FLight"), "Tint.Z", 0.25);
    Set(Health, "Current", 250);
    Set(Health, "Max", "plenty");

    std::cout << "\nFunctions, called by name:\n";
    const mirrorc::Function& Damage = *Health.type()->find_function("Damage");
    const Game::EDamage Fire = *mirrorc::enum_from_text<Game::EDamage>("Fire");
    std::cout << "  Damage(30) -> " << *Damage.call<float>(Health, 30) << '\n';
    std::cout << "  Damage(30, Fire) -> " << *Damage.call<float>(Health, 30, Fire) << '\n';

    std::cout << "\nSaving and loading. Gold was once called Coins:\n";
    std::cout << "  saved " << mirrorc::to_json(Inventory) << '\n';
    Load(Inventory, R"({"Coins": 12})");
    Load(Inventory, R"({"Gold": 99, "Items": [{"Count": "many"}]})");

    Game::Tick(World, 0.5f);
    std::cout << "\nThe hero, half a second later:\n";
    for (const mirrorc::Ref Component : World.Components(Hero))
        std::cout << "  " << Component.type()->name << ' ' << Core::Describe(Component) << '\n';

    Replicate(World);
}
