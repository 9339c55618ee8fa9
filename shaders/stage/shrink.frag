#version 330 core
// Halves a picture with the five-tap filter of Bjørge, "Bandwidth-Efficient Rendering", 2015.

uniform sampler2D u_source;
uniform bool u_highlights;  // Keep only what is bright, with no threshold to pop across.

in vec2 v_uv;
out vec4 o_color;

vec4 tap(vec2 offset) {
    // Many bright layers can add up to infinity, which would spread over the whole picture.
    return min(textureLod(u_source, v_uv + offset / vec2(textureSize(u_source, 0)), 0.0), 1000.0);
}

void main() {
    o_color = 0.25 * tap(vec2(0.0)) + 0.1875 * (tap(vec2(-1.0, -1.0)) + tap(vec2(1.0, -1.0)) +
                                                tap(vec2(-1.0, 1.0)) + tap(vec2(1.0, 1.0)));
    float peak = max(o_color.r, max(o_color.g, o_color.b));
    if (u_highlights) o_color *= peak / (peak + 0.7);
}
