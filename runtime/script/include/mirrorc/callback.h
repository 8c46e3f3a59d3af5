// A script's function inside a `std::function`, in any language.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/adaptor.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace mirrorc {
namespace script {

/// A script's function that C++ stores. Each language derives from it.
struct Callee {
    /// Calls the function with the address of each argument, and of a default result to assign to.
    /// If the result has no default constructor, the address is of raw storage, which the function
    /// must fill unless it throws. The script may drop the last holder meanwhile, and so destroy
    /// this very callee.
    void (*invoke)(Callee& callee, void* const* arguments, void* result);
    /// Compares two callees. It is called only if both have this same function, and so are of one
    /// language.
    bool (*is_same)(const Callee& left, const Callee& right);
    void (*destroy)(Callee& callee);
    /// Returns false once the script's VM or assembly is gone. Only events call this.
    bool (*is_loaded)(const Callee& callee);
    std::atomic<std::uint32_t> holders{0};

    void hold() { holders.fetch_add(1, std::memory_order_relaxed); }
    void let_go() {
        if (holders.fetch_sub(1, std::memory_order_acq_rel) == 1)
            destroy(*this);
    }
};

/// The function object that a `std::function<R(A...)>`, or the like, stores in order to call a
/// script.
template <class R, class... A>
class Forwarder {
public:
    explicit Forwarder(Callee& callee) : callee_(&callee) { callee_->hold(); }
    Forwarder(const Forwarder& other) noexcept : Forwarder(*other.callee_) {}
    Forwarder(Forwarder&& other) noexcept : callee_(std::exchange(other.callee_, nullptr)) {}
    Forwarder& operator=(Forwarder other) noexcept {
        std::swap(callee_, other.callee_);
        return *this;
    }
    ~Forwarder() {
        if (callee_)
            callee_->let_go();
    }

    Callee& callee() const { return *callee_; }

    R operator()(A... arguments) const {
        void* const addresses[] = {
            const_cast<void*>(static_cast<const void*>(detail::address_of(arguments)))..., nullptr};
        if constexpr (std::is_void_v<R>) {
            callee_->invoke(*callee_, addresses, nullptr);
        } else if constexpr (std::is_default_constructible_v<R>) {
            std::remove_cv_t<R> result = R();
            callee_->invoke(*callee_, addresses, detail::address_of(result));
            return result;
        } else {
            using Made = std::remove_cv_t<R>;
            alignas(Made) unsigned char storage[sizeof(Made)];
            callee_->invoke(*callee_, addresses, storage);
            const Destroyer<Made> made{std::launder(reinterpret_cast<Made*>(storage))};
            return std::move(*made.object);
        }
    }

    /// An engine's own delegate type may compare what it stores.
    bool operator==(const Forwarder& other) const {
        return callee_ == other.callee_ || (callee_->is_same == other.callee_->is_same &&
                                            callee_->is_same(*callee_, *other.callee_));
    }
    bool operator!=(const Forwarder& other) const { return !(*this == other); }

private:
    template <class T>
    struct Destroyer {
        T* object;
        ~Destroyer() { object->~T(); }
    };

    Callee* callee_;
};

} // namespace script

/// Returns true if both came from the same function of a script, as they do when it subscribes and
/// later unsubscribes. Use it to find the listener to remove from a list. It returns false if
/// either is empty, or is not a script's.
///
/// The function type needs `target<T>()`, which some lack when RTTI is off. So does C#'s `-=` on a
/// `std::function` property.
template <template <class> class Function, class R, class... A>
bool same_callback(const Function<R(A...)>& left, const Function<R(A...)>& right) {
    const auto* const first = left.template target<script::Forwarder<R, A...>>();
    const auto* const second = right.template target<script::Forwarder<R, A...>>();
    return first && second && *first == *second;
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
