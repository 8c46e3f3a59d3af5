// Saving into one allocation of about the right size.
#pragma once

#include "saver.h"

namespace mirrorc::saving {

/// Takes back what a save has appended, unless it is kept.
template <class Bytes>
class Appending {
public:
    /// Growing step by step would hold two copies at a time.
    Appending(Bytes& bytes, std::size_t more) : bytes_(bytes), old_size_(bytes.size()) {
        if (bytes_.capacity() - old_size_ < more)
            bytes_.reserve(old_size_ + (more > old_size_ ? more : old_size_));
    }
    Appending(const Appending&) = delete;
    ~Appending() {
        if (!is_kept)
            bytes_.resize(old_size_);
    }

    bool is_kept = false;

private:
    Bytes& bytes_;
    std::size_t old_size_;
};

/// Measures the object on `scale`, and has `write` save it. The first attempt judges the size of a
/// long list, and the order of a long map, by a sample. If it turns out wrong, `write` says false
/// and is called again.
inline Report save_sized(Ref object, const Options& options, Scale& scale,
                         Callback<bool(Saver& saver)> write) {
    const BorrowedPlans plans(options, object);
    for (;; scale.may_guess = false) {
        Saver saver(*plans, object);
        scale.restart();
        if (!saver.prepare(&scale) || write(saver) || !saver.report)
            return std::move(saver.report);
    }
}

} // namespace mirrorc::saving
