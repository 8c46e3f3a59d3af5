// Streams in memory for cereal, which are faster than a `std::stringstream`.
#pragma once

#include <istream>
#include <ostream>
#include <string>

struct Appender final : std::streambuf {
    std::streamsize xsputn(const char* from, std::streamsize size) override {
        bytes.append(from, static_cast<std::size_t>(size));
        return size;
    }

    std::string bytes;
};

struct Viewer final : std::streambuf {
    explicit Viewer(const std::string& bytes) {
        char* const first = const_cast<char*>(bytes.data());
        setg(first, first, first + bytes.size());
    }
};
