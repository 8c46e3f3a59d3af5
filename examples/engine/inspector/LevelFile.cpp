#include "LevelFile.h"

#include <filesystem>
#include <fstream>
#include <mirrorc/json.h>
#include <sstream>

namespace Inspector {

using mirrorc::Node;
using mirrorc::Report;

namespace {

std::string PathIn(Core::FEntity Entity, std::string_view Component,
                   const std::string& Inner = "") {
    return "[" + std::to_string(std::uint32_t(Entity)) + "]." + std::string(Component) +
           (Inner.empty() ? "" : ".") + Inner;
}

} // namespace

Report SaveLevel(Core::FWorld& World, const std::string& Path, const mirrorc::Options& Options) {
    Node::List Entities;
    for (const Core::FEntity Entity : World.Entities()) {
        Node::Record Components;
        for (const mirrorc::Ref Component : World.Components(Entity)) {
            auto& [Name, Data] = Components.members.emplace_back();
            Name = Component.type()->name;
            if (const Report Saved = mirrorc::save(Component, Data, Options); !Saved)
                return {Saved.error, Saved.reason, PathIn(Entity, Name, Saved.path)};
        }
        Entities.items.emplace_back(std::move(Components));
    }
    std::string Text;
    mirrorc::JsonWriter Writer(Text, 2);
    if (const Report Written = mirrorc::write(std::move(Entities), Writer); !Written)
        return Written;

    const std::string Partial = Path + ".partial";
    std::error_code Failure = std::make_error_code(std::errc::io_error);
    if (std::ofstream(Partial, std::ios::binary) << Text << std::endl)
        std::filesystem::rename(Partial, Path, Failure);
    return Failure ? Report{mirrorc::Error::Unsupported, "cannot write " + Path} : Report{};
}

Report LoadLevel(Core::FWorld& World, const std::string& Path, const mirrorc::Options& Options) {
    std::ostringstream File;
    if (!(File << std::ifstream(Path, std::ios::binary).rdbuf()))
        return {mirrorc::Error::NotFound, "cannot read " + Path};
    const std::string Text = File.str();
    mirrorc::JsonReader Reader(Text);
    Node Level;
    Report All = mirrorc::read(Level, Reader);
    if (!All)
        return All;
    const Report Misshapen{mirrorc::Error::WrongType, "a level is a list of records"};
    if (!Level.list())
        return Misshapen;
    for (Node& Components : Level.list()->items) {
        if (!Components.record())
            return Misshapen;
        const Core::FEntity Entity = World.Spawn();
        for (const auto& [Name, Data] : Components.record()->members) {
            const mirrorc::Type* Type = mirrorc::find_saved_type(Name);
            const mirrorc::Ref Component = Type ? World.Add(Entity, Type->name) : mirrorc::Ref();
            if (!Component) {
                All.unmatched.push_back(PathIn(Entity, Name));
                continue;
            }
            const Report Loaded = mirrorc::load(Component, Data, Options);
            if (!Loaded)
                return {Loaded.error, Loaded.reason, PathIn(Entity, Name, Loaded.path)};
            for (const std::string& Key : Loaded.unmatched)
                All.unmatched.push_back(PathIn(Entity, Name, Key));
        }
    }
    return All;
}

} // namespace Inspector
