// A list whose type of element is known only at run time.
#include "class.h"

#include <mirrorc/world.h>

namespace mirrorc::script {

namespace {

class List {
public:
    explicit List(const Shape& element) : element_(&element), stride_(element.size()) {}
    List(const List& other) : List(*other.element_) {
        reserve(other.count_);
        for (; count_ < other.count_; ++count_)
            static_cast<void>(element_->copy_construct(at(count_), other.at(count_)));
    }
    List(List&& other) noexcept : element_(other.element_), stride_(other.stride_) { swap(other); }
    List& operator=(List other) noexcept {
        swap(other);
        return *this;
    }
    ~List() {
        truncate(0);
        ::operator delete(first_, std::align_val_t(element_->alignment()));
    }

    std::size_t count() const { return count_; }
    char* at(std::size_t index) const { return first_ + index * stride_; }

    /// Does nothing if that many elements could not fit in memory.
    void resize(std::size_t count) {
        if (count > PTRDIFF_MAX / 2 / stride_)
            return;
        truncate(count);
        reserve(count);
        for (; count_ < count; ++count_) {
            // An entity field of zero bytes would refer to the first entity.
            if (element_->cpp_id == cpp_id<EntityField>)
                ::new (at(count_)) EntityField(EntityField::None);
            else
                static_cast<void>(element_->construct(at(count_)));
        }
    }

private:
    void swap(List& other) noexcept {
        std::swap(first_, other.first_);
        std::swap(count_, other.count_);
        std::swap(capacity_, other.capacity_);
    }

    void truncate(std::size_t count) {
        while (count_ > count)
            static_cast<void>(element_->destroy(at(--count_)));
    }

    void reserve(std::size_t wanted) {
        if (wanted <= capacity_)
            return;
        List larger(*element_);
        larger.capacity_ = wanted > 2 * count_ ? wanted : 2 * count_;
        larger.first_ = static_cast<char*>(
            ::operator new(larger.capacity_ * stride_, std::align_val_t(element_->alignment())));
        for (std::size_t& moved = larger.count_; moved < count_; ++moved)
            static_cast<void>(element_->move_construct(larger.at(moved), at(moved)));
        swap(larger);
    }

    const Shape* element_;
    std::size_t stride_;
    char* first_ = nullptr;
    std::size_t count_ = 0;
    std::size_t capacity_ = 0;
};

constexpr std::uint32_t list_traits =
    detail::copy_traits | detail::move_traits | Shape::Destructible | Shape::NothrowMovable;

void* manage_list(detail::Operation operation, void* target, void* source) {
    if (operation == detail::Operation::Construct)
        return ::new (target) List(*static_cast<const Shape*>(source)->element());
    return detail::manage<List, list_traits>(operation, target, source);
}

detail::ContainerShape describe_list(const Shape& element, std::uint64_t id) {
    constexpr std::uint32_t traits = list_traits | Shape::DefaultConstructible | Shape::Contiguous;
    detail::ContainerShape shape{
        {id, Kind::Vector, Kind::Vector, traits, sizeof(List), alignof(List), &manage_list},
        &element};
    shape.count = [](void* list) { return static_cast<List*>(list)->count(); };
    shape.at = [](void* list, std::size_t index) -> const void* {
        return static_cast<List*>(list)->at(index);
    };
    shape.resize = [](void* list, std::size_t count) { static_cast<List*>(list)->resize(count); };
    return shape;
}

} // namespace

const Shape* list_of(const Shape& element) {
    const Shape& whole = element.complete();
    if (!whole.can(Shape::DefaultConstructible) || !whole.can(Shape::CopyConstructible) ||
        !detail::is_assignable(whole))
        return nullptr;
    // The shapes are never freed, since a value may outlive the class whose field it came from.
    static auto& shapes = *new detail::Lookup<detail::ContainerShape>;
    static std::mutex mutex;
    const std::lock_guard<std::mutex> lock(mutex);
    const std::uint64_t id = detail::combine(cpp_id<List>, whole.cpp_id);
    // A library may unload and leave the element's address to another type.
    const std::uint64_t key = detail::combine(id, reinterpret_cast<std::uintptr_t>(&whole));
    shapes.insert(key, describe_list(whole, id));
    return shapes.find(key);
}

} // namespace mirrorc::script
