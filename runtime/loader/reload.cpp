// Loads the game, and replaces one version with the next. Both versions are in memory, each with a
// copy of every object, until the new one has all the state. So a failure at any step loses
// nothing.
#include "internal.h"

namespace mirrorc::loader {

namespace {

Found<Property> find_old_property(const Class& old, const Property& property) {
    Found found = find(&old, &Class::properties, property.name);
    for (const std::string& name : property.former_names())
        found = found ? found : find(&old, &Class::properties, name);
    return found;
}

/// Copies the state of a class that has no `save` and `load`. Returns an error, or an empty string.
std::string copy_properties(const Object& from, const Class& to, void* self) {
    for (const Class* type = &to; type; type = type->parent) {
        for (const Property& property : type->properties) {
            const Found source = find_old_property(*from.type(), property);
            if (!source || !property.setter.call || property.has("NoSerialize"))
                continue;
            Outcome outcome = from.get(source.member->name);
            const Any value = outcome.value;
            if (const mcb_reply reply = outcome.reply(); outcome)
                property.setter.call(property.setter.data, self, &value.raw(), 1, &reply);
            if (!outcome)
                return property.name + ": " + outcome.error;
        }
        self = type->upcast && type->parent ? type->upcast(type->data, self) : self;
    }
    return {};
}

std::string copy_state(const Object& from, const Class& to, void* self) {
    const Class& old = *from.type();
    if (!old.save || !to.load)
        return copy_properties(from, to, self);
    Outcome outcome;
    const mcb_reply reply = outcome.reply();
    bridge::Receiver saved(
        [&](const mcb_value& state) { to.load(to.data, self, &state, 1, &reply); });
    old.save(old.data, from.self(old.depth), nullptr, 0, &saved.reply);
    return saved.error + outcome.error;
}

} // namespace

template <class Visit>
Outcome State::each_object(Visit visit) {
    for (auto next = objects.begin(); next != objects.end();) {
        const std::uint64_t id = next->first;
        if (Outcome outcome = visit(*next->second); !outcome)
            return outcome;
        next = objects.upper_bound(id);
    }
    return {};
}

Outcome State::open(Version& version) {
    for (const fs::path& name : options.preload) {
        const fs::path beside = options.library.parent_path() / name;
        std::error_code ignored;
        std::string error;
        if (!has_preloaded && !os::open(fs::exists(beside, ignored) ? beside : name, true, error))
            return Outcome::failure("its dependency " + text_of(name) + " failed: " + error);
    }
    has_preloaded = true;
    if (options.shadow)
        remove_dead_copies(options.library);
    if (Outcome outcome = version.library.open(options.library, options.shadow); !outcome)
        return outcome;
    const auto entry = reinterpret_cast<mcb_entry>(version.library.symbol(MCB_ENTRY_NAME));
    if (!entry)
        return Outcome::failure("it lacks the symbol " MCB_ENTRY_NAME);
    const mcb_game* const table = entry();
    if (!table)
        return Outcome::failure("it gave no table");
    const Outcome outcome = copy_table(*table, version);
    // A garbage collector has roots, threads and signal handlers that point into the library.
    if (version.game.enter_thread)
        version.library.keep();
    return outcome ? host.approve(version.classes) : outcome;
}

Outcome State::migrate_objects(Version& next) {
    std::map<const Class*, const Class*> successors;
    for (const Class& old : current->classes)
        successors[&old] = find_class(next.classes, old.name);
    // All the objects are created before any gets its state, since they may point to each other.
    Outcome created = each_object([&](Object& object) -> Outcome {
        if (!object.now_.self)
            return {};
        const Class* const type = successors[object.type()];
        if (!type || !type->create) {
            return Outcome::failure("a " + object.type()->name + " is alive, and that class is " +
                                    (type ? "now abstract"
                                          : "gone; if it was renamed, give it "
                                            "a FormerName"));
        }
        Outcome outcome;
        const mcb_reply reply = outcome.reply();
        object.other_.type = type;
        object.other_.self = type->create(type->data, object.id_, &reply);
        if (!object.other_.self)
            return Outcome::failure("cannot create a " + type->name + ": " + outcome.error);
        return {};
    });
    if (!created)
        return created;
    return each_object([](Object& object) -> Outcome {
        const auto [type, self] = object.other_;
        const std::string error = self ? copy_state(object, *type, self) : "";
        if (error.empty())
            return {};
        return Outcome::failure("a " + type->name + " cannot keep its state: " + error);
    });
}

/// Makes `next` the current version. Afterwards `next` is the version that is no longer needed.
Outcome State::replace(std::unique_ptr<Version>& next) {
    Outcome outcome = current ? migrate_objects(*next) : Outcome();
    if (!outcome)
        return outcome;
    if (current)
        warn_of_lost_listeners(*current);
    for (const auto& [id, object] : objects) {
        std::swap(object->now_, object->other_);
        if (object->now_.type)
            update_selves(*object);
    }
    std::swap(current, next);
    ++generation;
    set_game_crash_note(current->game.crash_note);
    return {};
}

void State::retire(std::unique_ptr<Version> version, bool was_refused) {
    version->is_muted = true;
    disconnect_version(*version, was_refused);
    each_object([](Object& object) { return destroy(object.other_), Outcome(); });
    // The destructors may have made more connections.
    disconnect_version(*version, true);
    if (version->game.stop)
        version->game.stop(true);
}

Loader::Loader(Host& host, Options options) {
    os::pin();
    std::error_code ignored;
    options.library = fs::absolute(options.library, ignored);
    state_ = std::make_unique<State>(host, std::move(options));
}

Loader::~Loader() {
    shutdown();
}

Outcome Loader::load() {
    State& state = *state_;
    const bool is_reload = state.current != nullptr;
    const auto refuse = [&](const std::string& reason) {
        return Outcome::failure((is_reload ? "cannot reload " : "cannot load ") +
                                text_of(state.options.library) + ": " + reason);
    };
    if (state.callbacks > 0 || state.is_reloading)
        return refuse("the game's code is running; ask again when it has returned");
    state.polled = state.tried = FileStamp::of(state.options.library);
    if (is_reload && !state.current->library.is_copy())
        return refuse("it was loaded in place");

    auto next = std::make_unique<Version>();
    Outcome outcome = state.open(*next);
    if (outcome && is_reload && !next->library.is_copy())
        return refuse("its folder is read-only");
    if (!outcome)
        return refuse(outcome.error);
    state.fill_host_table(*next);
    state.is_reloading = is_reload;
    if (is_reload)
        state.current->enter();
    next->enter();
    if (const mcb_reply reply = outcome.reply(); next->game.start)
        next->game.start(&next->host, is_reload, &reply);
    if (outcome) {
        outcome = state.replace(next);
        if (next)
            state.retire(std::move(next), !outcome);
    } else {
        state.disconnect_version(*next, true);
    }
    state.is_reloading = false;
    if (!outcome)
        return refuse(outcome.error);
    state.host.loaded();
    return {};
}

Outcome Loader::poll() {
    constexpr std::chrono::seconds patience(30);
    State& state = *state_;
    const FileStamp now = FileStamp::of(state.options.library);
    const FileStamp tried = state.tried;
    if (!(std::exchange(state.polled, now) == now))
        return state.changed = std::chrono::steady_clock::now(), Outcome{false};
    if (now == tried || now == FileStamp() || state.callbacks > 0)
        return {false};
    const Outcome outcome = load();
    // A linker on a busy machine may pause for longer than a poll, and that is not an error.
    if (outcome.error.find(half_written) != std::string::npos &&
        std::chrono::steady_clock::now() - state.changed < patience)
        return state.tried = tried, Outcome{false};
    return outcome ? Outcome{true} : outcome;
}

void Loader::shutdown() {
    State& state = *state_;
    if (!state.current)
        return;
    state.current->enter();
    // A destructor may create or destroy other objects.
    while (!state.objects.empty()) {
        const auto [id, object] = *state.objects.rbegin();
        state.objects.erase(id);
        object->state_ = nullptr;
        std::fill(object->selves_.begin(), object->selves_.end(), nullptr);
        State::destroy(object->now_);
    }
    state.disconnect_all(0);
    if (state.current->game.stop)
        state.current->game.stop(false);
    set_game_crash_note(nullptr);
    state.current.reset();
}

const std::deque<Class>& Loader::classes() const {
    static const std::deque<Class> none;
    return state_->current ? state_->current->classes : none;
}

const Class* Loader::find_class(std::string_view name) const {
    return loader::find_class(classes(), name);
}

std::uint64_t Loader::generation() const {
    return state_->generation;
}

} // namespace mirrorc::loader
