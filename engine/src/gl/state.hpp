#pragma once

// Guards for the host's OpenGL state. Each reads one part when it is made and puts it back when it is
// destroyed, so a caller pays only for the parts that it touches.

#include <array>

#include "gl/context.hpp"

namespace mote::gl {

/// What all guards share: a context, and no copies.
class Saved {
public:
    explicit Saved(const Context& gl) : gl_(gl) {}
    Saved(const Saved&) = delete;
    Saved& operator=(const Saved&) = delete;

protected:
    const Context& gl_;
};

class SavedProgram : Saved {
public:
    explicit SavedProgram(const Context& gl);
    ~SavedProgram();

private:
    GLuint program_;
};

/// The generic binding of one target. It does nothing where the context's version lacks that target.
class SavedBuffer : Saved {
public:
    SavedBuffer(const Context& gl, GLenum target);
    ~SavedBuffer();

private:
    GLenum target_;
    GLuint buffer_ = 0;
};

/// The first indexed shader storage bindings with their ranges, and the generic one. Needs OpenGL 4.3.
class SavedStorage : Saved {
public:
    /// Every driver has this many.
    static constexpr GLuint bindings = 8;

    explicit SavedStorage(const Context& gl);
    ~SavedStorage();

private:
    struct Range {
        GLint buffer = 0;
        GLint64 start = 0;
        GLint64 size = 0;  ///< 0 for a whole buffer.
    };

    SavedBuffer generic_;  // Binding to an index changes it too, so it is restored last.
    std::array<Range, bindings> ranges_;
};

/// All that compute work touches.
class SavedComputeState {
public:
    explicit SavedComputeState(const Context& gl);

private:
    SavedProgram program_;
    SavedBuffer copy_read_;
    SavedBuffer copy_write_;
    SavedBuffer dispatch_;
    SavedStorage storage_;
};

}  // namespace mote::gl
