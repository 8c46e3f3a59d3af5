// Starts .NET through its hostfxr library.
#pragma once

#include <filesystem>
#include <string>

namespace mirrorc::dotnet {

/// Starts the runtime unless it is running, loads `Bindings.dll` from `folder`, and returns its
/// `ScriptHost.Run`. After a failure it returns null, with the reason in `error`. `root` is the
/// folder of .NET, or is empty to search for that.
void* start(const std::filesystem::path& folder, const std::filesystem::path& root,
            std::string& error);

} // namespace mirrorc::dotnet
