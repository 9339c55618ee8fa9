#include "headless/headless.hpp"

#include <array>
#include <span>
#include <tuple>
#include <utility>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace mote {
namespace {

/// Each device, and then Mesa's platform without one. Displays are shared by the whole process, so they are
/// never terminated.
std::vector<EGLDisplay> list_displays() {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    if (!query || !query(devices.size(), devices.data(), &count)) count = 0;

    std::vector<EGLDisplay> displays;
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

EGLContext create_context(EGLDisplay display, const HeadlessOptions& options) {
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return EGL_NO_CONTEXT;
    // A driver may give exactly the version that it is asked for, as NVIDIA's does.
    for (const gl::Version version : {gl::Version{4, 3}, options.version}) {
        if (std::tie(version.major, version.minor) < std::tie(options.version.major, options.version.minor))
            continue;
        // clang-format off
        const std::array<EGLint, 9> attributes{
            EGL_CONTEXT_MAJOR_VERSION, version.major,
            EGL_CONTEXT_MINOR_VERSION, version.minor,
            EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
            // EGL 1.4 takes this attribute, and not the plainer one of 1.5.
            EGL_CONTEXT_FLAGS_KHR, options.debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
            EGL_NONE};
        // clang-format on
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context != EGL_NO_CONTEXT) return context;
    }
    return EGL_NO_CONTEXT;
}

void GLAD_API_PTR collect(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                          GLsizei /*length*/, const GLchar* message, const void* errors) {
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) {
        static_cast<std::vector<std::string>*>(const_cast<void*>(errors))->emplace_back(message);
    }
}

}  // namespace

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::create(const HeadlessOptions& options) {
    for (EGLDisplay display : list_displays()) {
        EGLContext context = create_context(display, options);
        if (context == EGL_NO_CONTEXT) continue;
        std::unique_ptr<HeadlessContext> headless(new HeadlessContext(display, context));
        if (!headless->make_current()) continue;

        auto gl = gl::Context::load(loader(), options.version, "work without a window");
        if (!gl) return gl.error();
        headless->gl_ = *std::move(gl);
        if (options.debug) headless->listen();
        return headless;
    }
    return Error{"EGL has no device with OpenGL " + std::to_string(options.version.major) + "." +
                     std::to_string(options.version.minor) + "; without a GPU, Mesa's llvmpipe will do",
                 Error::Kind::unsupported};
}

HeadlessContext::~HeadlessContext() {
    if (eglGetCurrentContext() == context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display_, context_);
}

GlLoader HeadlessContext::loader() {
    return eglGetProcAddress;
}

bool HeadlessContext::make_current() const {
    return eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void HeadlessContext::listen() {
    if (!gl_->VERSION_4_3) return;
    gl_->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    gl_->DebugMessageCallback(collect, &errors_);
}

std::vector<std::string> HeadlessContext::take_errors() {
    while (const GLenum error = gl_->GetError()) errors_.push_back("error " + std::to_string(error));
    return std::exchange(errors_, {});
}

}  // namespace mote
