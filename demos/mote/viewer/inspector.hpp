#pragma once

#include <string>

#include "stage/camera.hpp"
#include "viewer/controls.hpp"
#include "viewer/document.hpp"

namespace mote::viewer {

/// The panel in which an effect is edited.
class Inspector {
public:
    void draw(const Area& area, Document& document, const program::OrbitCamera& camera);

    /// Puts the keyboard in the box that finds a field.
    void find() { focus_filter_ = true; }

    std::size_t emitter() const { return emitter_; }

private:
    enum class Page { emitters, scene, chains, parameters, lod };

    void choose_page();
    void choose_emitter(EffectSpec& spec, const std::vector<Mistake>& mistakes);
    bool emitter_buttons(EffectSpec& spec);
    bool draw_page(Document& document, const program::OrbitCamera& camera);

    Page page_ = Page::emitters;
    std::size_t emitter_ = 0;
    std::string filter_;
    bool focus_filter_ = false;
    bool scrolls_ = false;
};

}  // namespace mote::viewer
