// A sink is the destination of a save: JSON text, a binary file, or any `ArchiveWriter`.
#pragma once

#include "plan.h"

namespace mirrorc::saving {

/// Receives the parts of one value in order. This base class discards them.
class Sink {
public:
    virtual ~Sink() = default;

    /// Writes a whole `Plan::Simple` value, or returns false to receive its parts one by one.
    virtual bool simple(const Plan&, const void*) { return true; }
    /// Works like `simple` for a map entry whose key is a `number`, such as a row of a world.
    virtual bool simple_entry(const Plan& /*number*/, const void* /*key*/, const Plan&,
                              const void*) {
        return false;
    }
    /// Writes a `bool`, a number, an enum or a string.
    virtual void scalar(const Plan&, const void*) {}
    /// Writes the saved part of a `char` array. Text as long as the array means a list of numbers.
    virtual void characters(const Plan&, std::string_view) {}
    virtual void document(const Node&) {}

    /// Writes an empty optional or pointer.
    virtual void null() {}
    virtual void link(std::uint64_t) {}
    virtual void name(std::string_view) {}
    /// Precedes the contents of an optional.
    virtual void begin_contents() {}
    /// Precedes the outermost value, or the target of an owning pointer.
    virtual void begin_object(const Plan&, Label, bool /*is_root*/) {}
    /// Ends what `begin_contents` or `begin_object` began.
    virtual void end_contents() {}

    /// `id` is zero unless the struct is stored by value and is a pointer's target.
    virtual void begin_struct(const Plan&, std::uint64_t /*id*/) {}
    virtual void field(const Field&) {}
    virtual void end_struct() {}
    /// Begins a vector, an array, a pair or a set.
    virtual void begin_list(const Plan&, std::size_t /*count*/) {}
    virtual void end_list() {}
    /// `by_name` says that each key is a string or an enumerator that may be a key in JSON.
    virtual void begin_map(std::size_t /*count*/, bool /*by_name*/) {}
    /// These two enclose a key and its value, unless the map is `by_name`.
    virtual void begin_entry() {}
    virtual void end_entry() {}
    virtual void key_name(const Plan&, const void*) {}
    virtual void end_map(bool /*by_name*/) {}

    /// Precedes the outermost value. `count` deep objects will follow that value.
    virtual void begin_graph(std::size_t /*count*/) {}
    virtual void begin_deep_objects(std::size_t /*count*/) {}
    virtual void end_deep_objects() {}

    /// The struct types that are stored by value and are pointers' targets. The saver fills it.
    Buffer<const Type*> inner_targets;
    /// The reason why the sink accepts no more, if it has failed.
    Report failure;
};

/// Estimates the sum of many sizes from some of them.
class Sample {
public:
    static constexpr std::size_t size = 512;
    /// For fewer sizes than this, sampling would save too little time.
    static constexpr std::size_t least_count = 16 * size;

    void add(std::size_t one) {
        sum_ += static_cast<double>(one);
        squares_ += static_cast<double>(one) * static_cast<double>(one);
    }
    /// Returns a little more than the sum of `count` such sizes, or nothing if they vary too much.
    std::optional<std::size_t> guess(std::size_t count) const;

private:
    double sum_ = 0;
    double squares_ = 0;
};

/// A sink that estimates how many bytes a save will have.
class SizeEstimator : public Sink {
public:
    virtual void restart() {
        total = 0;
        has_guessed = false;
    }

    std::size_t total = 0;
    bool may_guess = true;
    bool has_guessed = false;

    /// Estimates the total size of a long list's elements, if a sample is good enough.
    std::optional<std::size_t> guess(std::size_t count,
                                     Callback<std::size_t(std::size_t index)> size_of);
};

/// Converts a save to the calls of an `ArchiveWriter`, in the structure of the JSON format.
class CallSink : public Sink {
public:
    explicit CallSink(ArchiveWriter& out) : out_(out) {}

    bool simple(const Plan&, const void*) override { return false; }
    void scalar(const Plan& plan, const void* value) override;
    void characters(const Plan& plan, std::string_view saved) override;
    void document(const Node& node) override;
    void null() override;
    void link(std::uint64_t id) override;
    void name(std::string_view name) override;
    void begin_contents() override;
    void begin_object(const Plan& plan, Label label, bool is_root) override;
    void end_contents() override;
    void begin_struct(const Plan& plan, std::uint64_t id) override;
    void field(const Field& field) override { key(field.key); }
    void end_struct() override { end_record(); }
    void begin_list(const Plan& plan, std::size_t count) override;
    void end_list() override;
    void begin_map(std::size_t count, bool by_name) override;
    void begin_entry() override { begin_items(2); }
    void end_entry() override { end_list(); }
    void key_name(const Plan& plan, const void* value) override;
    void end_map(bool by_name) override { by_name ? end_record() : end_list(); }
    void begin_graph(std::size_t count) override;
    void begin_deep_objects(std::size_t count) override;
    void end_deep_objects() override;

protected:
    /// Reports the kind and the type of the list or the record that has just begun.
    virtual void note_origin(Kind, const Type*) {}
    /// Returns whether a simple value may be written with no more calls to this class. If so,
    /// `label` must be written before its properties.
    bool prepare_bypass(const Plan& plan, Label& label);

private:
    /// Call this before each value. The optionals and owners that have just begun get a wrapper if
    /// the value is ambiguous: null, or a record with a reserved key.
    void decide_wrappers(bool is_ambiguous);
    void number(Kind kind, std::uint64_t bits);
    void text(std::string_view bytes);
    void begin_record(std::size_t count, Label label = {});
    void key(std::string_view name) { check(is_open() && out_.key(name)); }
    void end_record();
    void begin_items(std::size_t count);
    bool go_deeper();
    bool is_open() const { return static_cast<bool>(failure); }
    void check(bool taken) {
        if (!taken)
            refuse();
    }
    void refuse();

    ArchiveWriter& out_;
    /// For each optional or owner that is open, whether it has a wrapper.
    Buffer<bool> wrappers_;
    std::size_t undecided_ = 0;
    std::size_t depth_ = 0;
    /// The label of the next struct.
    Label label_;
    std::string scratch_;
};

} // namespace mirrorc::saving
