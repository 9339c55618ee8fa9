#include "stage/backdrop.hpp"

#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>

#include "embedded/stage_shaders.hpp"

namespace mote::program {
namespace {

/// From below the floor, with the near plane laid on it so that nothing buried shows (Lengyel, "Oblique View
/// Frustum Depth Projection and Clipping", 2005). The picture is upside down, as then its sprites stand on
/// their heads in the reflection.
Camera mirror_camera(const Shot& shot, float aspect) {
    const glm::mat4 flip = glm::scale(glm::mat4(1), {1, -1, 1});
    const glm::mat4 view = flip * glm::translate(shot.camera.view(), {0, 2 * shot.floor, 0}) * flip;
    const glm::mat4 projection = shot.camera.projection(aspect);
    const glm::vec4 floor = glm::vec4(0, 1, 0, -shot.floor) * glm::inverse(view);
    return {view, glm::row(projection, 2, 0.1f * floor - glm::row(projection, 3))};
}

/// Straight up from the floor, with +X to the right and +Z at the top.
Camera overhead_camera(const Scene& scene, const Shot& shot) {
    const float extent = shot.extent;
    const glm::vec3 centre(scene.target.x, shot.floor, scene.target.z);
    return {glm::lookAt(centre, centre + glm::vec3(0, extent, 0), {0, 0, 1}),
            glm::ortho(-extent, extent, -extent, extent, 0.0f, extent / 3)};
}

}  // namespace

Result<Backdrop> Backdrop::create(const gl::Context& gl) {
    auto filter = Filter::create(gl, embedded::stage_shaders::backdrop_frag);
    if (!filter) return filter.error();
    return Backdrop(gl, *std::move(filter));
}

Result<> Backdrop::prepare(const Scene& scene, const Shot& shot, glm::ivec2 size, Blur& blur,
                           const DrawParticles& draw_particles) {
    const auto take = [&](BlurredView& blurred_view, const Camera& camera, glm::ivec2 pixels,
                          float spread) -> Result<> {
        if (auto bound = blurred_view.sharp.bind({pixels}); !bound) return bound;
        blurred_view.sharp.clear();
        if (auto drawn = draw_particles(camera.view, camera.projection); !drawn) return drawn;
        const auto blurred = blur.apply(blurred_view.sharp, blurred_view.pyramid, {.spread = spread});
        if (!blurred) return blurred.error();
        blurred_view.blurred = *blurred;
        return {};
    };
    // From below, the floor is not drawn.
    if (!scene.ground || shot.camera.eye().y <= shot.floor + 1e-4f * shot.camera.distance) return {};
    if (scene.ground_gloss > 0) {
        const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
        if (auto taken = take(mirror_, mirror_camera(shot, aspect), (size + 1) / 2, 0.45f); !taken)
            return taken;
    }
    return scene.ground_glow > 0 ? take(overhead_, overhead_camera(scene, shot), {128, 128}, 0.8f)
                                 : Result<>();
}

void Backdrop::draw(const Scene& scene, const Shot& shot, float aspect) {
    const OrbitCamera& camera = shot.camera;
    const float slope = std::tan(glm::radians(camera.field_of_view) / 2);
    const float extent = shot.extent;
    filter_.use();
    filter_.set("u_eye", camera.eye());
    filter_.set("u_ray_from_screen", glm::scale(glm::inverse(camera.view()), {slope * aspect, slope, -1}));
    filter_.set("u_clip_from_world", camera.projection(aspect) * camera.view());
    filter_.set("u_sky", glm::vec3(scene.sky));
    filter_.set("u_horizon", glm::vec3(scene.horizon));
    filter_.set("u_ground", scene.ground);
    filter_.set("u_floor", shot.floor);
    filter_.set("u_ground_color", glm::vec3(scene.ground_color));
    filter_.set("u_grain", extent / 8);
    filter_.set("u_haze", 4 * camera.distance);
    filter_.set("u_gloss", scene.ground_gloss);
    filter_.set_texture("u_mirror", 0, mirror_.sharp.color());
    filter_.set_texture("u_mirror_blurred", 1, mirror_.blurred);
    filter_.set("u_glow", scene.ground_glow);
    filter_.set_texture("u_overhead", 2, overhead_.blurred);
    filter_.set("u_overhead_area", glm::vec3(scene.target.x, scene.target.z, extent));

    gl_.Enable(GL_DEPTH_TEST);
    gl_.DepthFunc(GL_ALWAYS);
    filter_.run();
    gl_.Disable(GL_DEPTH_TEST);
}

}  // namespace mote::program
