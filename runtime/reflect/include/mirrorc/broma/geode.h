// The `Host` for a Geode mod. It needs Geode's headers, and so C++23.
//
//   $on_mod(Loaded) {
//       Game_broma::attach(mirrorc::broma::geode_host());
//       mirrorc::broma::each_frame(Game_broma::collect);
//   }
#pragma once

#include <Geode/loader/Loader.hpp>
#include <Geode/loader/Log.hpp>
#include <Geode/loader/Mod.hpp>
#include <mirrorc/broma.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#ifndef GEODE_IS_WINDOWS
#include <dlfcn.h>
#endif

namespace mirrorc::broma {
namespace for_geode {

inline std::uintptr_t base([[maybe_unused]] const char* file) {
#ifdef GEODE_IS_WINDOWS
    // Everywhere else, Cocos is a part of the game's own binary.
    const std::string_view name = file;
    if (name == "Cocos2d.bro" || name == "Kazmath.bro")
        return ::geode::base::getCocos();
#endif
    return ::geode::base::get();
}

inline void* look_up(const char* name) {
#if defined(GEODE_IS_WINDOWS)
    for (const wchar_t* library : {L"libcocos2d.dll", L"libExtensions.dll", L"fmod.dll"}) {
        const HMODULE module = GetModuleHandleW(library);
        if (const FARPROC found = module ? GetProcAddress(module, name) : nullptr)
            return reinterpret_cast<void*>(found);
    }
    return nullptr;
#elif defined(GEODE_IS_ANDROID)
    // The search covers the libraries that the game needs, such as FMOD.
    static void* const game = dlopen("libcocos2dcpp.so", RTLD_NOW);
    return game ? dlsym(game, name) : nullptr;
#else
    return dlsym(RTLD_DEFAULT, name);
#endif
}

/// The bindings ask for a symbol at each call, so this caches the answers.
inline void* symbol(const char* /* file */, const char* name) {
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    thread_local std::unordered_map<std::string, void*, Hash, std::equal_to<>> known;
    const auto found = known.find(std::string_view(name));
    return found != known.end() ? found->second : known[name] = look_up(name);
}

inline tulip::hook::AbstractType abstract(Passed passed) {
    using Kind = tulip::hook::AbstractTypeKind;
    const Kind kind = passed.kind == Passed::Class      ? Kind::Other
                      : passed.kind == Passed::Floating ? Kind::FloatingPoint
                                                        : Kind::Primitive;
    return {passed.size, kind};
}

inline bool chain(const Detour& detour) {
    using tulip::hook::TulipConvention;
    [[maybe_unused]] TulipConvention convention = TulipConvention::Default;
#ifdef GEODE_IS_WINDOWS
    if (detour.is_member)
        convention = TulipConvention::Thiscall;
#endif
    tulip::hook::HandlerMetadata handler;
    handler.m_convention = ::geode::hook::createConvention(convention);
    handler.m_abstract.m_return = abstract(detour.result);
    if (detour.is_member)
        handler.m_abstract.m_parameters.push_back(tulip::hook::AbstractType::from<void*>());
    for (const Passed& parameter : detour.parameters)
        handler.m_abstract.m_parameters.push_back(abstract(parameter));

    const std::string name = std::string(detour.owner) + " (script)";
    auto hook = ::geode::Mod::get()->hook(detour.target, detour.replacement, name, handler, {});
    if (hook.isErr())
        ::geode::log::error("Cannot hook {}: {}", detour.owner, hook.unwrapErr());
    return hook.isOk();
}

} // namespace for_geode

/// Finds the game's binaries and symbols, hooks through Geode so that other mods' hooks still run,
/// and reports to Geode's log. A hook stays in Geode's list once a script has used it.
inline Host geode_host() {
    Host host;
    host.base = for_geode::base;
    host.symbol = for_geode::symbol;
    host.chain = for_geode::chain;
    host.report = [](const char* message) { ::geode::log::error("{}", message); };
    return host;
}

/// Calls `function` on the main thread in every frame from the next one on.
inline void each_frame(void (*function)()) {
    ::geode::queueInMainThread([function] {
        function();
        each_frame(function);
    });
}

} // namespace mirrorc::broma
