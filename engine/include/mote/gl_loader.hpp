#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include <mote/detail/begin.h>

namespace mote {

/// The host's way to find an OpenGL function: glfwGetProcAddress, SDL_GL_GetProcAddress, eglGetProcAddress
/// or any other callable from a name to a pointer.
class GlLoader {
public:
    using Function = void (*)();

    template <class Load>
        requires std::is_invocable_v<Load&, const char*>
    GlLoader(Load load)
        : load_([load = std::move(load)](const char* name) mutable {
              return reinterpret_cast<Function>(load(name));
          }) {}

    Function find(const char* name) const { return load_(name); }

private:
    std::function<Function(const char*)> load_;
};

}  // namespace mote

#include <mote/detail/end.h>
