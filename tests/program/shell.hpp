#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include <gmock/gmock.h>

namespace mote::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs command lines in an empty folder, with the real program on the path.
class Shell : public testing::Test {
protected:
    Shell() {
        std::string name = testing::TempDir() + "mote-XXXXXX";
        folder = mkdtemp(name.data());
    }
    ~Shell() override { std::filesystem::remove_all(folder); }

    Outcome run(const std::string& commands) const {
        write(".script", "set -o pipefail\nPATH='" MOTE_PROGRAM_DIR "':$PATH\n" + commands);
        const int status = std::system(("cd '" + folder.string() + "' && bash .script >.out 2>.err").c_str());
        Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
        for (const char* name : {".script", ".out", ".err"}) std::filesystem::remove(folder / name);
        return outcome;
    }

    void write(const std::string& name, const std::string& text) const {
        std::ofstream(folder / name) << text;
    }

    std::string read(const std::string& name) const {
        return (std::ostringstream() << std::ifstream(folder / name).rdbuf()).str();
    }

    std::set<std::string> files() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder))
            names.insert(entry.path().filename());
        return names;
    }

    std::filesystem::path folder;
};

}  // namespace mote::test
