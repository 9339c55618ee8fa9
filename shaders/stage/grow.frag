#version 330 core
// Doubles a picture through a tent filter. It is blended over the level above.

uniform sampler2D u_source;

in vec2 v_uv;
out vec4 o_color;

vec4 tap(vec2 offset) {
    return textureLod(u_source, v_uv + 0.75 * offset / vec2(textureSize(u_source, 0)), 0.0);
}

void main() {
    o_color = 0.25 * (tap(vec2(-1.0, -1.0)) + tap(vec2(1.0, -1.0)) + tap(vec2(-1.0, 1.0)) + tap(vec2(1.0, 1.0)));
}
