// Runs one script file, and the files that it requires.
#include "scripts.h"

namespace mirrorc::luau::binder {

namespace {

/// Returns the file that `require("./Name")` means in this one, or null.
ScriptFile* find_required(Scripts& scripts, const ScriptFile& from, std::string_view wanted) {
    if (wanted.substr(0, 2) != "./" && wanted.substr(0, 3) != "../")
        return nullptr;
    for (const char* const ending : {".luau", "/init.luau"}) {
        const std::filesystem::path relative = path_from_utf8(std::string(wanted) + ending);
        const auto found =
            scripts.files.find((from.path.parent_path() / relative).lexically_normal());
        if (found != scripts.files.end() && !found->second.is_missing)
            return &found->second;
    }
    return nullptr;
}

/// Returns the reference to a file's result, and first runs the file if needed. After an error it
/// sets the problem and returns `LUA_NOREF`.
int result_of(const Call& call, Scripts& scripts, ScriptFile& file) {
    Batch* const batch = scripts.batch;
    if (batch) {
        batch->runs[batch->current].version.needs.insert(&file);
        const bool is_due = batch->takes_pending(file) || batch->dependents.count(&file) != 0;
        if (is_due && batch->runs.count(&file) == 0)
            run_file(scripts, file);
        if (const auto found = batch->runs.find(&file); found != batch->runs.end()) {
            if (found->second.is_done)
                return found->second.version.result;
            refuse(call, batch->error.empty() ? file.name + " requires itself" : batch->error);
            return LUA_NOREF;
        }
    }
    refuse(call, file.name, " has not loaded");
    return file.running.result;
}

/// Implements `require`. Its upvalues are the file that it belongs to, and the host's own `require`
/// or nil.
int require_file(lua_State* L) {
    Scripts& scripts = scripts_of(L);
    const Call call(L, scripts.vm, "require");
    const char* const wanted = luaL_checkstring(L, 1);
    if (scripts.batch)
        scripts.batch->has_required = true;
    ScriptFile* const file = find_required(scripts, upvalue<ScriptFile>(L), wanted);
    if (file) {
        const int result = result_of(call, scripts, *file);
        if (result == LUA_NOREF)
            call.raise();
        lua_getref(L, result);
        return 1;
    }
    if (lua_isnil(L, lua_upvalueindex(2)))
        fail(call, "'", wanted,
             "' is none of the loaded files; write a path from this file's folder, such as "
             "'./Name'");
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

/// Pushes the globals of a file. They start as those of its last version, without the functions,
/// and fall back on the VM's.
void push_environment(const Call& call, ScriptFile& file) {
    lua_State* const L = call.L;
    lua_newtable(L);
    const int environment = lua_gettop(L);
    if (file.is_loaded()) {
        lua_getref(L, file.running.environment);
        each_entry(call, environment + 1, [&](int, int value) {
            if (!lua_isfunction(L, value))
                lua_rawset(L, environment);
            return true;
        });
        lua_pop(L, 1);
    }
    lua_pushlightuserdata(L, &file);
    lua_getglobal(L, "require");
    lua_pushcclosure(L, require_file, "require", 2);
    lua_rawsetfield(L, environment, "require");

    lua_newtable(L);
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    lua_rawsetfield(L, -2, "__index");
    lua_setreadonly(L, -1, true);
    lua_setmetatable(L, environment);
    lua_setsafeenv(L, environment, lua_getreadonly(L, LUA_GLOBALSINDEX));
}

/// Replaces the environment on top with the file's function.
void load_function(lua_State* L, const std::string& chunk_name, const std::string& bytecode) {
    // Luau looks imports up in the globals of the thread that loads them.
    lua_State* const loader = lua_newthread(L);
    lua_pushvalue(L, -2);
    lua_xmove(L, loader, 1);
    lua_replace(loader, LUA_GLOBALSINDEX);
    const int status = luau_load(loader, chunk_name.c_str(), bytecode.data(), bytecode.size(), 0);
    lua_xmove(loader, L, 1);
    if (status != LUA_OK)
        lua_error(L);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void add_dependents(Scripts& scripts, ScriptFile& needed) {
    for (auto& [path, file] : scripts.files) {
        if (!file.is_missing && file.running.needs.count(&needed) != 0 &&
            scripts.batch->dependents.insert(&file).second)
            add_dependents(scripts, file);
    }
}

} // namespace

void run_file(Scripts& scripts, ScriptFile& file) {
    Batch& batch = *scripts.batch;
    Batch::Run& run = batch.runs[&file];
    const bool is_being_tried = batch.runs.size() == 1;
    run.is_new = is_being_tried || batch.takes_pending(file);
    run.version.text = run.is_new ? *file.pending : file.running.text;
    add_dependents(scripts, file);

    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string_view source = run.version.text;
    source.remove_prefix(source.substr(0, 3) == byte_order_mark ? 3 : 0);
    const std::string bytecode = scripts.options.compile(source);
    const std::string chunk_name = "@" + file.name;

    ScriptFile* const outer = std::exchange(batch.current, &file);
    const std::optional<std::string> error = run_protected(scripts.vm, [&](const Call& call) {
        lua_State* const L = call.L;
        if (bytecode.empty())
            fail(call, "the compiler has given no bytecode");
        push_environment(call, file);
        run.version.environment = new_reference(call, -1);
        load_function(L, chunk_name, bytecode);
        if (scripts.options.prepare)
            scripts.options.prepare(L);
        call_script(call, "load", 0, 1);
        run.version.result = store(L);
    });
    batch.current = outer;
    run.is_done = !error;
    if (error && batch.error.empty())
        batch.error = error->find(file.name) == 0 ? *error : file.name + ": " + *error;
}

} // namespace mirrorc::luau::binder
