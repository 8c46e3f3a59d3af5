// Passes the calls of a hookable function to its hooks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/adaptor.h>
#include <mirrorc/config.h>

#include <atomic>
#include <new>
#include <thread>

#if defined(__GNUC__) || defined(__clang__)
#define MIRRORC_OUT_OF_LINE __attribute__((noinline))
#else
#define MIRRORC_OUT_OF_LINE __declspec(noinline)
#endif

namespace mirrorc {

class HookPoint;
class Invocation;

/// Receives the calls that are made on one thread. A script language has one for each VM.
class Interceptor {
public:
    /// It must call `proceed` once, or supply the result itself.
    void (*intercept)(Interceptor& self, Invocation& invocation) = nullptr;
    std::atomic<std::thread::id> thread{};

private:
    friend class HookPoint;

    Interceptor* next_ = nullptr;
    bool active_ = false;
};

/// One call, on its way through the interceptors to the function's body.
class Invocation {
public:
    /// Runs the remaining interceptors and the body. Afterwards there is a result.
    void proceed();

    /// It is null for a static function.
    void* object = nullptr;
    /// The address of each argument. The body may move from those that are passed by value.
    void** arguments = nullptr;
    /// Storage for the result, or for its address if the function returns a reference.
    void* result = nullptr;
    bool has_result = false;

private:
    friend class HookPoint;

    HookPoint* point_ = nullptr;
    Interceptor* current_ = nullptr;
    void* body_ = nullptr;
    void (*run_body_)(Invocation& invocation) = nullptr;
};

/// Each hookable function has one, which is `Function::hook`. It needs no dynamic initialisation.
class HookPoint {
    template <class T>
    struct Exactly {
        using Type = T;
    };

public:
    /// A function whose callers must first be diverted has a switch. It is called with true before
    /// the first hook is activated, and can refuse by returning false. It is called with false when
    /// the last hook is deactivated.
    using Switch = bool (*)(bool on);

    constexpr HookPoint() = default;
    constexpr explicit HookPoint(Switch on_switch) : switch_(on_switch) {}

    bool is_hooked() const { return active_.load(std::memory_order_relaxed) != 0; }

    /// `R` and `A` are the function's result and parameters as they are declared, and `body` takes
    /// the same arguments. It is out of line so that an unhooked call needs no stack frame.
    template <class R, class... A, class Body>
    MIRRORC_OUT_OF_LINE R call(const void* object, Body body, typename Exactly<A>::Type... a) {
        using Bare = std::remove_cv_t<std::remove_reference_t<R>>;
        using Kept = std::conditional_t<std::is_reference_v<R> || std::is_void_v<R>, Bare*, Bare>;
        void* addresses[] = {erase(detail::address_of(a))..., nullptr};
        InvocationWithResult<Kept> invocation;
        invocation.object = erase(object);
        invocation.arguments = addresses;
        invocation.result = detail::address_of(invocation.kept);
        invocation.point_ = this;
        invocation.body_ = &body;
        invocation.run_body_ = [](Invocation& it) {
            run<R, Kept, Body, A...>(it, std::index_sequence_for<A...>{});
        };
        invocation.proceed();
        if constexpr (std::is_reference_v<R>)
            return static_cast<R>(*invocation.kept);
        else if constexpr (!std::is_void_v<R>)
            return std::move(invocation.kept);
    }

    /// An interceptor starts inactive. It must stay attached while a call is inside it.
    void attach(Interceptor& interceptor) {
        const Lock lock(locked_);
        interceptor.next_ = std::exchange(first_, &interceptor);
    }

    void detach(Interceptor& interceptor) {
        activate(interceptor, false);
        const Lock lock(locked_);
        Interceptor** link = &first_;
        while (*link != &interceptor)
            link = &(*link)->next_;
        *link = interceptor.next_;
    }

    /// Returns false if the switch refuses.
    bool activate(Interceptor& interceptor, bool on) {
        const Lock lock(locked_);
        if (interceptor.active_ == on)
            return true;
        if (switch_ && active_ == (on ? 0 : 1) && !switch_(on) && on)
            return false;
        interceptor.active_ = on;
        active_ += on ? 1 : -1;
        return true;
    }

private:
    friend class Invocation;

    /// This is a spin lock, because a `std::mutex` may have a destructor, and a VM may be closed
    /// after that has run.
    struct Lock {
        explicit Lock(std::atomic<bool>& flag) : locked(flag) {
            while (locked.exchange(true, std::memory_order_acquire))
                std::this_thread::yield();
        }
        ~Lock() { locked.store(false, std::memory_order_release); }

        std::atomic<bool>& locked;
    };

    template <class Kept>
    struct InvocationWithResult : Invocation {
        InvocationWithResult() {}
        ~InvocationWithResult() {
            if (has_result)
                kept.~Kept();
        }

        union {
            Kept kept;
        };
    };

    static void* erase(const void* address) { return const_cast<void*>(address); }

    template <class R, class Kept, class Body, class... A, std::size_t... Index>
    static void run(Invocation& it, std::index_sequence<Index...>) {
        const auto call = [&]() -> R {
            return (*static_cast<Body*>(it.body_))(static_cast<A&&>(
                *static_cast<std::remove_reference_t<A>*>(it.arguments[Index]))...);
        };
        if constexpr (std::is_void_v<R>) {
            call();
        } else if constexpr (std::is_reference_v<R>) {
            R&& referred = call();
            ::new (it.result) Kept(const_cast<Kept>(detail::address_of(referred)));
        } else {
            ::new (it.result) Kept(call());
        }
    }

    Interceptor* after(const Interceptor* previous) {
        const Lock lock(locked_);
        Interceptor* next = previous ? previous->next_ : first_;
        while (next && !(next->active_ && next->thread.load() == std::this_thread::get_id()))
            next = next->next_;
        return next;
    }

    std::atomic<int> active_{0};
    Switch switch_ = nullptr;
    Interceptor* first_ = nullptr;
    std::atomic<bool> locked_{false};
};

inline void Invocation::proceed() {
    current_ = point_->after(current_);
    if (current_)
        return current_->intercept(*current_, *this);
    run_body_(*this);
    has_result = true;
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
