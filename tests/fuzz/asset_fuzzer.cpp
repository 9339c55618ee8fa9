// Any bytes, as an image and as a mesh, either fail with a message or give data that a renderer can trust.

#include <cstdlib>

#include <mote/mote.hpp>

namespace {

template <class Holds>
void load(const mote::Emitter& emitter, std::string_view file, Holds holds) {
    const mote::Result<mote::Effect> effect =
        mote::make_effect({.emitters = {emitter}}, {[&](const std::string&) { return std::string(file); }});
    if (effect ? !holds(effect->spec().emitters[0]) : effect.error().message.empty()) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string_view file(reinterpret_cast<const char*>(bytes), size);
    load({.texture{"a.png"}}, file, [](const mote::Emitter& loaded) {
        const mote::Image& image = *loaded.texture.data;
        return !image.rgba.empty() && image.rgba.size() == std::size_t{4} * image.width * image.height;
    });
    load({.form = mote::Form::mesh, .mesh{"a.obj"}}, file, [](const mote::Emitter& loaded) {
        const mote::Mesh& mesh = *loaded.mesh.data;
        const std::size_t count = mesh.positions.size();
        return count != 0 && count % 3 == 0 && (mesh.normals.empty() || mesh.normals.size() == count) &&
               (mesh.uvs.empty() || mesh.uvs.size() == count);
    });
    return 0;
}
