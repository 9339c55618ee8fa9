#version 330 core
// From linear light to 8-bit sRGB: bloom, exposure, tone mapping and dither.

uniform sampler2D u_source;
uniform sampler2D u_halo;
uniform float u_bloom;
uniform float u_exposure;
uniform bool u_transparent;
uniform bool u_clear_borders;

in vec2 v_uv;
out vec4 o_color;

float peak(vec3 c) {
    return max(c.r, max(c.g, c.b));
}

// Leaves colours up to 0.55 as they are, and brings the rest in on a long shoulder. What is far too bright
// spills into the other channels, as on film, so that a hot core turns white.
vec3 tone_map(vec3 c) {
    c += 0.055 * max(peak(c) - 1.0, 0.0);
    vec3 over = max(c - 0.55, 0.0) / 0.47;
    return min(min(c, 0.55) + 0.47 * over * pow(1.0 + over * sqrt(over), vec3(-2.0 / 3.0)), 1.0);
}

vec3 encode(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// From 0 in the outermost pixels to 1 at this share of the picture further in.
float fade_in(float share) {
    vec2 pixel = 1.0 / vec2(textureSize(u_source, 0));
    vec2 inside = smoothstep(pixel, pixel + share, min(v_uv, 1.0 - v_uv));
    return inside.x * inside.y;
}

void main() {
    vec4 scene = clamp(textureLod(u_source, v_uv, 0.0), 0.0, 1000.0);
    vec3 light = (scene.rgb + u_bloom * textureLod(u_halo, v_uv, 0.0).rgb) * u_exposure;

    float alpha = 1.0;
    if (u_transparent) {
        // Straight alpha cannot add light, so a glow gets just the opacity that carries it.
        float cover = min(scene.a, 1.0);
        float glow = clamp(peak(light) - cover, 0.0, 1.0);
        light /= max(mix(glow, 1.0, cover), 1e-6);
        alpha = mix(encode(vec3(glow)).r, 1.0, cover);
        if (u_clear_borders) {
            // A glow has no end, so it fades out early. Particles do so only near the edge.
            float own = mix(encode(vec3(clamp(peak(scene.rgb) * u_exposure - cover, 0.0, 1.0))).r, 1.0, cover);
            alpha = mix(own, alpha, fade_in(0.25)) * fade_in(0.09);
        }
    }

    // Interleaved gradient noise (Jimenez, 2014) hides the steps of 8 bits in a dark sky.
    float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    o_color = alpha < 0.5 / 255.0 ? vec4(0.0) : vec4(encode(tone_map(light)) + dither / 255.0, alpha);
}
