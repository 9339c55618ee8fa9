// What the vertex shaders share. engine/src/render/programs.cpp puts the version, the variant's #defines and
// the attributes of kernels/streams.hpp in front of it.

uniform mat4 u_clip_from_world;
uniform vec4 u_eye;         // A position, or with w = 0 the direction to an orthographic camera.
uniform vec3 u_right;       // The screen's axes, in the world.
uniform vec3 u_up;
uniform float u_handedness; // -1 where the view mirrors the world.
uniform float u_pixel;      // The width of a pixel at w = 1.
uniform vec3 u_light;       // Towards the light.
uniform bool u_has_spin;

out vec4 v_color;
out float v_fade;      // Makes up for having drawn something larger than it is.
out vec3 v_point;      // xy / z runs from -1 to 1 over a sprite.
out vec4 v_clip;
out vec3 v_light;      // Towards the light, in the sprite's axes. A mesh has its normal here.
flat out float v_frame;

// A thing narrower than a few pixels would shimmer as it crossed them, so it is drawn this wide, and fainter.
// Sprites with a hard edge are filtered exactly by the fragment shader, in a margin round them.
#if defined(FORM_MESH)
const float least_pixels = 1.0;
#elif defined(HARD_EDGE)
const float least_pixels = 1.0, margin_pixels = 1.0;
#else
const float least_pixels = 4.0, margin_pixels = 0.0;
#endif

vec3 towards_eye(vec3 position) {
    vec3 offset = u_eye.xyz - position * u_eye.w;
    return offset / max(length(offset), 1e-12);
}

float pixel_width(vec3 position) {
    return u_pixel * max((u_clip_from_world * vec4(position, 1.0)).w, 1e-12);
}

void place(vec3 position, vec4 color) {
    v_clip = u_clip_from_world * vec4(position, 1.0);
    gl_Position = v_clip;
    v_color = clamp(color, 0.0, 65504.0);  // Half floats overflow to infinity.
    v_color.a = min(v_color.a, 1.0);
}

// Outside the view, so that the primitive is dropped.
void hide() {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
