// From an object to a `Node`.
#include "internal.h"

namespace mirrorc {

using namespace saving;

namespace {

template <class Number>
Node number_at(Ref value) {
    Number number;
    std::memcpy(&number, value.data(), sizeof number);
    return number;
}

/// A union may leave any byte in a `bool`.
Node boolean_at(Ref from) {
    if (from.shape().cpp_id != cpp_id<bool>)
        return *from.get<bool>();
    const unsigned char byte = *static_cast<const unsigned char*>(from.data());
    return byte > 1 ? Node(byte) : Node(byte == 1);
}

/// Up to the last that is not NUL. Nothing if they are no text, or have no NUL after them.
std::optional<std::string_view> characters_in(Ref array) {
    if (!holds_characters(array))
        return {};
    const std::string_view all(static_cast<const char*>(array.data()), array.size());
    const std::string_view text = all.substr(0, all.find_last_not_of('\0') + 1);
    return text.size() < all.size() && is_utf8(text) ? text : std::optional<std::string_view>();
}

/// Null for what cannot be saved.
Node leaf(Ref from) {
    switch (from.kind()) {
    case Kind::Boolean:
        return boolean_at(from);
    case Kind::I8:
        return number_at<std::int8_t>(from);
    case Kind::I16:
        return number_at<std::int16_t>(from);
    case Kind::I32:
        return number_at<std::int32_t>(from);
    case Kind::I64:
        return number_at<std::int64_t>(from);
    case Kind::U8:
        return number_at<std::uint8_t>(from);
    case Kind::U16:
        return number_at<std::uint16_t>(from);
    case Kind::U32:
        return number_at<std::uint32_t>(from);
    case Kind::U64:
        return number_at<std::uint64_t>(from);
    case Kind::F32:
        return number_at<float>(from);
    case Kind::F64:
        return number_at<double>(from);
    case Kind::String:
        return *from.get<std::string_view>();
    default:
        return from.as<const Node>() ? *from.as<const Node>() : Node();
    }
}

Node wrapped(Node contents) {
    Node::Record record;
    record.members.push_back({std::string(value_key), std::move(contents)});
    return record;
}

/// Whether it could be taken for an empty optional, or for what an owner says of its object.
bool needs_wrapping(const Node& contents) {
    const auto* record = contents.as<Node::Record>();
    const auto reserved = [](const Node::Member& member) { return is_reserved(member.key); };
    return contents.is_null() || (record && any_in(record->members, reserved));
}

Node reference_to(Node name) {
    return Node::Record{{{std::string(reference_key), std::move(name)}}};
}

bool put(Node& out, Node&& node) {
    out = std::move(node);
    return true;
}

class Saver : public Walk {
public:
    explicit Saver(const Options& options) : options_(options), layouts_(options) {}

    /// Only objects that something refers to get a number, and that is known only at the end. So
    /// data with such references is made twice.
    bool run(Ref object, Node& out) {
        if (!root(object, out))
            return false;
        // The host's name would lead a load to the object that it is about to replace.
        for (const auto& [ownership, target] : named_) {
            if (owner_of(target, ownership))
                wanted_[target.data()] = true;
        }
        if (wanted_.empty())
            return true;
        std::uint64_t last = 0;
        for (const void* address : order_) {
            Owned& owned = owned_[address];
            owned.written = false;
            owned.id = wanted_.find(address) ? ++last : 0;
        }
        numbered_ = true;
        return root(object, out);
    }

private:
    /// The root, or the target of an owning pointer.
    struct Owned {
        Ref object;
        /// Keeps what a getter made from giving up its address to another.
        Value shared_owner;
        std::uint64_t id = 0;
        bool written = false;
    };

    /// A pointer's target that the resolver has named.
    struct Outside {
        Ownership ownership;
        Ref target;
    };

    bool root(Ref object, Node& out) {
        if (object.kind() != Kind::Struct)
            return value(object, out, {});
        const Ref whole = object.real();
        return owned(whole, {}, *whole.type() != *object.type(), out, {});
    }

    bool value(Ref from, Node& out, const Place& place) {
        const Recursion recursion(calls_);
        if (recursion.exceeds(place))
            return too_deep(place);
        if (const Serializer* serializer = layouts_.serializer_of(from.shape()))
            return converted(*serializer, from, out, place);
        switch (from.kind()) {
        case Kind::Enum:
            return enumerator(from, out, place);
        case Kind::Struct:
            return fields(from, out, place);
        case Kind::Object:
        case Kind::Pointer:
            return pointer(from, out, place);
        case Kind::Vector:
        case Kind::Array:
        case Kind::Pair:
        case Kind::Set:
            return elements(from, out, place);
        case Kind::Map:
            return entries(from, out, place);
        case Kind::Optional:
            return optional(from, out, place);
        default:
            out = leaf(from);
            return !out.is_null() || from.as<const Node>() || opaque(place);
        }
    }

    bool enumerator(Ref from, Node& out, const Place& place) {
        const std::string text = *enum_text(from);
        if (text.front() == '-' || (text.front() >= '0' && text.front() <= '9'))
            return value(from.underlying(), out, place);
        return put(out, text);
    }

    bool converted(const Serializer& serializer, Ref from, Node& out, const Place& place) {
        const bool outer = std::exchange(converting_, true);
        const Result<> saved =
            serializer.save(from, [&](Ref other) { return going_on(value(other, out, place)); });
        converting_ = outer;
        return saved || fail(saved.error(), place, {"its serializer cannot be called"});
    }

    bool fields(Ref object, Node& out, const Place& place) {
        const Layout& layout = layouts_.of(*object.type());
        if (!layout.defect.empty())
            return fail(Error::Unsupported, place, {layout.defect});
        Node::Record record{{}, object.type()->id};
        record.members.reserve(layout.fields.size());
        for (const Field& field : layout.fields) {
            if (field.left_out)
                continue;
            Node& node =
                record.members.emplace_back(Node::Member{std::string(field.key()), {}}).value;
            const auto take = [&](Ref member) {
                return going_on(value(member, node, place.member(field.key())));
            };
            if (!(field.is_indirect() ? field.property->read(field.part_of(object), take)
                                      : take(field.value_in(object))))
                return false;
        }
        return put(out, std::move(record));
    }

    bool elements(Ref container, Node& out, const Place& place) {
        if (const auto text = characters_in(container))
            return put(out, *text);
        Node::List list{{}, container.kind()};
        list.items.reserve(container.size());
        const std::size_t pointers = pointers_;
        const Result<> saved = container.for_each([&](Ref, Ref element) {
            const Place inner = place.element(list.items.size());
            return going_on(value(element, list.items.emplace_back(), inner));
        });
        if (!saved || list.origin != Kind::Set)
            return saved && put(out, std::move(list));

        const Buffer<std::size_t> sorted = sort(list.items);
        if (pointers == pointers_ && !distinct(list.items, sorted, place))
            return false;
        Node::List set{{}, Kind::Set};
        set.items.reserve(sorted.size());
        for (const std::size_t at : sorted)
            set.items.push_back(std::move(list.items[at]));
        return put(out, std::move(set));
    }

    static Buffer<std::size_t> sort(const std::vector<Node>& keys) {
        return sorted_positions(keys.size(), [&](std::size_t left, std::size_t right) {
            return compare(keys[left], keys[right]) < 0;
        });
    }

    /// A load would take two keys that are saved alike for one, unless they hold pointers, whose
    /// addresses differ.
    bool distinct(const std::vector<Node>& keys, const Buffer<std::size_t>& sorted,
                  const Place& place) {
        for (std::size_t at = 1; at < sorted.size(); ++at) {
            if (const Node& key = keys[sorted[at - 1]]; key == keys[sorted[at]]) {
                return fail(Error::Ambiguous, place.entry(key),
                            {"two keys are saved alike; make what tells them apart a PROPERTY"});
            }
        }
        return true;
    }

    bool entries(Ref map, Node& out, const Place& place) {
        const std::size_t pointers = pointers_;
        std::vector<Node> keys;
        Buffer<Ref> values;
        const Result<> saved = map.for_each([&](Ref key, Ref element) {
            values.push_back(element);
            return going_on(value(key, keys.emplace_back(), place));
        });
        if (!saved)
            return false;
        // Values are visited in the order of their keys, so that objects are numbered in it too.
        const Buffer<std::size_t> sorted = sort(keys);
        if (pointers == pointers_ && !distinct(keys, sorted, place))
            return false;
        const Kind key_kind = map.shape().key()->kind();
        const auto is_no_name = [](const Node& key) {
            return !key.as<std::string>() || is_reserved(*key.as<std::string>());
        };
        const bool by_name =
            (key_kind == Kind::String || key_kind == Kind::Enum) && !any_in(keys, is_no_name);

        Node::Record record;
        Node::List pairs{{}, Kind::Map};
        for (const std::size_t at : sorted) {
            Node element;
            if (!value(values[at], element, place.entry(keys[at])))
                return false;
            if (by_name) {
                record.members.push_back({*keys[at].as<std::string>(), std::move(element)});
            } else {
                Node::List pair;
                pair.items.reserve(2);
                pair.items.push_back(std::move(keys[at]));
                pair.items.push_back(std::move(element));
                pairs.items.push_back(std::move(pair));
            }
        }
        return put(out, by_name ? Node(std::move(record)) : Node(std::move(pairs)));
    }

    bool optional(Ref from, Node& out, const Place& place) {
        out = {};
        if (from.size() == 0)
            return true;
        if (!value(*from.at(0), out, place))
            return false;
        if (needs_wrapping(out))
            out = wrapped(std::move(out));
        return true;
    }

    bool pointer(Ref from, Node& out, const Place& place) {
        const Result<Ref> target = from.target();
        if (target.error() == Error::Empty || (!target && is_default(from)))
            return put(out, {});
        ++pointers_;
        const Ownership ownership = from.shape().ownership();
        if (options_.resolver && (ownership != Ownership::Unique || !target)) {
            const bool may_link = target && ownership != Ownership::Shared && !converting_;
            if (may_link && numbered_ && owner_of(*target, ownership))
                return link(from, *target, out, place);
            if (const std::optional<std::string> name = options_.resolver->name(from)) {
                if (may_link && !numbered_)
                    named_.push_back({ownership, *target});
                return put(out, reference_to(*name));
            }
        }
        if (!target)
            return unnamed(place);
        const Owned* known = owned_.find(target->data());
        const bool written = known && known->written;
        if (ownership == Ownership::Unique || (ownership == Ownership::Shared && !written)) {
            const bool typed = target->type() && target->type()->is(Type::Polymorphic);
            if (typed && target->type()->is(Type::Abstract)) {
                return fail(
                    Error::Unsupported, place,
                    {"its class is not reflected, and ", target->type()->name, " is abstract"});
            }
            return owned(*target, ownership == Ownership::Shared ? from : Ref(), typed, out, place);
        }
        return link(from, *target, out, place);
    }

    static bool is_default(Ref handle) {
        const Result<Value> empty = Value::make(handle.shape());
        return empty && equal(handle, *empty);
    }

    bool unnamed(const Place& place) {
        return fail(Error::NotFound, place,
                    {"its target has no owning pointer in the saved value, and no resolver names "
                     "it; supply one, or mark it NoSerialize"});
    }

    bool link(Ref from, Ref target, Node& out, const Place& place) {
        if (converting_)
            return links_in_serializer(place);
        if (!numbered_) {
            wanted_[target.data()] = true;
            return put(out, reference_to(0));
        }
        const Owned* owner = owner_of(target, from.shape().ownership());
        return owner && owner->id != 0 ? put(out, reference_to(owner->id)) : unnamed(place);
    }

    /// Null unless the data holds the target, and a load could give it to such a pointer.
    const Owned* owner_of(Ref target, Ownership ownership) const {
        const Owned* known = owned_.find(target.data());
        if (!known)
            return nullptr;
        const Owned& owner = *known;
        // An object's first member lies at the object's own address.
        const bool same = owner.object.shape().cpp_id == target.shape().cpp_id ||
                          (target.type() && owner.object.cast(*target.type()));
        return same && (ownership == Ownership::Borrowed || owner.shared_owner) ? &owner : nullptr;
    }

    bool owned(Ref object, Ref shared_owner, bool typed, Node& out, const Place& place) {
        Owned& own = owned_[object.data()];
        own.written = true;
        if (!own.object) {
            order_.push_back(object.data());
            own.object = object;
            if (Result<Value> copy = Value::copy(shared_owner.as_const()); shared_owner && copy)
                own.shared_owner = std::move(*copy);
        }
        if (!value(object, out, place))
            return false;
        const bool plain = object.kind() == Kind::Struct && !layouts_.serializer_of(object.shape());
        if (!plain && (typed || own.id != 0 || needs_wrapping(out)))
            out = wrapped(std::move(out));
        const auto prepend = [&](std::string_view key, Node node) {
            std::vector<Node::Member>& members = out.record()->members;
            members.insert(members.begin(), {std::string(key), std::move(node)});
        };
        if (own.id != 0)
            prepend(id_key, own.id);
        if (typed)
            prepend(type_key, object.type()->name);
        return true;
    }

    const Options& options_;
    Layouts layouts_;
    Lookup<Owned> owned_;
    Buffer<const void*> order_;
    Lookup<bool> wanted_;
    Buffer<Outside> named_;
    std::size_t calls_ = 0;
    /// How many pointers with a target have been saved.
    std::size_t pointers_ = 0;
    bool numbered_ = false;
    bool converting_ = false;
};

} // namespace

Report save(Ref object, Node& data, const Options& options) {
    if (!object)
        return {Error::Empty};
    Saver saver(options);
    if (Node made; saver.run(object.as_const(), made))
        data = std::move(made);
    return saver.report;
}

} // namespace mirrorc
