#pragma once

#include <vector>

#include "stage/target.hpp"

namespace mote::program {

/// A pyramid of ever smaller copies of a picture. Their sum is a blur with a sharp peak and a long tail, like
/// the glare in a lens.
using Pyramid = std::vector<Target>;

struct BlurOptions {
    float spread = 0.7f;      ///< From 0 to 1: the share of each level that goes on to a wider one.
    bool highlights = false;  ///< Blur only what is bright.
};

class Blur {
public:
    static Result<Blur> create(const gl::Context& gl);

    /// Returns a texture of `pyramid` that is half as large as the source.
    Result<GLuint> apply(const Target& source, Pyramid& pyramid, const BlurOptions& options);

private:
    Blur(const gl::Context& gl, Filter shrink, Filter grow)
        : gl_(gl), shrink_(std::move(shrink)), grow_(std::move(grow)) {}

    const gl::Context& gl_;
    Filter shrink_;
    Filter grow_;
};

}  // namespace mote::program
