// The loader's system calls, for every system but Windows.
#include "internal.h"

#include <cerrno>
#include <csignal>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__ELF__)
#include <link.h>
#endif

namespace mirrorc::loader {

fs::path own_file() {
    const char* file = "";
    const void* base = nullptr;
    os::module_of(reinterpret_cast<const void*>(&os::pin), file, base);
    return file;
}

namespace os {

void* open(const fs::path& library, bool global, std::string& error) {
    // Symbols are bound now, so that a missing one refuses the library and cannot crash it later.
    void* const handle = dlopen(library.c_str(), RTLD_NOW | (global ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!handle)
        error = dlerror();
    return handle;
}

void* symbol(void* library, const char* name) {
    return dlsym(library, name);
}

void close(void* library) {
    dlclose(library);
}

void pin() {
    // `dlopen` finds nothing if this code is in the program itself, which needs no pinning.
    if (void* const self = dlopen(own_file().c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlclose(self);
}

unsigned long process_id() {
    return static_cast<unsigned long>(getpid());
}

#if defined(__ELF__)
bool is_complete(std::string_view library) {
    const auto holds = [&](std::uint64_t offset, std::uint64_t size) {
        return offset <= library.size() && size <= library.size() - offset;
    };
    const auto read = [&](auto& part, std::uint64_t offset) {
        return holds(offset, sizeof part) && std::memcpy(&part, &library[offset], sizeof part);
    };
    ElfW(Ehdr) header;
    if (!read(header, 0) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (std::uint64_t at = 0; at < header.e_phnum; ++at) {
        ElfW(Phdr) segment;
        if (!read(segment, header.e_phoff + at * sizeof segment) ||
            !holds(segment.p_offset, segment.p_filesz))
            return false;
    }
    // The section headers are at the end of the file. They are zeros while a linker is still
    // filling a file that it has already sized.
    for (std::uint64_t at = 1; at < header.e_shnum; ++at) {
        ElfW(Shdr) section;
        if (!read(section, header.e_shoff + at * sizeof section) || section.sh_type == SHT_NULL)
            return false;
    }
    return true;
}
#else
// dyld makes this check itself.
bool is_complete(std::string_view) {
    return true;
}
#endif

std::string_view pdb_path(std::string_view) {
    return {};
}

namespace {

bool write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return true;
}

} // namespace

std::error_code claim(const fs::path& file, std::string_view bytes, std::intptr_t& handle) {
    const int made = ::open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0755);
    if (made < 0)
        return {errno, std::generic_category()};
    struct stat facts = {};
    if (flock(made, LOCK_EX) != 0 || fstat(made, &facts) != 0 || !write_all(made, bytes)) {
        const std::error_code error(errno, std::generic_category());
        release(file, made);
        return error;
    }
    if (facts.st_nlink == 0) {
        // Another process deleted the file before the lock was taken. The caller tries a new name.
        ::close(made);
        return std::make_error_code(std::errc::file_exists);
    }
    handle = made;
    return {};
}

void release(const fs::path& file, std::intptr_t handle) {
    unlink(file.c_str());
    ::close(static_cast<int>(handle));
}

void remove_unless_claimed(const fs::path& file) {
    const int found = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (found < 0)
        return;
    if (flock(found, LOCK_SH | LOCK_NB) == 0)
        unlink(file.c_str());
    ::close(found);
}

void at_thread_exit(void* hooks) {
    static const pthread_key_t key = [] {
        pthread_key_t made;
        pthread_key_create(&made, leave_thread);
        return made;
    }();
    pthread_setspecific(key, hooks);
}

bool module_of(const void* address, const char*& file, const void*& base) {
    Dl_info info;
    if (dladdr(address, &info) == 0)
        return false;
    file = info.dli_fname;
    base = info.dli_fbase;
    return true;
}

namespace {

struct Fault {
    int signal;
    const char* name;
    struct sigaction previous;
};

Fault faults[] = {{SIGSEGV, "SIGSEGV", {}}, {SIGBUS, "SIGBUS", {}},   {SIGILL, "SIGILL", {}},
                  {SIGFPE, "SIGFPE", {}},   {SIGTRAP, "SIGTRAP", {}}, {SIGABRT, "SIGABRT", {}}};

std::atomic<const fs::path*> crash_path{nullptr};
std::atomic_flag is_reporting = ATOMIC_FLAG_INIT;
int crash_file = -1;

/// Returns the address of the faulting instruction, or null on a platform where it is not known.
const void* faulting_code([[maybe_unused]] void* context) {
    [[maybe_unused]] const auto* registers = static_cast<const ucontext_t*>(context);
#if defined(__linux__) && defined(__x86_64__)
    return reinterpret_cast<const void*>(registers->uc_mcontext.gregs[REG_RIP]);
#elif defined(__linux__) && defined(__aarch64__)
    return reinterpret_cast<const void*>(registers->uc_mcontext.pc);
#else
    return nullptr;
#endif
}

void on_fault(int signal, siginfo_t* info, void* context) {
    const Fault& fault = *std::find_if(std::begin(faults), std::end(faults),
                                       [&](const Fault& it) { return it.signal == signal; });
    if (!is_reporting.test_and_set()) {
        // The previous handler may abort, and that report must not replace the one of its cause.
        const int mode = crash_file < 0 ? O_TRUNC : O_APPEND;
        crash_file = ::open(crash_path.load()->c_str(), O_WRONLY | O_CREAT | mode, 0644);
        write_crash(fault.name, faulting_code(context));
        void* frames[64];
        write_backtrace(frames, backtrace(frames, 64));
        ::close(crash_file);
        is_reporting.clear();
    }
    // The previous handler is called and not reinstalled, since a language runtime may recover from
    // a fault and continue.
    const struct sigaction& previous = fault.previous;
    if (previous.sa_handler == SIG_DFL) {
        sigaction(signal, &previous, nullptr);
        raise(signal);
    } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
        previous.sa_sigaction(signal, info, context);
    } else if (previous.sa_handler != SIG_IGN) {
        previous.sa_handler(signal);
    }
}

} // namespace

void catch_crashes(const fs::path& file) {
    // The path is never freed, because a crash may come at any time.
    if (crash_path.exchange(new fs::path(file)))
        return;
    // The first backtrace loads the unwinder, which a handler must not do.
    void* frame;
    backtrace(&frame, 1);
    // An alternate stack lets the handler report a stack overflow on this thread.
    static char spare[1 << 18];
    if (stack_t stack; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
        stack = {};
        stack.ss_sp = spare;
        stack.ss_size = sizeof spare;
        sigaltstack(&stack, nullptr);
    }
    struct sigaction action = {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (Fault& fault : faults)
        sigaction(fault.signal, &action, &fault.previous);
}

void append_to_crash(std::string_view text) {
    write_all(crash_file, text);
}

} // namespace os
} // namespace mirrorc::loader
