// Times the reload of a Luau file whose class has 10,000 live objects.
#include "Behaviour.h"
#include "Bench.luau.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <mirrorc/luau/scripts.h>
#include <mirrorc/runtime.h>

extern "C" void mirrorc_register_Bench();

namespace {

constexpr int object_count = 10000;
constexpr int rounds = 20;

/// The two versions of the class differ in these fields, and in their code.
struct Edit {
    const char* title;
    const char* fields[2];
};

constexpr Edit edits[] = {
    {"only its code changes", {"Lives = mirrorc.integer(3)", "Lives = mirrorc.integer(3)"}},
    {"a field comes or goes",
     {"Lives = mirrorc.integer(3)", "Lives = mirrorc.integer(3), New = 1"}},
    {"a field changes its type", {"Lives = mirrorc.integer(3)", "Lives = 3"}},
};

void write_script(const std::filesystem::path& path, const char* fields, int version) {
    std::ofstream(path) << "local Enemy = CScriptedBehaviour.extend('Enemy', {" << fields << R"(,
        Speed = 2, Range = 9, Alert = false, Target = mirrorc.entity(), Path = { 1, 2, 3, 4 },
        Name = "a name that is too long to lie in its string", Updates = mirrorc.state(0) })
        function Enemy:Update(seconds)
            self.Updates += 1
            self.Range += self.Speed * seconds
            return self.Range + )"
                        << version << " end";
}

template <class Work>
double milliseconds(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC;
}

void require(bool condition) {
    if (!condition) {
        std::fputs("the reload has not done its work\n", stderr);
        std::abort();
    }
}

void print_cost(const Edit& edit, const std::filesystem::path& path) {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> vm(luaL_newstate(), lua_close);
    luaL_openlibs(vm.get());
    mirrorc_open_luau_Bench(vm.get());
    luaL_sandbox(vm.get());
    mirrorc::luau::Options quiet;
    quiet.report = [](lua_State*, const char*) {};
    mirrorc::luau::configure(vm.get(), quiet);
    mirrorc::luau::ScriptOptions options;
    options.poll_seconds = 0;
    write_script(path, edit.fields[0], 0);
    require(bool(mirrorc::luau::load_scripts(vm.get(), path, options)));

    std::vector<std::unique_ptr<CScriptedBehaviour>> objects(object_count);
    for (auto& object : objects)
        require(mirrorc::Ref(object).emplace(mirrorc::find_type("Enemy")) &&
                object->Update(1) == 11);

    double least[3] = {1e9, 1e9, 1e9};
    for (int version = 1; version <= rounds; ++version) {
        write_script(path, edit.fields[version % 2], version);
        const auto reload = [&] {
            require(mirrorc::luau::poll_scripts(vm.get()).loaded.size() == 1);
        };
        const auto update = [&] {
            for (const auto& object : objects)
                require(object->Update(0) == float(11 + version));
        };
        least[0] = std::min(least[0], milliseconds(reload));
        least[1] = std::min(least[1], milliseconds(update));
        least[2] = std::min(least[2], milliseconds(update));
    }
    std::printf("| %s | %.2f | %.2f | %.2f |\n", edit.title, least[0], least[1], least[2]);
}

} // namespace

extern "C" void print_reload_costs(const char* path) {
    mirrorc_register_Bench();
    std::puts(
        "\n| A Luau reload with 10,000 objects, CPU time | the reload, ms | the next update of "
        "all, ms | a later one, ms |\n|---|---|---|---|");
    for (const Edit& edit : edits)
        print_cost(edit, path);
}
