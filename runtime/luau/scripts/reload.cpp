// Makes the files that have run take effect, all together or not at all.
#include "scripts.h"

namespace mirrorc::luau::binder {

namespace {

void drop_version(State& vm, FileVersion& version) {
    drop_reference(vm, version.environment);
    drop_reference(vm, version.result);
}

void drop_tables(State& vm, ScriptClass& cls) {
    drop_reference(vm, cls.methods);
    drop_reference(vm, cls.defaults);
    drop_reference(vm, cls.accepted);
}

/// Reports a class that another file declares too. A class may move only once its old file has
/// stopped declaring it.
std::string find_rival(Scripts& scripts, Batch& batch, const script::DeclaredClass& declared) {
    std::string mistake;
    scripts.classes.for_each([&](const ScriptClass& cls) {
        if (cls.file && !cls.file->is_missing && batch.runs.count(cls.file) == 0 &&
            script::would_replace(declared, *cls.type))
            mistake = std::string(cls.type->name) + " is already declared in " + cls.file->name;
    });
    return mistake;
}

std::string check_classes(Scripts& scripts, Batch& batch) {
    for (std::size_t at = 0; at < batch.classes.size(); ++at) {
        const ScriptClass& cls = batch.classes[at];
        const auto check = [&](const Call& call) { check_methods(call, cls, batch.declared[at]); };
        const std::string mistake = run_protected(scripts.vm, check)
                                        .value_or(find_rival(scripts, batch, batch.declared[at]));
        if (!mistake.empty())
            return cls.file->name + ": " + mistake;
    }
    return {};
}

/// Makes `next` the current version of its class. `next` is left with the references that are no
/// longer needed.
void install_class(Scripts& scripts, ScriptClass& next, const Type& type) {
    ScriptClass& cls = scripts.classes[&type];
    if (cls.methods == LUA_NOREF) {
        std::swap(cls.methods, next.methods);
    } else {
        // The anchors of existing objects use this reference. Its slot exists, so the store cannot
        // fail.
        lua_getref(scripts.vm.thread, next.methods);
        lua_rawseti(scripts.vm.thread, LUA_REGISTRYINDEX, cls.methods);
    }
    std::swap(cls.defaults, next.defaults);
    std::swap(cls.accepted, next.accepted);
    cls.type = &type;
    cls.file = next.file;
    cls.base = next.base;
    ++cls.version;
}

/// Removes the classes that no file declares, once they have no objects. So saving a half-written
/// file loses nothing.
void remove_undeclared(Scripts& scripts, Batch& batch, const std::vector<const Type*>& declared,
                       ScriptReport& report) {
    for (const Type* type : script::classes_of(scripts)) {
        ScriptClass& cls = *scripts.classes.find(type);
        const bool has_run = cls.file && batch.runs.count(cls.file) != 0;
        if ((cls.file && !has_run) || any_in(declared, [&](const Type* it) { return it == type; }))
            continue;
        if (script::count_objects(*type) == 0) {
            script::remove_class(*type);
            drop_tables(scripts.vm, cls);
            scripts.classes.erase(type);
        } else if (const ScriptFile* const file = std::exchange(cls.file, nullptr)) {
            report.notes.push_back(file->name + " no longer declares " + std::string(type->name) +
                                   ", which stays as it was while it has objects");
        }
    }
}

/// Applies the batch, and returns the error if there is one. The batch is left with the old
/// versions.
std::string commit(Scripts& scripts, Batch& batch, ScriptReport& report) {
    if (std::string mistake = check_classes(scripts, batch); !mistake.empty())
        return mistake;
    const script::Definition done = script::define_classes(scripts, batch.declared);
    if (!done)
        return batch.classes[done.culprit].file->name + ": " + done.error;
    report.notes.insert(report.notes.end(), done.notes.begin(), done.notes.end());
    for (std::size_t at = 0; at < done.types.size(); ++at)
        install_class(scripts, batch.classes[at], *done.types[at]);
    remove_undeclared(scripts, batch, done.types, report);

    for (auto& [path, file] : scripts.files) {
        const auto found = batch.runs.find(&file);
        if (found == batch.runs.end())
            continue;
        std::swap(file.running, found->second.version);
        if (found->second.is_new) {
            file.pending.reset();
            file.error.clear();
        }
        report.loaded.push_back(file.name);
    }
    return {};
}

/// Returns the next dependent file to run. It goes by path, so that the order is reproducible.
ScriptFile* next_dependent(Scripts& scripts, const Batch& batch) {
    for (auto& [path, file] : scripts.files) {
        if (batch.dependents.count(&file) != 0 && batch.runs.count(&file) == 0)
            return &file;
    }
    return nullptr;
}

/// Runs a file and its dependents as one batch, and returns the error if there is one.
std::string try_file(Scripts& scripts, ScriptFile& file, ScriptReport& report,
                     bool takes_failed = true) {
    Batch batch;
    batch.takes_failed = takes_failed;
    scripts.batch = &batch;
    for (ScriptFile* next = &file; next && batch.error.empty();) {
        run_file(scripts, *next);
        next = next_dependent(scripts, batch);
    }
    scripts.batch = nullptr;
    file.has_failed_alone = !batch.error.empty() && !batch.has_required && batch.runs.size() == 1;
    std::string error = batch.error.empty() ? commit(scripts, batch, report) : batch.error;

    bool has_taken_failed = false;
    for (auto& [ran, run] : batch.runs) {
        drop_version(scripts.vm, run.version);
        has_taken_failed |= ran != &file && ran->is_loaded() && !ran->error.empty();
    }
    for (ScriptClass& cls : batch.classes)
        drop_tables(scripts.vm, cls);
    // A broken change to one file must not block the others.
    if (!error.empty() && takes_failed && has_taken_failed)
        return try_file(scripts, file, report, false);
    return error;
}

} // namespace

void run_pending(Scripts& scripts, ScriptReport& report) {
    // A file may fail because of another, so it is tried again whenever another has had its first
    // try or has loaded. `changes` counts those events, and `tried` stores the count at each file's
    // last try.
    std::size_t changes = 0;
    std::map<ScriptFile*, std::size_t> tried;
    std::set<ScriptFile*> newly_failed;
    for (bool has_tried = true; std::exchange(has_tried, false);) {
        for (auto& [path, file] : scripts.files) {
            const bool is_first = file.error.empty();
            const bool is_due = is_first || (!file.has_failed_alone && tried[&file] != changes);
            if (!file.pending || file.is_missing || !is_due)
                continue;
            std::string error = try_file(scripts, file, report);
            if (error != file.error)
                newly_failed.insert(&file);
            changes += is_first || error.empty() ? 1 : 0;
            tried[&file] = changes;
            file.error = std::move(error);
            has_tried = true;
        }
    }
    for (auto& [path, file] : scripts.files) {
        const auto is_same = [&own = file](const std::string& it) { return it == own.error; };
        if (!file.error.empty() && newly_failed.count(&file) != 0 &&
            !any_in(report.errors, is_same))
            report.errors.push_back(file.error);
    }
    if (changes != 0)
        static_cast<void>(run_protected(scripts.vm, [](const Call& call) { clean_up(call); }));
}

} // namespace mirrorc::luau::binder
