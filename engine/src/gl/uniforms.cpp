#include "gl/uniforms.hpp"

#include <algorithm>

namespace mote::gl {

Uniforms::Uniform& Uniforms::add(const char* name) {
    const auto index = static_cast<std::size_t>(
        std::ranges::find(uniforms_, std::string_view(name), &Uniform::name) - uniforms_.begin());
    if (index == uniforms_.size()) uniforms_.push_back({name, gl_->GetUniformLocation(program_, name)});
    last_ = literals_.size();
    literals_.push_back({name, index});
    return uniforms_[index];
}

}  // namespace mote::gl
