// A seed address has one spelling, so whatever parses must be written back byte for byte.

#include <cstdlib>

#include <mote/random/seed.hpp>

namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(bytes), size);
    const auto address = mote::SeedAddress::parse(text);
    const auto seed = mote::Seed::parse(text);
    if (address) {
        const auto written = address->text();
        require(written && *written == text && *address->seed() == mote::Seed(text));
        const bool is_number = text.find_first_not_of("0123456789") == std::string_view::npos;
        require(is_number || (seed && *seed == mote::Seed(text)));
    } else {
        const std::string& message = address.error().message;
        require(!seed && message.size() < 300 && message.find('\n') == std::string::npos);
    }
    return 0;
}
