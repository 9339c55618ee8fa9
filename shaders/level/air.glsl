// What the sky and the solids share. It goes before each shader of this folder.

uniform vec3 u_moon;  // Towards it.

const vec2 sunset = vec2(-0.5, -0.866);  // Towards it, on the map.

// The light of the clear sky along a unit ray. Far things fade into it.
vec3 air_color(vec3 ray) {
    float height = max(ray.y, 0.0);
    float west = 0.5 + 0.5 * dot(ray.xz, sunset);
    west *= west;
    vec3 color = mix(vec3(0.003, 0.006, 0.022), vec3(0.02, 0.044, 0.1), exp(-4.0 * height));
    color += vec3(0.05, 0.02, 0.04) * west * exp(-5.5 * height);
    return color + vec3(0.95, 0.3, 0.04) * west * west * west * exp(-11.0 * height);
}

float hash(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    return float((bits ^ (bits >> 13)) & 0xFFFFu) / 65535.0;
}

// Value noise from -0.5 to 0.5, and its gradient.
vec3 value_noise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = fract(p);
    vec2 t = f * f * (3.0 - 2.0 * f);
    float corner = hash(cell);
    vec2 edges = vec2(hash(cell + ivec2(1, 0)), hash(cell + ivec2(0, 1))) - corner;
    float twist = hash(cell + 1) - corner - edges.x - edges.y;
    return vec3(corner + dot(edges, t) + twist * t.x * t.y - 0.5, 6.0 * f * (1.0 - f) * (edges + twist * t.yx));
}
