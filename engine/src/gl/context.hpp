#pragma once

#include <memory>
#include <string>

#include <mote/gl_loader.hpp>
#include <mote/result.hpp>

#include "gl/glad.h"

namespace mote::gl {

struct Version {
    int major = 3;
    int minor = 3;
};

/// The functions of one OpenGL context, called as `gl.BindBuffer(...)`. Those of versions that the context
/// lacks are null: test `gl.VERSION_4_3` and the like. It must outlive the objects that were made with it.
///
/// The error queue is the host's, so the library never calls GetError.
class Context : public MoteGlFunctions {
public:
    /// Loads the functions of the current context. The error says that `purpose` needs `required`, and what
    /// the context has.
    static Result<std::unique_ptr<Context>> load(const GlLoader& loader, Version required,
                                                 const std::string& purpose);

    GLint integer(GLenum name) const;
    std::string text(GLenum name) const;

    bool is_compatibility_profile() const { return compatibility_; }

    /// Says that the context has gone. Its objects are then destroyed without a call to OpenGL.
    void abandon() { abandoned_ = true; }
    bool abandoned() const { return abandoned_; }

private:
    bool abandoned_ = false;
    bool compatibility_ = false;
};

}  // namespace mote::gl
