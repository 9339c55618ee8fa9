#pragma once

// Text that can be spelled in several ways. Invalid UTF-8 comes back as it is.

#include <string>

namespace mote {

/// With each accent joined to its letter where it can be: Unicode's NFC.
std::string composed(const std::string& text);

/// The same, and with no difference between upper and lower case.
std::string folded(const std::string& text);

}  // namespace mote
