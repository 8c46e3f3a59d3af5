// The extension's entry point, and its callbacks for Godot's initialisation levels and main loop.
#include "internal.h"

#include <mirrorc/detail/utf8_path.h>

namespace mirrorc::godot {

namespace {

constexpr std::chrono::milliseconds poll_interval(250);

Any setting(const char* key, const Any& otherwise) {
    return singleton("ProjectSettings").call("get_setting", {key, otherwise});
}

std::filesystem::path path_of(std::string_view text) {
    const Any global = singleton("ProjectSettings").call("globalize_path", {text});
    return mirrorc::detail::utf8_path(global.text());
}

void make_loader() {
    const bool is_debug = singleton("OS").call("is_debug_build").boolean();
    const Any mode = setting("mirrorc/reload", is_debug ? "auto" : "off");
    extension->watches = mode.text() == "auto";
    extension->reloads = extension->watches || mode.text() == "manual";
    if (!extension->reloads && mode.text() != "off")
        log(MCB_ERROR, "the setting mirrorc/reload must be \"auto\", \"manual\" or \"off\"");

    if (const Any file = setting("mirrorc/crash_report", ""); !file.text().empty())
        loader::report_crashes(path_of(file.text()));

    loader::Options options;
    options.library = loader::own_file().parent_path() / path_of(extension->game);
    options.shadow = extension->reloads;
    const Any preload = setting("mirrorc/preload", Any());
    if (preload.kind() == MCB_TEXT)
        options.preload.push_back(path_of(preload.text()));
    for (std::size_t at = 0; preload.kind() == MCB_LIST && at < preload.raw().count; ++at)
        options.preload.push_back(path_of(Any(preload.raw().as.items[at]).text()));
    extension->loader = std::make_unique<loader::Loader>(*extension, std::move(options));
}

void enter_level(void*, GDExtensionInitializationLevel level) {
    if (level < GDEXTENSION_INITIALIZATION_SCENE)
        return;
    extension->level = level;
    if (level == GDEXTENSION_INITIALIZATION_EDITOR)
        return register_classes();
    if (!extension->loader)
        make_loader();
    register_loader_class();
    if (extension->loader->generation() == 0 || extension->reloads) {
        if (const Outcome outcome = extension->load(); !outcome)
            log(MCB_ERROR, outcome.error);
    }
    // If Godot is reloading the extension and the new build was refused, this registers the classes
    // of the old build.
    register_classes();
}

void leave_level(void*, GDExtensionInitializationLevel level) {
    if (level < GDEXTENSION_INITIALIZATION_SCENE)
        return;
    // Godot calls this both for a reload and for its shutdown. At shutdown, the main loop is gone.
    const bool is_reload = singleton("Engine").call("get_main_loop").kind() == MCB_OBJECT;
    const bool is_last = level == GDEXTENSION_INITIALIZATION_SCENE;
    extension->release_results();
    if (is_last && !is_reload) {
        extension->parked.clear();
        extension->loader->shutdown();
        extension->release_results();
    }
    extension->is_parking = is_reload;
    unregister_classes(level);
    extension->is_parking = false;
    extension->level = static_cast<GDExtensionInitializationLevel>(level - 1);
    if (is_last && !is_reload) {
        delete std::exchange(extension, nullptr);
        forget_names();
    }
}

void on_startup() {
    extension->has_started = true;
    report_missing_bases();
}

void on_frame() {
    // The editor draws frames inside long calls, whose results are still in use.
    if (InGame::depth != 0)
        return;
    extension->release_results();
    // Godot has not asked for these instances again after its reload.
    extension->parked.clear();
    if (!extension->watches || std::chrono::steady_clock::now() < extension->next_poll)
        return;
    extension->next_poll = std::chrono::steady_clock::now() + poll_interval;
    if (const Outcome outcome = extension->loader->poll(); !outcome)
        log(MCB_ERROR, outcome.error);
    else if (outcome.value.boolean())
        log(MCB_INFO, "mirrorc: reloaded " + extension->game);
}

} // namespace

GDExtensionBool initialize(const char* module, const char* game,
                           GDExtensionInterfaceGetProcAddress find,
                           GDExtensionClassLibraryPtr library, GDExtensionInitialization* levels) {
    if (!api.load(find))
        return false;
    api.library = library;
    if (!extension)
        extension = new Extension;
    extension->module = module;
    extension->game = game;
    const GDExtensionMainLoopCallbacks callbacks = {on_startup,
                                                    [] { extension->release_results(); }, on_frame};
    api.register_main_loop_callbacks(library, &callbacks);
    *levels = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, enter_level, leave_level};
    return true;
}

} // namespace mirrorc::godot
