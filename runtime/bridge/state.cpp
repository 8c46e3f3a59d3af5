// Saves and loads an object's state for a reload. The state is what a save would contain, so a
// reload follows the rules of a load.
#include "internal.h"

#include <charconv>

namespace mirrorc::bridge::detail {

namespace {

// The state of an object that has unmarked members is a record with these two keys.
constexpr const char* saved_key = "$saved";
constexpr const char* unmarked_key = "$unmarked";

/// Names the host's objects by their ids, which both versions know.
class ObjectIdResolver : public Resolver {
public:
    std::optional<std::string> name(Ref pointer) override {
        if (godot_form(pointer.shape()))
            return name_godot_value(pointer);
        const Object* const object = pointer.as<const Object>();
        const std::uint64_t id =
            object ? object->id() : library().live.id_of(pointer.target().value_or({}));
        return id == 0 ? std::nullopt : std::optional(std::to_string(id));
    }

    Result<> bind(Ref pointer, std::string_view name) override {
        if (godot_form(pointer.shape()))
            return bind_godot_value(pointer, name) ? Error::Ok : Error::WrongType;
        std::uint64_t id = 0;
        std::from_chars(name.data(), name.data() + name.size(), id);
        if (Object* const object = pointer.as<Object>())
            return *object = Object(id), Error::Ok;
        const Ref target = library().live.find(id);
        return target ? pointer.point_to(target) : pointer.clear();
    }
};

mcb_value flatten(const Node& node, Arena& arena) {
    mcb_value value = {};
    std::visit(
        [&](const auto& data) {
            using Data = std::decay_t<decltype(data)>;
            if constexpr (std::is_arithmetic_v<Data>) {
                value = number_value(data);
                if (std::is_same_v<Data, std::uint64_t> && value.as.integer < 0)
                    value.kind = MCB_UNSIGNED;
            } else if constexpr (std::is_same_v<Data, std::string>) {
                value = arena.text(data);
            } else if constexpr (std::is_same_v<Data, Node::List>) {
                mcb_value* item = arena.items(value, MCB_LIST, data.items.size());
                for (const Node& element : data.items)
                    *item++ = flatten(element, arena);
            } else if constexpr (std::is_same_v<Data, Node::Record>) {
                mcb_value* item = arena.items(value, MCB_MAP, data.members.size());
                for (const Node::Member& member : data.members) {
                    *item++ = {MCB_TEXT, static_cast<std::uint32_t>(member.key.size()), {}};
                    item[-1].as.text = member.key.c_str();
                    *item++ = flatten(member.value, arena);
                }
            }
        },
        node.data());
    return value;
}

Node unflatten(const mcb_value& value) {
    switch (value.kind) {
    case MCB_BOOL:
        return value.as.boolean != 0;
    case MCB_INT:
        return value.as.integer;
    case MCB_UNSIGNED:
        return static_cast<std::uint64_t>(value.as.integer);
    case MCB_REAL:
        return value.as.real;
    case MCB_TEXT:
        return std::string_view(value.as.text, value.count);
    case MCB_LIST: {
        Node::List list;
        list.items.reserve(value.count);
        for (std::size_t at = 0; at < value.count; ++at)
            list.items.push_back(unflatten(value.as.items[at]));
        return list;
    }
    case MCB_MAP: {
        Node::Record record;
        record.members.reserve(value.count);
        for (const mcb_value* key = value.as.items; key != value.as.items + item_count(value);
             key += 2) {
            if (key->kind == MCB_TEXT)
                record.members.push_back({{key->as.text, key->count}, unflatten(key[1])});
        }
        return record;
    }
    default:
        return {};
    }
}

/// These options bypass accessors. A setter might clamp to a property that is loaded later, or
/// announce a change that is not one.
Options options_with(ObjectIdResolver& ids) {
    return {Property::NoSerialize, &ids, {}, false};
}

/// Turns `Items[2].Count` into `Items[].Count`.
std::string without_indices(std::string path) {
    for (std::size_t at = 0; (at = path.find('[', at)) != path.npos; ++at)
        path.erase(at + 1, path.find(']', at) - at - 1);
    return path;
}

} // namespace

void save_state(const void* data, void* self, const mcb_value*, std::uint32_t,
                const mcb_reply* reply) {
    rows::guard(reply, [&] {
        const Ref object(self, type_in(data));
        if (const std::string problem = check_pointers(object); !problem.empty())
            return fail(reply, problem);
        ObjectIdResolver ids;
        Node node;
        if (const Report report = save(object, node, options_with(ids)); !report)
            return fail(reply, report.message());
        Node unmarked = save_unmarked(*static_cast<const rows::Binding*>(data), self);
        if (!unmarked.is_null()) {
            Node::Record both;
            both.members.push_back({saved_key, std::move(node)});
            both.members.push_back({unmarked_key, std::move(unmarked)});
            node = std::move(both);
        }
        Arena arena;
        const mcb_value state = flatten(node, arena);
        reply->value(reply->context, &state);
    });
}

void load_state(const void* data, void* self, const mcb_value* arguments, std::uint32_t,
                const mcb_reply* reply) {
    rows::guard(reply, [&] {
        const Type& type = type_in(data);
        ObjectIdResolver ids;
        const Node state = unflatten(arguments[0]);
        const Node* const unmarked = state.find(unmarked_key);
        UnmarkedLoad rest(*static_cast<const rows::Binding*>(data), self);
        const Report report =
            load(Ref(self, type), unmarked ? *state.find(saved_key) : state, options_with(ids));
        if (!report)
            return fail(reply,
                        report.message() + "; under a new name the property would start afresh");
        for (const std::string& path : report.unmatched) {
            warn_once(std::string(type.name) + ": the new build drops " + without_indices(path) +
                      ". A renamed property keeps its value through FormerName");
        }
        rest.finish(unmarked ? *unmarked : Node());
    });
}

} // namespace mirrorc::bridge::detail
