#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gl/context.hpp"

namespace mote {

struct HeadlessOptions {
    gl::Version version;  ///< The least. The context has the GPU back end's, if the driver does.
    bool debug = false;   ///< Collect the driver's complaints for take_errors().
};

/// A core OpenGL context through EGL, which needs no display. It has no default framebuffer.
class HeadlessContext {
public:
    /// Takes the first device that has the version, and makes the context current on this thread.
    static Result<std::unique_ptr<HeadlessContext>> create(const HeadlessOptions& options = {});
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

    static GlLoader loader();
    const gl::Context& gl() const { return *gl_; }
    bool make_current() const;

    /// Errors and undefined behaviour since the last call: the debug messages, and the error queue.
    std::vector<std::string> take_errors();

private:
    HeadlessContext(void* display, void* context) : display_(display), context_(context) {}
    void listen();

    void* display_;
    void* context_;
    std::unique_ptr<gl::Context> gl_;
    std::vector<std::string> errors_;
};

}  // namespace mote
