#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace mote::test {

/// Shaders for Khronos's reference compiler, which is stricter than most drivers.
class GlslFiles {
public:
    GlslFiles() { std::filesystem::create_directories(folder_); }
    GlslFiles(const GlslFiles&) = delete;
    GlslFiles& operator=(const GlslFiles&) = delete;

    ~GlslFiles() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    /// `stage` is "vert", "frag" or "comp".
    void add(const std::string& stage, std::string_view source) {
        std::ofstream(folder_ / (std::to_string(count_++) + "." + stage)) << source;
    }

    /// Prints the compiler's log when they are not.
    bool are_valid() const {
        const std::string command =
            "log=$(glslangValidator '" + folder_.string() + R"('/*) || { echo "$log"; false; })";
        return std::system(command.c_str()) == 0;
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("mote-shaders-" + std::to_string(getpid()));
    int count_ = 0;
};

}  // namespace mote::test
