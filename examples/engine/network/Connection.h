// Keeps the Replicated properties of one world in step with those of another. It is for a transport
// that delivers every message in order, so each delta builds on the one before.
#pragma once

#include "World.h"

#include <map>
#include <mirrorc/replication.h>
#include <string>

namespace Network {

/// What has changed in one component.
struct FMessage {
    Core::FEntity Entity;
    std::string Component;
    std::vector<std::byte> Delta;
};

/// The state of each component that both ends agree on.
using FBaselines = std::map<std::pair<Core::FEntity, std::string>, mirrorc::Snapshot>;

class FSender {
public:
    /// One message for each component that has changed since the last call.
    std::vector<FMessage> Collect(Core::FWorld& World);

private:
    FBaselines Sent;
};

class FReceiver {
public:
    /// It trusts nothing in the message. After a refusal, the world is as it was.
    mirrorc::Report Receive(Core::FWorld& World, const FMessage& Message);

private:
    FBaselines Received;
};

} // namespace Network
