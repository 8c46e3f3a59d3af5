// The game's objects, and the threads that call them.
#include "internal.h"

namespace mirrorc::loader {

namespace {

/// The `enter_thread` and `leave_thread` of each library that a thread has entered.
using ThreadHooks = std::vector<std::pair<void (*)(), void (*)()>>;

thread_local ThreadHooks* thread_hooks = nullptr;

Outcome no_member(const Object& object, const char* what, std::string_view name) {
    if (!object.type() || !object.self(0))
        return Outcome::failure("the object does not exist in the game");
    return Outcome::failure(object.type()->name + " has no " + what + " " + std::string(name));
}

} // namespace

void leave_thread(void* hooks) {
    const std::unique_ptr<ThreadHooks> all(static_cast<ThreadHooks*>(hooks));
    for (; all && !all->empty(); all->pop_back()) {
        if (const auto leave = all->back().second)
            leave();
    }
    thread_hooks = nullptr;
}

void Version::enter() const {
    if (!game.enter_thread)
        return;
    if (!thread_hooks)
        os::at_thread_exit(thread_hooks = new ThreadHooks);
    const ThreadHooks::value_type hooks = {game.enter_thread, game.leave_thread};
    if (std::find(thread_hooks->rbegin(), thread_hooks->rend(), hooks) == thread_hooks->rend()) {
        thread_hooks->push_back(hooks);
        game.enter_thread();
    }
}

Object* State::find(std::uint64_t id) {
    const std::lock_guard lock(mutex);
    const auto found = objects.find(id);
    return found == objects.end() ? nullptr : found->second;
}

void State::update_selves(Object& object) {
    // The list never shrinks, so that a host may still ask for a depth from an earlier version.
    object.selves_.resize(std::max(object.selves_.size(), object.now_.type->depth + 1));
    std::fill(object.selves_.begin(), object.selves_.end(), nullptr);
    void* self = object.now_.self;
    for (const Class* type = object.now_.type; type && self; type = type->parent) {
        object.selves_[type->depth] = self;
        self = type->upcast && type->parent ? type->upcast(type->data, self) : self;
    }
}

void State::destroy(Object::Instance& instance) {
    const auto [type, self] = std::exchange(instance, {});
    if (self)
        type->destroy(type->data, self);
}

Outcome Loader::create(Object& object, const Class& type, std::uint64_t id) {
    if (object.state_)
        return Outcome::failure("the object has been created already");
    object.selves_.assign(type.depth + 1, nullptr);
    if (!type.create)
        return Outcome::failure(type.name + " is abstract, or has no default constructor");
    if (state_->is_reloading)
        return Outcome::failure("cannot create a " + type.name + " during a reload");
    {
        const std::lock_guard lock(state_->mutex);
        if (id == 0 || !state_->objects.emplace(id, &object).second)
            return Outcome::failure("the id " + std::to_string(id) + " is zero or taken");
    }
    object.state_ = state_.get();
    object.id_ = id;
    object.now_.type = &type;

    Outcome outcome;
    const mcb_reply reply = outcome.reply();
    state_->current->enter();
    object.now_.self = type.create(type.data, id, &reply);
    State::update_selves(object);
    if (!object.now_.self)
        return Outcome::failure("cannot create a " + type.name + ": " + outcome.error);
    return {};
}

Object::~Object() {
    if (!state_)
        return;
    state_->current->enter();
    std::fill(selves_.begin(), selves_.end(), nullptr);
    State::destroy(now_);
    State::destroy(other_);
    state_->disconnect_all(id_);
    const std::lock_guard lock(state_->mutex);
    state_->objects.erase(id_);
}

void Loader::invoke(const mcb_function& function, void* self, const mcb_value* arguments,
                    std::uint32_t count, const mcb_reply& reply) const {
    if (state_->current)
        state_->current->enter();
    function.call(function.data, self, arguments, count, &reply);
}

namespace {

Outcome run(const Version& version, const mcb_function& function, void* self,
            const mcb_value* arguments, std::size_t count) {
    Outcome outcome;
    const mcb_reply reply = outcome.reply();
    version.enter();
    function.call(function.data, self, arguments, static_cast<std::uint32_t>(count), &reply);
    return outcome;
}

} // namespace

Outcome Object::call(std::string_view method, const std::vector<Any>& arguments) const {
    const Found found = find(type(), &Class::methods, method);
    if (!found || !self(0))
        return no_member(*this, "method", method);
    bridge::Few<mcb_value> values(arguments.size());
    for (std::size_t at = 0; at < arguments.size(); ++at)
        values[at] = arguments[at].raw();
    void* const object = (found.member->flags & MCB_STATIC) ? nullptr : self(found.owner->depth);
    return run(*state_->current, found.member->function, object, values.data(), arguments.size());
}

Outcome Object::get(std::string_view property) const {
    const Found found = find(type(), &Class::properties, property);
    if (!found || !self(0))
        return no_member(*this, "property", property);
    return run(*state_->current, found.member->getter, self(found.owner->depth), nullptr, 0);
}

Outcome Object::set(std::string_view property, const Any& value) const {
    const Found found = find(type(), &Class::properties, property);
    if (!found || !found.member->setter.call || !self(0))
        return no_member(*this, "writable property", property);
    return run(*state_->current, found.member->setter, self(found.owner->depth), &value.raw(), 1);
}

} // namespace mirrorc::loader
