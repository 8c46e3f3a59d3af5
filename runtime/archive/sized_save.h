// Saves into one allocation of about the right size.
#pragma once

#include "saver.h"

namespace mirrorc::saving {

/// Removes the bytes that a save has appended, unless `is_kept` is set.
template <class Bytes>
class Appending {
public:
    /// Reserves all the room at once, since a container that grows needs two copies at a time.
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

/// Estimates the size of the save, and calls `write`. The first attempt guesses the size of a long
/// list, and the order of a long map, from a sample. If a guess was wrong, `write` returns false
/// and is called again.
inline Report save_sized(Ref object, const Options& options, SizeEstimator& estimator,
                         Callback<bool(Saver& saver)> write) {
    const BorrowedPlans plans(options, object);
    for (;; estimator.may_guess = false) {
        Saver saver(*plans, object);
        estimator.restart();
        if (!saver.prepare(&estimator) || write(saver) || !saver.report)
            return std::move(saver.report);
    }
}

} // namespace mirrorc::saving
