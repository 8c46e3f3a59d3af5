// Writes the JSON structure of a value as the calls of an `ArchiveWriter`.
#include "../sink.h"
#include "../values.h"

namespace mirrorc::saving {

void CallSink::scalar(const Plan& plan, const void* value) {
    if (plan.coding == Coding::String)
        return text(view_string(plan, value));
    if (plan.coding == Coding::F32)
        return number(Kind::F32, read_as<std::uint32_t>(value));
    if (plan.coding == Coding::F64)
        return number(Kind::F64, read_as<std::uint64_t>(value));
    if (plan.coding != Coding::Enum)
        return number(plan.number, read_integer(value, plan.number));
    if (const std::string_view named = enum_name(plan, value, scratch_); !named.empty())
        return text(named);
    const Kind kind = kind_of_unnamed(plan.number, plan.type->is(Type::BitMask));
    number(kind, read_integer(value, kind));
}

void CallSink::number(Kind kind, std::uint64_t bits) {
    decide_wrappers(false);
    if (!is_open())
        return;
    if (is_floating(kind)) {
        const Node real =
            kind == Kind::F32 ? Node(read_as<float>(&bits)) : Node(read_as<double>(&bits));
        check(real.as<float>()    ? out_.f32(*real.as<float>())
              : real.as<double>() ? out_.f64(*real.as<double>())
                                  : out_.text(*real.as<std::string>()));
    } else if (kind == Kind::Boolean && bits <= 1) {
        check(out_.boolean(bits != 0));
    } else {
        check(is_negative(bits, kind) ? out_.i64(static_cast<std::int64_t>(bits)) : out_.u64(bits));
    }
}

void CallSink::text(std::string_view bytes) {
    if (!is_utf8(bytes))
        return document(Node(bytes));
    decide_wrappers(false);
    check(is_open() && out_.text(bytes));
}

void CallSink::characters(const Plan& plan, std::string_view saved) {
    if (saved.size() < plan.length)
        return text(saved);
    begin_list(plan, saved.size());
    for (const char& byte : saved)
        number(Kind::I8, read_integer(&byte, Kind::I8));
    end_list();
}

void CallSink::document(const Node& node) {
    decide_wrappers(needs_wrapper(node));
    if (is_open())
        failure = write_nested(node, out_, depth_);
}

void CallSink::null() {
    decide_wrappers(true);
    check(is_open() && out_.null());
}

void CallSink::link(std::uint64_t id) {
    decide_wrappers(true);
    begin_record(1);
    key(reference_key);
    number(Kind::U64, id);
    end_record();
}

void CallSink::name(std::string_view name) {
    decide_wrappers(true);
    begin_record(1);
    key(reference_key);
    text(name);
    end_record();
}

void CallSink::begin_contents() {
    wrappers_.push_back(false);
    ++undecided_;
}

void CallSink::begin_object(const Plan& plan, Label label, bool is_root) {
    const bool is_struct = plan.coding == Coding::Struct;
    if (!is_struct && label.empty() && (!is_root || plan.shape->kind() == Kind::Struct))
        return begin_contents();
    decide_wrappers(!label.empty());
    wrappers_.push_back(!is_struct && !label.empty());
    if (is_struct) {
        label_ = label;
    } else if (!label.empty()) {
        begin_record(1, label);
        key(value_key);
    }
}

void CallSink::end_contents() {
    const bool is_wrapped = wrappers_.back();
    wrappers_.pop_back();
    if (is_wrapped)
        end_record();
}

void CallSink::begin_struct(const Plan& plan, std::uint64_t id) {
    const Label label = id != 0 ? Label{{}, id} : std::exchange(label_, {});
    decide_wrappers(!label.empty());
    begin_record(plan.fields.size(), label);
    if (is_open())
        note_origin(Kind::Struct, plan.type);
}

void CallSink::begin_list(const Plan& plan, std::size_t count) {
    decide_wrappers(false);
    begin_items(count);
    if (is_open())
        note_origin(plan.shape->kind(), nullptr);
}

void CallSink::end_list() {
    --depth_;
    check(is_open() && out_.end_list());
}

void CallSink::begin_map(std::size_t count, bool by_name) {
    decide_wrappers(false);
    by_name ? begin_record(count) : begin_items(count);
    if (is_open())
        note_origin(Kind::Map, nullptr);
}

void CallSink::key_name(const Plan& plan, const void* value) {
    key(plan.coding == Coding::Enum ? enum_name(plan, value, scratch_) : view_string(plan, value));
}

void CallSink::begin_graph(std::size_t count) {
    if (count != 0) {
        begin_record(2);
        key(root_key);
    }
}

void CallSink::begin_deep_objects(std::size_t count) {
    key(objects_key);
    begin_items(count);
}

void CallSink::end_deep_objects() {
    end_list();
    end_record();
}

bool CallSink::prepare_bypass(const Plan& plan, Label& label) {
    const bool may_be_ambiguous = plan.coding == Coding::Optional || plan.coding == Coding::String;
    if (undecided_ != 0 && may_be_ambiguous)
        return false;
    decide_wrappers(false);
    if (depth_ + plan.depth > max_depth)
        return false;
    label = std::exchange(label_, {});
    return true;
}

void CallSink::decide_wrappers(bool is_ambiguous) {
    if (undecided_ == 0)
        return;
    const std::size_t first = wrappers_.size() - std::exchange(undecided_, 0);
    for (std::size_t at = first; is_ambiguous && at < wrappers_.size(); ++at) {
        wrappers_[at] = true;
        begin_record(1);
        key(value_key);
    }
}

void CallSink::begin_record(std::size_t count, Label label) {
    count += (label.type.empty() ? 0 : 1) + (label.id == 0 ? 0 : 1);
    check(go_deeper() && out_.begin_record(count));
    if (!label.type.empty()) {
        key(type_key);
        check(is_open() && out_.text(label.type));
    }
    if (label.id != 0) {
        key(id_key);
        check(is_open() && out_.u64(label.id));
    }
}

void CallSink::end_record() {
    --depth_;
    check(is_open() && out_.end_record());
}

void CallSink::begin_items(std::size_t count) {
    check(go_deeper() && out_.begin_list(count));
}

bool CallSink::go_deeper() {
    if (++depth_ > max_depth && is_open())
        failure = {Error::OutOfRange, std::string(too_deep_reason)};
    return is_open();
}

void CallSink::refuse() {
    if (is_open())
        failure = {Error::Unsupported, "the archive did not take the value"};
}

} // namespace mirrorc::saving
