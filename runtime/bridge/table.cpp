// Builds the `mcb_game` table from the generated bindings and the reflection tables.
#include "internal.h"

#include <mirrorc/registry.h>

#include <algorithm>
#include <deque>

namespace mirrorc::bridge::detail {

namespace {

bool watches_changes(const Type& type) {
    const auto is_watcher = [](const Function& it) { return it.is(Function::PropertyChanged); };
    return std::any_of(type.functions.begin(), type.functions.end(), is_watcher) ||
           std::any_of(type.bases.begin(), type.bases.end(), [](const Base& base) {
               return base.type() && watches_changes(*base.type());
           });
}

void* upcast(const void* data, void* self) {
    const auto& binding = *static_cast<const rows::Binding*>(data);
    return Ref(self, *binding.type()).cast(*binding.parent()).data();
}

class TableBuilder {
public:
    explicit TableBuilder(const rows::Game& game) {
        game.register_module();
        library().hidden_by = game.hidden_by;
        std::vector<const rows::Binding*> hosted;
        for (const rows::Shard shard : game.shards) {
            for (const rows::Binding* binding : shard()) {
                library().bindings[binding->type()->cpp_id] = binding;
                if (binding->packing.kind == MCB_NIL)
                    hosted.push_back(binding);
                if (watches_changes(*binding->type()))
                    watchers_.push_back(binding->type());
            }
        }
        // Parents come first, and the order does not depend on the shards.
        std::sort(hosted.begin(), hosted.end(), [](const auto* left, const auto* right) {
            return std::pair(depth(*left), left->type()->name) <
                   std::pair(depth(*right), right->type()->name);
        });
        table.version = MCB_VERSION;
        table.classes = all<mcb_class>(hosted, [&](const auto* it) { return describe(*it); });
        table.class_count = hosted.size();
    }

    mcb_game table = {};

private:
    static int depth(const rows::Binding& binding) {
        return binding.parent ? 1 + depth(*library().bindings.at(binding.parent()->cpp_id)) : 0;
    }

    template <class To, class From, class Convert>
    To* all(const From& from, Convert convert) {
        To* const made = arena_.make<To>(from.size());
        std::transform(from.begin(), from.end(), made, convert);
        return made;
    }

    const char* text(std::string_view from) { return arena_.text(from).as.text; }

    mcb_named named(const Named& from, const char* overrides = nullptr) {
        mcb_metadata* const pairs = arena_.make<mcb_metadata>(from.specifiers.size() + 1);
        std::size_t count = 0;
        for (const Specifier& specifier : from.specifiers)
            pairs[count++] = {text(specifier.name), text(specifier.value)};
        if (overrides)
            pairs[count++] = {"GodotVirtual", overrides};
        return {text(from.name), pairs, count};
    }

    mcb_type type(const Shape* shape, Packing packing = {}) {
        mcb_type described = shape ? bare_type(shape, packing) : mcb_type();
        described.flags |= MCB_TAKES_NATIVE;
        return described;
    }

    mcb_type bare_type(const Shape* shape, Packing packing) {
        if (const GodotForm* form = godot_form(*shape); form && packing.kind == MCB_NIL) {
            const std::uint32_t flags = form->class_name ? MCB_HOST_CLASS : 0;
            return {form->kind, flags, form->class_name, nullptr};
        }
        if (packing.kind == MCB_NIL)
            packing = packing_of(*shape);
        if (packing.kind != MCB_NIL) {
            const bool is_opaque = packing.kind == MCB_COLOR && packing.count == 3;
            return {packing.kind, is_opaque ? std::uint32_t{MCB_NO_ALPHA} : 0, nullptr, nullptr};
        }
        const auto of = [&](mcb_kind kind, const Shape* named = nullptr) -> mcb_type {
            return {kind, 0, named && named->type() ? text(named->type()->name) : nullptr, nullptr};
        };
        switch (const Kind kind = shape->kind()) {
        case Kind::Boolean:
            return of(MCB_BOOL);
        case Kind::String:
            return of(MCB_TEXT);
        case Kind::Enum:
            return of(MCB_INT, shape);
        case Kind::Struct:
            return is_hosted(*shape) ? of(MCB_OBJECT, shape) : of(MCB_MAP);
        case Kind::Object:
            return of(MCB_OBJECT, shape->element());
        case Kind::Map:
            return of(MCB_MAP);
        case Kind::Pair:
        case Kind::Tuple:
            return of(MCB_LIST);
        case Kind::Converted:
            return type(shape->converted());
        case Kind::Vector:
        case Kind::Array:
        case Kind::Set: {
            mcb_type* const element = arena_.make<mcb_type>(1);
            *element = type(kind == Kind::Set ? shape->key() : shape->element());
            return {MCB_LIST, 0, nullptr, element};
        }
        default:
            return of(is_integer(kind) ? MCB_INT : is_floating(kind) ? MCB_REAL : MCB_ANY);
        }
    }

    mcb_parameter* parameters(const Signature& signature) {
        std::size_t count = 0;
        return all<mcb_parameter>(signature.parameters, [&](const Parameter& it) {
            // The parameters of an event have no names.
            const std::string numbered = "argument_" + std::to_string(++count);
            return mcb_parameter{text(it.name.empty() ? numbered : it.name),
                                 type(it.shape),
                                 text(it.default_text),
                                 {}};
        });
    }

    mcb_value literal(const rows::Literal& from, std::uint32_t kind) {
        if (from.text)
            return arena_.text(from.text);
        if (kind == MCB_BOOL)
            return number_value(from.integer != 0);
        return kind == MCB_REAL ? number_value(from.real) : number_value(from.integer);
    }

    mcb_method method(const Type& self, const rows::Method& row) {
        const Function& function = row.owner()->functions[row.index];
        mcb_parameter* const described = parameters(function);
        for (const rows::Literal& given : row.defaults) {
            mcb_parameter& parameter = described[given.parameter];
            parameter.default_value = literal(given, parameter.type.kind);
        }
        const std::uint32_t flags = (function.is(Function::Static) ? MCB_STATIC : 0) |
                                    (function.is(Function::Const) ? MCB_CONST : 0);
        const Member& member = members_.emplace_back(Member{&self, nullptr, &function});
        return {named(function, row.overrides),
                flags,
                function.required,
                described,
                function.parameters.size(),
                type(function.result),
                {call_method, &member, row.direct}};
    }

    mcb_property property(const Type& self, const rows::Field& row) {
        const Property& own = row.owner()->properties[row.index];
        const bool notifies = std::any_of(watchers_.begin(), watchers_.end(),
                                          [&](const Type* it) { return it->is_a(self); });
        const Member& member =
            members_.emplace_back(Member{&self, &own, nullptr, row.packing, notifies});
        const mcb_function setter = {set_property, &member, notifies ? nullptr : row.set};
        return {named(own),
                type(own.shape, row.packing),
                {get_property, &member, row.get},
                row.writable ? setter : mcb_function()};
    }

    mcb_enum enumeration(const Type& from) {
        mcb_constant* const constants = arena_.make<mcb_constant>(from.enumerators.size());
        std::size_t count = 0;
        for (const Enumerator& enumerator : from.enumerators) {
            if (is_shown(enumerator))
                constants[count++] = {named(enumerator), enumerator.value};
        }
        return {named(from), constants, count};
    }

    mcb_signal* signals(const rows::Binding& binding) {
        mcb_signal* const made =
            arena_.make<mcb_signal>(binding.signals.size() + binding.events.size());
        std::size_t count = 0;
        const auto add = [&](const Named& member, const Signature& signature) {
            made[count++] = {named(member), parameters(signature), signature.parameters.size()};
        };
        for (const rows::Method& row : binding.signals) {
            const Function& function = row.owner()->functions[row.index];
            add(function, function);
        }
        for (const rows::Field& row : binding.events) {
            const Property& event = row.owner()->properties[row.index];
            add(event, *event.shape->signature());
        }
        return made;
    }

    mcb_class describe(const rows::Binding& binding) {
        const Type& self = *binding.type();
        return {
            named(self),
            binding.parent ? text(binding.parent()->name) : nullptr,
            &binding,
            self.can(Shape::DefaultConstructible) ? create : nullptr,
            destroy,
            upcast,
            save_state,
            load_state,
            all<mcb_property>(binding.fields, [&](const auto& it) { return property(self, it); }),
            binding.fields.size(),
            all<mcb_method>(binding.methods, [&](const auto& it) { return method(self, it); }),
            binding.methods.size(),
            signals(binding),
            binding.signals.size() + binding.events.size(),
            all<mcb_enum>(binding.enums, [&](rows::Resolver it) { return enumeration(*it()); }),
            binding.enums.size()};
    }

    Arena arena_;
    std::deque<Member> members_;
    std::vector<const Type*> watchers_;
};

/// Stops the first `count` of the `Lifecycle`s, in reverse order.
void stop_first(std::size_t count, bool is_reload) {
    while (count-- > 0) {
        Outcome outcome;
        const mcb_reply reply = outcome.reply();
        if (const Lifecycle::Hook hook = library().hooks[count].second)
            rows::guard(&reply, [&] { hook(is_reload); });
        if (!outcome)
            log(outcome.error, MCB_ERROR);
    }
    library().host = nullptr;
}

void start(const mcb_host* host, std::int32_t is_reload, const mcb_reply* reply) {
    library().host = host;
    for (std::size_t at = 0; at < library().hooks.size(); ++at) {
        const Lifecycle::Hook hook = library().hooks[at].first;
        // After a failure the library is unloaded, so threads that earlier hooks started must stop.
        if (hook && !rows::guard(reply, [&] { hook(is_reload != 0); }))
            return stop_first(at, is_reload != 0);
    }
}

void stop(std::int32_t is_reload) {
    stop_first(library().hooks.size(), is_reload != 0);
}

} // namespace
} // namespace mirrorc::bridge::detail

const mcb_game* mirrorc::bridge::rows::table(const Game& game) {
    // This is constructed before the modules register, and so destroyed after they unregister.
    static const struct Sweeper {
        ~Sweeper() { mirrorc::detail::free_registry(); }
    } sweeper;
    static detail::TableBuilder builder(game);
    builder.table.start = detail::start;
    builder.table.stop = detail::stop;
    builder.table.crash_note = [](char* buffer, std::size_t capacity) {
        const auto note = detail::library().crash_note;
        return note ? note(buffer, capacity) : 0;
    };
    return &builder.table;
}
