// Dusk: the afterglow, stars, the moon and thin clouds.

in vec3 v_ray;
out vec4 o_color;

// At most one star in each cell of the sky's stereographic projection. None is narrower than a pixel.
float stars(vec3 ray, float pixel) {
    const float cells = 60.0;
    float stretch = cells / (1.0 + abs(ray.y));
    vec2 p = ray.xz * stretch;
    ivec2 cell = ivec2(floor(p));
    vec2 offset = fract(p) - 0.25 - 0.5 * vec2(hash(cell + 300), hash(cell - 300));
    float width = clamp(0.7 * pixel * stretch, 0.03, 0.12);
    float magnitude = pow(hash(cell), 14.0);
    return magnitude * exp(-dot(offset, offset) / (width * width)) * 0.0016 / (width * width);
}

vec3 moon(vec3 ray, float pixel) {
    const float radius = 0.02;
    float angle = distance(ray, u_moon);
    float disc = 1.0 - smoothstep(radius - pixel, radius + pixel, angle);
    float seas = 1.0 + 0.9 * value_noise(vec2(ray.x + ray.z, ray.y) * 110.0).x;
    return vec3(0.8, 0.88, 1.0) * (1.3 * disc * seas) +
           vec3(0.4, 0.55, 1.0) * (0.09 * exp(-22.0 * angle) + 0.02 * exp(-4.0 * angle));
}

void main() {
    vec3 ray = normalize(v_ray);
    float pixel = max(length(dFdy(ray)), 1e-5);
    vec3 air = air_color(ray);
    vec3 color = air + moon(ray, pixel) + vec3(0.8, 0.87, 1.0) * stars(ray, pixel) * smoothstep(0.08, 0.4, ray.y);

    // The clouds are a flat layer, lit from below by the afterglow.
    vec2 p = mat2(0.9, 0.9, -0.5, 1.6) * ray.xz / (max(ray.y, 0.0) + 0.1);
    float density = value_noise(0.6 * p).x + 0.5 * value_noise(1.7 * p).x + 0.22 * value_noise(4.3 * p).x;
    float cover = smoothstep(0.05, 0.55, density) * smoothstep(0.0, 0.12, ray.y);
    vec3 cloud = 0.5 * air + 0.4 * air_color(normalize(vec3(ray.x, 0.25 * ray.y + 0.01, ray.z)));
    o_color = vec4(mix(color, cloud, 0.8 * cover), 1.0);
}
