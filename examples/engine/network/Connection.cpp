#include "Connection.h"

#include <algorithm>
#include <iostream>

namespace Network {

namespace {

bool IsReplicated(const mirrorc::Type& Type) {
    const auto Properties = Type.all_properties();
    return std::any_of(Properties.begin(), Properties.end(), [](const mirrorc::Property* Property) {
        return Property->is(mirrorc::Property::Replicated);
    });
}

} // namespace

std::vector<FMessage> FSender::Collect(Core::FWorld& World) {
    std::vector<FMessage> Messages;
    for (const Core::FEntity Entity : World.Entities()) {
        for (const mirrorc::Ref Component : World.Components(Entity)) {
            if (!IsReplicated(*Component.type()))
                continue;
            FMessage Message{Entity, std::string(Component.type()->name), {}};
            mirrorc::Snapshot& Baseline = Sent[{Entity, Message.Component}];
            mirrorc::Snapshot Now;
            mirrorc::Report Made = mirrorc::take_snapshot(Component, Now);
            if (Made && Now == Baseline)
                continue;
            if (Made)
                Made = mirrorc::make_delta(Baseline, Now, Message.Delta);
            if (!Made) {
                std::cerr << Message.Component << " is not sent: " << Made.message() << '\n';
                continue;
            }
            Baseline = Now;
            Messages.push_back(std::move(Message));
        }
    }
    return Messages;
}

mirrorc::Report FReceiver::Receive(Core::FWorld& World, const FMessage& Message) {
    const auto Entities = World.Entities();
    if (std::count(Entities.begin(), Entities.end(), Message.Entity) == 0)
        return {mirrorc::Error::NotFound, "there is no such entity"};
    const std::size_t ComponentCount = World.Components(Message.Entity).size();
    const mirrorc::Ref Component = World.Add(Message.Entity, Message.Component);
    if (!Component)
        return {mirrorc::Error::NotFound, "there is no such component"};

    mirrorc::Snapshot& Baseline = Received[{Message.Entity, Message.Component}];
    mirrorc::Report Applied = mirrorc::apply_delta(Component, Baseline, Message.Delta);
    if (!Applied && World.Components(Message.Entity).size() != ComponentCount)
        World.Remove(Message.Entity, Message.Component);
    return Applied;
}

} // namespace Network
