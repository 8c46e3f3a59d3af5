// Loads the outermost value, owned objects, and references to the resolver's objects.
#include "../loader.h"

namespace mirrorc::saving {

namespace {

/// Returns whether the value is saved as a `Node`, which may itself have keys that start with `$`.
bool takes_any_form(const Plan* plan) {
    for (std::size_t depth = 0; plan->coding == Coding::Converted && depth < max_depth; ++depth)
        plan = plan->element;
    return plan->coding == Coding::Document;
}

/// Gives the owner a new object and returns it, or returns null if that is impossible.
void* make_owned(const Plan& plan, const Target& owner) {
    const detail::PointerShape& pointer = owner.plan->pointer();
    if (plan.last_owner == owner.plan) {
        void* const made =
            plan.shape->manage_(detail::Operation::New, nullptr, const_cast<Shape*>(plan.shape));
        pointer.adopt(owner.value, offset_by(made, plan.owned_offset));
        return made;
    }
    const bool is_struct = plan.shape->kind() == Kind::Struct;
    const Result<Ref> made = Ref(owner.value, pointer).emplace(is_struct ? plan.type : nullptr);
    if (!made)
        return nullptr;
    // The checks in `emplace` would pass for the next such object too, so that one skips them. An
    // object that shares itself must still go through `emplace`, which connects it to its owner.
    const void* const held = pointer.get(owner.value);
    if (is_struct && !plan.shape->can(Shape::SharesItself) &&
        is_within(held, made->data(), plan.size)) {
        plan.last_owner = owner.plan;
        plan.owned_offset = static_cast<std::size_t>(static_cast<const char*>(held) -
                                                     static_cast<const char*>(made->data()));
    }
    return made->data();
}

} // namespace

bool Loader::load_root(Object root) {
    const Target to{root.plan, root.address, false};
    const Plan& plan = *root.plan;
    if (plan.shape->kind() != Kind::Struct && takes_any_form(&plan)) {
        if (!load(to, {}))
            return false;
    } else if (!plan.is(Plan::Simple) || !load_simple(to)) {
        Item item;
        if (!source_->next(item))
            return source_failed({});
        if (!(item.form == Item::Graph ? load_graph(item, root) : load_top(item, root)))
            return false;
    }
    return source_->finish() || source_failed({});
}

MIRRORC_NOINLINE bool Loader::load_graph(Item& graph, Object root) {
    Item item;
    if (!source_->next(item))
        return source_failed({});
    return load_top(item, root) && skip_deep_objects(graph);
}

/// Each deep object is loaded later, for the pointer that owns it and knows its type.
bool Loader::skip_deep_objects(Item& graph) {
    while (source_->advance(graph)) {
        if (!(source_->key == objects_key ? skip({nullptr, 0, objects_key}) : skip_unmatched({})))
            return false;
    }
    return !source_->has_failed() || source_failed({});
}

bool Loader::load_top(Item& item, Object root) {
    const Target to{root.plan, root.address, false};
    if (root.plan->shape->kind() != Kind::Struct)
        return load_item(item, to, {});
    const bool has_label = item.form == Item::Wrapped ||
                           (item.form == Item::Record && root.plan->coding == Coding::Struct);
    if (has_label && !item.text.empty() && !check_type(item.text, *root.plan, {}))
        return false;
    if (has_label && item.bits != 0 && !register_id(item.bits, root, {}, {}))
        return false;
    if (root.plan->coding == Coding::Struct && item.form == Item::Record)
        return load_struct(item, to, {root.plan, nullptr}, {});
    return load_wrapped(item, to, {});
}

MIRRORC_NOINLINE bool Loader::load_pointer(Item& item, const Target& to, const Place& place) {
    if (item.form == Item::Null || item.form == Item::Link || item.form == Item::Name ||
        is_loaded_already(item, to))
        return load_reference(item, to, place);
    const Object object = create_object(item, to, place);
    if (!object.address)
        return false;
    const Target inside{object.plan, object.address, true};
    const Scoped on_the_heap(will_move_, false);
    if (item.form != Item::Record || object.plan->coding != Coding::Struct)
        return load_wrapped(item, inside, place);
    const bool is_simple = object.plan->is(Plan::Simple) && !object.plan->is(Plan::HasEntities) &&
                           nesting_.levels + object.plan->depth <= max_depth;
    return (is_simple && source_->read_simple_fields(item, *object.plan, object.address)) ||
           load_struct(item, inside, {to.plan, to.value}, place);
}

/// A reference may have loaded a shared object before the skipped object that contains it was
/// loaded.
bool Loader::is_loaded_already(const Item& item, const Target& to) {
    if (!item.is_open() || item.bits == 0 || !is_linking_ ||
        to.plan->pointer().owns != Ownership::Shared)
        return false;
    const Numbered* numbered = numbered_.find(item.bits);
    if (!numbered || !numbered->object.plan || numbered->skipped == 0)
        return false;
    const Mark first = skipped_[numbered->skipped - 1];
    return first.position == item.start.position && first.upcoming == item.start.upcoming;
}

MIRRORC_NOINLINE bool Loader::load_reference(Item& item, const Target& to, const Place& place) {
    const Plan& plan = *to.plan;
    if (!make_writable(to, place))
        return false;
    if (!plan.pointer().reset)
        return fail(Error::Unsupported, place, {"the handle cannot be emptied"});
    plan.pointer().reset(to.value);
    if (item.form == Item::Null)
        return true;
    if (item.form != Item::Name) {
        return add_link(item.bits, to, place) &&
               (item.form == Item::Link ? close(item, place) : skip_rest(item, place));
    }
    Resolver* const resolver = plans_.options().resolver;
    if (!resolver)
        return fail(Error::NotFound, place,
                    {"there is no resolver to find ", describe(Node(item.text))});
    if (const Result<> bound = resolver->bind(Ref(to.value, *plan.shape), item.text); !bound) {
        return fail(
            bound.error(), place,
            {"cannot refer to ", describe(Node(item.text)), ": ", to_string(bound.error())});
    }
    return close(item, place);
}

MIRRORC_NOINLINE Object Loader::create_object(Item& item, const Target& to, const Place& place) {
    if (!to.plan->is(Plan::HasOwners)) {
        unexpected("null or a $ref", item, place);
        return {};
    }
    const Plan* const plan = plan_of_target(item, *to.plan, place);
    if (!plan || !make_writable(to, place))
        return {};
    const Object object{plan, make_owned(*plan, to)};
    if (!object.address) {
        const bool is_abstract = plan->type && plan->type->is(Type::Abstract);
        fail(Error::Unsupported, place,
             {"cannot create ", describe(*plan->shape),
              is_abstract ? ", which is abstract"
                          : ": that takes a default constructor, and an owner that can delete it "
                            "or whose Adaptor has adopt()"});
        return {};
    }
    if (plan->is(Plan::HasPostLoad | Plan::HasOwners))
        created_.push_back(object.address);
    created_has_post_load_ = created_has_post_load_ || plan->is(Plan::HasPostLoad);
    const bool has_id = (item.form == Item::Record || item.form == Item::Wrapped) && item.bits != 0;
    return !has_id || register_id(item.bits, object, {to.plan, to.value}, place) ? object
                                                                                 : Object();
}

const Plan* Loader::plan_of_target(const Item& item, const Plan& pointer, const Place& place) {
    const Plan& declared = plans_.declared_target(pointer);
    const bool has_label = item.form == Item::Record || item.form == Item::Wrapped;
    const Plan* plan = &declared;
    if (has_label && !item.text.empty()) {
        plan = plan_named(item.text, declared, place);
    } else if (item.form == Item::Record && declared.type && declared.type->is(Type::Polymorphic) &&
               source_->may_have_late_labels()) {
        const Mark start = source_->cursor;
        Item name;
        if (find_later_key(item, type_key, place) && source_->next(name)) {
            if (name.form != Item::Text)
                unexpected("a name as $type", name, place);
            else
                plan = plan_named(name.text, declared, place);
        }
        source_->cursor = start;
    }
    if (!report)
        return nullptr;
    if (plan == &declared || plan->known_base == &declared)
        return plan;
    if (!declared.type || !plan->type->is_a(*declared.type)) {
        fail(Error::WrongType, place, {plan->type->name, " is not a ", describe(*declared.shape)});
        return nullptr;
    }
    plan->known_base = &declared;
    return plan;
}

const Plan* Loader::plan_named(std::string_view name, const Plan& declared, const Place& place) {
    if (declared.type && detail::same_name(declared.type->name, name))
        return &declared;
    // Names are cached, because finding a former name searches all types.
    NamedType& known = named_types_[std::uint64_t{detail::hash_name(name)}];
    if (known.plan && detail::same_name(known.name, name))
        return known.plan;
    const Type* const type = find_saved_type(name);
    if (!type) {
        fail(Error::NotFound, place, {"no registered type is or was named ", name});
        return nullptr;
    }
    known.name = name;
    known.plan = &plans_.of(*type);
    return known.plan;
}

/// Checks a saved `$type` against an object that already exists.
bool Loader::check_type(std::string_view name, const Plan& plan, const Place& place) {
    const Plan* const named = plan_named(name, plan, place);
    return named &&
           (plan.type->is_a(*named->type) ||
            fail(Error::WrongType, place, {plan.type->name, " is not a ", named->type->name}));
}

} // namespace mirrorc::saving
