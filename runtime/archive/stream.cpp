// Converts between a `Node` and the calls of an archive.
#include "saver.h"

namespace mirrorc {

using namespace saving;

namespace {

class Streamer : public Walk {
public:
    explicit Streamer(ArchiveWriter& out) : out_(out) {}

    bool stream(const Node& node, const Place& place) {
        return visit_data(node, [&](const auto& value) { return put(value, place); }) ||
               fail(Error::Unsupported, place, {"the archive did not take the value"});
    }

private:
    bool put(std::monostate, const Place&) { return out_.null(); }
    bool put(bool value, const Place&) { return out_.boolean(value); }
    bool put(std::int64_t value, const Place&) { return out_.i64(value); }
    bool put(std::uint64_t value, const Place&) { return out_.u64(value); }
    bool put(float value, const Place&) { return out_.f32(value); }
    bool put(double value, const Place&) { return out_.f64(value); }
    bool put(const std::string& value, const Place&) { return out_.text(value); }

    bool put(const Node::List& list, const Place& place) {
        if (place.depth >= max_depth)
            return too_deep(place);
        if (!out_.begin_list(list.items.size()))
            return false;
        for (std::size_t at = 0; at < list.items.size(); ++at) {
            if (!stream(list.items[at], place.element(at)))
                return false;
        }
        return out_.end_list();
    }

    bool put(const Node::Record& record, const Place& place) {
        if (place.depth >= max_depth)
            return too_deep(place);
        if (!out_.begin_record(record.members.size()))
            return false;
        for (const auto& [key, value] : record.members) {
            if (!is_utf8(key))
                return fail(Error::Syntax, place, {"a key is not UTF-8"});
            if (!out_.key(key) || !stream(value, place.member(key)))
                return false;
        }
        return out_.end_record();
    }

    ArchiveWriter& out_;
};

/// Builds a `Node`. It trusts neither the counts nor the order of calls, because they come from a
/// file.
class Builder final : public ArchiveWriter, public Walk {
public:
    Builder() {
        open_.reserve(8);
        values_.reserve(24);
        keys_.reserve(24);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool i64(std::int64_t value) override { return add(value); }
    bool u64(std::uint64_t value) override { return add(value); }
    bool f32(float value) override { return add(value); }
    bool f64(double value) override { return add(value); }
    bool text(std::string_view value) override { return add(value); }
    bool begin_list(std::size_t) override { return open(false); }
    bool end_list() override { return close(false); }
    bool begin_record(std::size_t) override { return open(true); }
    bool end_record() override { return close(true); }

    bool key(std::string_view name) override {
        if (open_.empty() || !open_.back().is_record || has_key())
            return malformed("a key is out of place");
        keys_.push_back(std::string(name));
        return static_cast<bool>(report);
    }

    /// Sets the origin of the innermost open list or record.
    void set_origin(Kind kind, const Type* type) {
        open_.back().kind = kind;
        open_.back().type = type ? type->id : 0;
    }

    Report finish(Report decoded, Node& data) {
        if (!decoded)
            here([&](const Place& place) { return fail(decoded.error, place, {decoded.reason}); });
        else if (!open_.empty() || values_.empty())
            malformed("the data ends too early");
        if (report)
            data = std::move(values_[0]);
        return report;
    }

private:
    /// An open list or record. Its values and keys so far are on the two stacks, from these
    /// positions on.
    struct Open {
        bool is_record;
        std::size_t values;
        std::size_t keys;
        Kind kind = Kind::Vector;
        std::uint64_t type = 0;
    };

    bool has_key() const {
        return keys_.size() - open_.back().keys > values_.size() - open_.back().values;
    }

    bool may_add() {
        if (open_.empty() ? !values_.empty() : open_.back().is_record && !has_key())
            return malformed("a value is out of place");
        return static_cast<bool>(report);
    }

    bool add(Node&& node) {
        if (!may_add())
            return false;
        values_.push_back(std::move(node));
        return true;
    }

    bool open(bool is_record) {
        if (open_.size() == max_depth)
            return here([&](const Place& place) { return too_deep(place); });
        if (!may_add())
            return false;
        open_.push_back({is_record, values_.size(), keys_.size()});
        return true;
    }

    bool close(bool is_record) {
        if (open_.empty() || open_.back().is_record != is_record || has_key())
            return malformed("an end is out of place");
        const Open closed = open_.back();
        open_.truncate(open_.size() - 1);
        Node::List list{{}, closed.kind};
        Node::Record record{{}, closed.type};
        const std::size_t count = values_.size() - closed.values;
        is_record ? record.members.reserve(count) : list.items.reserve(count);
        for (std::size_t at = 0; at < count; ++at) {
            Node& value = values_[closed.values + at];
            if (is_record)
                record.members.push_back({std::move(keys_[closed.keys + at]), std::move(value)});
            else
                list.items.push_back(std::move(value));
        }
        values_.truncate(closed.values);
        keys_.truncate(closed.keys);
        return add(is_record ? Node(std::move(record)) : Node(std::move(list)));
    }

    bool malformed(std::string_view reason) {
        return here([&](const Place& place) { return fail(Error::Syntax, place, {reason}); });
    }

    /// Calls `use` with the place of the value that is being read.
    bool here(Callback<bool(const Place&)> use, std::size_t level = 0, const Place& place = {}) {
        if (level == open_.size())
            return use(place);
        const Open& outer = open_[level];
        const bool innermost = level + 1 == open_.size();
        const std::size_t at =
            (innermost ? values_.size() : open_[level + 1].values) - outer.values;
        if (!outer.is_record)
            return here(use, level + 1, place.element(at));
        if (innermost && !has_key())
            return use(place);
        return here(use, level + 1, place.member(keys_[outer.keys + at]));
    }

    Buffer<Open> open_;
    Buffer<Node> values_;
    Buffer<std::string> keys_;
};

class NodeSink final : public CallSink {
public:
    explicit NodeSink(Builder& builder) : CallSink(builder), builder_(builder) {}

private:
    void note_origin(Kind kind, const Type* type) override { builder_.set_origin(kind, type); }

    Builder& builder_;
};

} // namespace

Report saving::build_node(Node& node, Callback<Report(Sink&)> save) {
    Builder builder;
    NodeSink sink(builder);
    Report saved = save(sink);
    return saved ? builder.finish({}, node) : std::move(saved);
}

Report saving::write_nested(const Node& data, ArchiveWriter& archive, std::size_t depth) {
    Streamer streamer(archive);
    streamer.stream(data, {nullptr, depth});
    return streamer.report;
}

Report write(const Node& data, ArchiveWriter& archive) {
    return write_nested(data, archive, 0);
}

Report read(Node& data, ArchiveReader& archive) {
    Builder builder;
    return builder.finish(archive.read(builder), data);
}

Report load(Ref object, ArchiveReader& archive, const Options& options) {
    Node data;
    const Report decoded = read(data, archive);
    return decoded ? load(object, data, options) : decoded;
}

} // namespace mirrorc
