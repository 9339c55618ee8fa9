#pragma once

#include <span>

#include "order/pieces.hpp"

namespace mote::order {

/// Sets the keys of a clump's pieces, and the clump's own summary of them.
///
/// Where two compact pieces mingle, their ranges of keys are squeezed apart, so that the later in the file is
/// drawn after all of the earlier. Cuts then only let other things in between, and change nothing of the
/// clump's own picture. The squeeze fades out as the pieces part or grow deep, so that it never pops.
void keep_file_order(Clump& clump, std::span<Piece> pieces);

}  // namespace mote::order
