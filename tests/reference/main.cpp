// Writes the effect reference and its schema, or checks that they are up to date.

#include <fstream>
#include <iostream>
#include <sstream>

#include "reference.hpp"

namespace mote::reference {
namespace {

/// The page is written by hand above this line.
constexpr std::string_view marker =
    "<!-- ./dev docs generates what follows from engine/src/effect/records.cpp. -->\n";

std::string contents(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

bool settle(const std::string& path, const std::string& text, bool write) {
    if (contents(path) == text) return true;
    if (write && (std::ofstream(path, std::ios::binary) << text).flush()) return true;
    std::cerr << path << (write ? " cannot be written\n" : " is out of date; run ./dev docs\n");
    return false;
}

}  // namespace
}  // namespace mote::reference

int main(int argc, char** argv) try {
    using namespace mote::reference;
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 2 || (arguments[0] != "write" && arguments[0] != "check")) {
        std::cerr << "Usage: mote_reference write|check DOCS_FOLDER\n";
        return 2;
    }
    const bool write = arguments[0] == "write";
    const std::string page_path = arguments[1] + "/effects.md";
    const std::string old_page = contents(page_path);
    const std::string new_page = old_page.substr(0, old_page.find(marker)).append(marker).append(page());
    const bool page_is_right = settle(page_path, new_page, write);
    return settle(arguments[1] + "/effect.schema.json", schema(), write) && page_is_right ? 0 : 1;
} catch (const std::exception& exception) {
    std::cerr << exception.what() << '\n';
    return 1;
}
