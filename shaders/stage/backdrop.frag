#version 330 core
// The sky, and an endless floor that mirrors the effect and catches its light.

uniform vec3 u_eye;
uniform mat4 u_ray_from_screen;  // From (x, y, 1, 0), with x and y from -1 to 1.
uniform mat4 u_clip_from_world;
uniform vec3 u_sky;
uniform vec3 u_horizon;

uniform bool u_ground;
uniform float u_floor;       // Its height.
uniform vec3 u_ground_color;
uniform float u_grain;       // The width of the floor's largest patches.
uniform float u_haze;        // The distance at which it has mostly faded into the horizon.
uniform float u_gloss;
uniform sampler2D u_mirror;  // Upside down.
uniform sampler2D u_mirror_blurred;
uniform float u_glow;
uniform sampler2D u_overhead;  // The effect from below, blurred.
uniform vec3 u_overhead_area;  // Its centre in x and z, and half its width.

in vec2 v_uv;
out vec4 o_color;

float hash(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    return float((bits ^ (bits >> 13)) & 0xFFFFu) / 65535.0 - 0.5;
}

// Value noise round 0, which fades out before it gets finer than a pixel.
float noise(vec2 p, float pixel) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    float value = mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x),
                      mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), t.x), t.y);
    return value * (1.0 - smoothstep(0.3, 1.0, pixel));
}

vec3 sky(float sine) {
    return mix(u_sky, u_horizon, exp(-6.0 * abs(sine)));
}

vec3 ground(vec3 point, vec3 ray, float pixel) {
    const mat2 turn = mat2(0.8, 0.6, -0.6, 0.8);
    vec2 p = point.xz / u_grain;
    pixel /= u_grain;
    float patches = noise(turn * p, pixel) + 0.6 * noise(p * 3.1, pixel * 3.1);
    float grit = noise(turn * p * 9.7, pixel * 9.7) + noise(p * 29.0, pixel * 29.0);
    float shade = 1.0 + 0.3 * patches + 0.25 * grit;

    vec2 place = (point.xz - u_overhead_area.xy) / u_overhead_area.z;
    vec4 overhead = u_glow > 0.0 ? textureLod(u_overhead, place * 0.5 + 0.5, 0.0) : vec4(0.0);
    overhead *= 1.0 - smoothstep(0.3, 1.0, length(place));
    vec3 color = (u_ground_color * (1.0 - 0.7 * overhead.a) + 0.2 * u_glow * overhead.rgb) * shade;
    if (u_gloss == 0.0) return color;

    // The duller the floor, the more blurred its reflection.
    vec2 uv = vec2(v_uv.x, 1.0 - v_uv.y) + vec2(0.001, 0.008) * grit;
    float sharpness = 0.7 * u_gloss * u_gloss;
    vec4 mirror = mix(textureLod(u_mirror_blurred, uv, 0.0), textureLod(u_mirror, uv, 0.0), sharpness);
    float fresnel = mix(0.2, 1.0, pow(1.0 - abs(ray.y), 4.0));
    vec3 reflection = sky(ray.y) * (1.0 - mirror.a) + mirror.rgb;
    return mix(color, reflection, min(u_gloss * fresnel * (1.0 - 0.25 * patches), 1.0));
}

void main() {
    vec2 screen = v_uv * 2.0 - 1.0;
    vec3 ray = normalize((u_ray_from_screen * vec4(screen, 1.0, 0.0)).xyz);
    vec3 color = sky(ray.y);
    gl_FragDepth = 1.0;

    float reach = (u_eye.y - u_floor) / max(-ray.y, 1e-5);
    vec3 point = u_eye + ray * reach;
    float pixel = length(fwidth(point.xz));
    if (u_ground && ray.y < 0.0 && reach > 0.0) {
        color = mix(u_horizon, ground(point, ray, pixel), 1.0 / (1.0 + reach * reach / (u_haze * u_haze)));
        // A hair lower than it looks, so that what lies exactly on it is drawn.
        vec4 clip = u_clip_from_world * vec4(u_eye + ray * reach * 1.001, 1.0);
        gl_FragDepth = clamp(clip.z / clip.w * 0.5 + 0.5, 0.0, 1.0);
    }
    o_color = vec4(color * (1.0 - 0.2 * dot(screen, screen)), 1.0);
}
