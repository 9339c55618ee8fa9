// What the vertex shaders share. engine/src/render/programs.cpp puts the version, the variant's #defines and
// the attributes of kernels/streams.hpp in front of it.

uniform mat4 u_clip_from_world;
uniform vec4 u_eye;         // A position, or with w = 0 the direction to an orthographic camera.
uniform vec3 u_right;       // The axes of a picture that faces the camera, in the world.
uniform vec3 u_up;
uniform float u_handedness; // -1 where those are clockwise, seen from the eye.
uniform bool u_mirrors_pictures;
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

// -1 for a picture that a mirrored instance has reversed.
float picture_sign(float size) {
    return size < 0.0 && u_mirrors_pictures ? -1.0 : 1.0;
}

// From a particle's own axes to the world's. A negative size reverses its X.
vec3 orient(vec3 v, vec4 orientation, float size) {
    v.x = size < 0.0 ? -v.x : v.x;
    return v + 2.0 * cross(orientation.xyz, cross(orientation.xyz, v) + orientation.w * v);
}

vec3 towards_eye(vec3 position) {
    vec3 offset = u_eye.xyz - position * u_eye.w;
    return offset / max(length(offset), 1e-12);
}

float pixel_width(vec3 position) {
    return u_pixel * max((u_clip_from_world * vec4(position, 1.0)).w, 1e-12);
}

// Half floats overflow to infinity.
vec4 within_range(vec4 color) {
    return clamp(color, vec4(0.0), vec4(vec3(65504.0), 1.0));
}

void place(vec3 position, vec4 color) {
    v_clip = u_clip_from_world * vec4(position, 1.0);
    gl_Position = v_clip;
    v_color = within_range(color);
}

// Outside the view, so that the primitive is dropped.
void hide() {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
