// Computes the changes between the saved forms of two values.
#pragma once

#include "align.h"
#include "guard.h"

namespace mirrorc::saving::patching {

/// Walks objects in place, and saves only the parts that go into the patch.
class Differ {
public:
    explicit Differ(Plans* plans) : comparer(plans) {}

    void between(Part before, Part after);

    Comparer comparer;
    Patch patch;

private:
    /// Adds one step to the path, until the end of the scope.
    class Step {
    public:
        Step(Differ& differ, Node&& step, const SharedGuard& guard = {});
        Step(const Step&) = delete;
        ~Step();

    private:
        Differ& differ_;
        bool has_guard_;
    };

    // differ.cpp
    /// Returns false only if they are the same. It does not compare large values, which would then
    /// be walked twice.
    bool may_differ(Part before, Part after);
    void changed(Part before, Part after);
    /// These two compare the values part by part, or return false if they are too different for
    /// that.
    bool within_objects(Part before, Part after);
    bool within_nodes(const Node& before, const Node& after);
    void by_field(Part before, Part after);
    void by_member(const Node& before, const Node& after);
    void by_position(Part before, Part after);
    void by_entry(Part before, Part after, const SharedGuard& guard);
    /// Adds a change at the current path. Null means that the element does not exist on that side.
    void record(const Part* before, const Part* after);
    SharedGuard plain_guard(Guard::Kind kind) const { return share({kind, path_.size()}); }

    // differ_lists.cpp
    class ListGuards;
    void by_element(Part before, Part after);
    void by_index(const Elements& before, const Elements& after);
    void by_key(const Elements& before, const Elements& after, const Buffer<std::size_t>& matches);
    /// `predecessor` is for an added or removed element. It is null at the start of the list.
    SharedGuard key_guard(Part element, Guard::Side Guard::* side = nullptr,
                          const Part* predecessor = nullptr);
    void record_move(const Part* from_after, const Part* to_after);

    std::vector<Node> path_;
    std::vector<SharedGuard> guards_;
    Lookup<Buffer<std::size_t>> field_orders_;
};

} // namespace mirrorc::saving::patching
