// The built-in sprites. Each is a function of a point that runs from -1 to 1 over the quad, with y up; of
// the width of a pixel in those units; and of the particle's frame. On a strip, x runs along it.

// Tiles. Billows: their height in x and its slope in yz. In w, smooth noise. See engine/src/render/noise.cpp.
uniform sampler2D u_texture;

struct Sprite {
    float alpha;
    float saturation;  // Above 1 the colour deepens, as at the cool edge of a flame; below 1 it pales.
    vec3 normal;
    float openness;    // The share of the light that reaches the point.
};

// A sprite of one colour, which takes light like a ball.
Sprite ball(vec2 p, float alpha) {
    return Sprite(alpha, 1.0, vec3(p, sqrt(max(1.0 - dot(p, p), 0.0))), 1.0);
}

// A strip shows the cross-section of a round sprite.
vec2 round_point(vec2 p) {
#if defined(FORM_STRIP)
    return vec2(0.0, p.y);
#else
    return p;
#endif
}

float square_of(float x) {
    return x * x;
}

float fade_out(float from, float to, float x) {
    return 1.0 - smoothstep(from, to, x);
}

// A bell that is 1 at 0. It widens and dims, keeping its area, where it would slip between pixels.
float line(float offset, float width, float pixel) {
    float seen = sqrt(width * width + 0.4 * pixel * pixel);
    return width / seen * exp(-square_of(offset / seen));
}

// Falls smoothly to nothing at the rim.
float window(float radius_squared) {
    return square_of(max(1.0 - radius_squared, 0.0));
}

Sprite glow(vec2 point, float pixel, float frame) {
    vec2 p = round_point(point);
    float r2 = dot(p, p);
    return ball(p, window(r2) / (1.0 + 6.0 * r2));
}

// At rest a glint with four rays; in motion a streak with a white-hot head.
Sprite spark(vec2 point, float pixel, float frame) {
    vec2 p = round_point(point);
#if defined(FORM_STRETCHED)
    float head = smoothstep(-1.1, 0.6, p.y) * fade_out(0.6, 1.0, p.y);
    float core = line(p.x, 0.08 + 0.22 * head, pixel) * head;
    float halo = 0.12 * window(p.x * p.x) * head;
#elif defined(FORM_STRIP)
    float core = line(p.y, 0.25, pixel);
    float halo = 0.12 * window(p.y * p.y);
#else
    vec2 reach = max(1.0 - abs(p), 0.0);
    vec2 rays = vec2(line(p.y, 0.035, pixel), line(p.x, 0.035, pixel)) * reach * reach;
    float core = line(p.x, 0.16, pixel) * line(p.y, 0.16, pixel) + 0.7 * (rays.x + rays.y);
    float halo = 0.16 * window(dot(p, p)) / (1.0 + 14.0 * dot(p, p));
#endif
    Sprite sprite = ball(p, min(core + halo, 1.0));
    sprite.saturation = mix(1.25, 0.7, min(core, 1.0));
    return sprite;
}

// A dome with two layers of billows on it, which slide against each other as the frame advances.
Sprite smoke(vec2 point, float pixel, float frame) {
    vec2 p = round_point(point);
#if defined(FORM_STRIP)
    point.x *= 8.0;
#endif
    vec4 large = texture(u_texture, point * 0.165 + frame * vec2(0.0131, -0.0077));
    vec2 swirl = (large.w - 0.5) * vec2(0.16, -0.13);
    vec4 small = texture(u_texture, point * 0.3 + swirl + frame * vec2(-0.0113, -0.0171) + 0.37);

    float r2 = dot(p, p);
    float billows = 0.7 * large.x + 0.3 * small.x;
    float thickness = max(billows * 1.05 + 0.42 - 1.25 * r2, 0.0);
    float wisps = mix(max(3.0 * small.w - 0.6, 0.0), 1.0, min(thickness, 1.0));
    float alpha = (1.0 - exp(-2.8 * thickness * thickness * wisps)) * fade_out(0.7, 1.0, r2);

    vec2 slope = 0.62 * large.yz + 0.24 * small.yz;
    vec3 normal = normalize(vec3(p * 1.1 - slope, 0.75));
    return Sprite(alpha, mix(1.9, 0.45, billows), normal, 0.4 + 1.1 * billows);
}

// A teardrop that noise bends and tears into tongues, the more the higher, as it rises with the frame.
Sprite flame(vec2 point, float pixel, float frame) {
#if defined(FORM_STRIP)
    vec2 p = vec2(point.y, mix(-0.45, 0.7, point.x * 0.5 + 0.5));
    vec2 q = vec2(point.y, point.x * 6.0);
#else
    vec2 p = point, q = point;
#endif
    float height = p.y * 0.5 + 0.5;
    float sway = texture(u_texture, q * vec2(0.16, 0.17) + frame * vec2(0.0037, -0.021)).w - 0.5;
    q.x += sway * height * 1.3;
    float tongues = texture(u_texture, q * vec2(0.42, 0.15) + frame * vec2(-0.0029, -0.033) + 0.5).w - 0.5;

    float across = (p.x + sway * height * 1.3) / mix(0.72, 0.36, height);
    float up = p.y < -0.45 ? (p.y + 0.45) / 0.5 : (p.y + 0.45) / 1.3;
    float heat = 1.0 - length(vec2(across, up)) + tongues * (0.45 + 2.0 * height) - 0.08 * height;
    heat = max(heat, 0.0) * fade_out(0.8, 1.0, abs(point.x * p.x)) * fade_out(0.75, 1.0, abs(p.y));

    // A flame's skin is sharp at its tips and soft at its root.
    float skin = smoothstep(0.0, mix(0.7, 0.16, smoothstep(0.1, 0.6, height)) + pixel, heat);
    // Burning gas is a thin sheet, which is brightest where we look along it.
    float folds = exp(-9.0 * abs(tongues + 0.6 * sway)) * height + 0.5 * exp(-7.0 * heat) * height;
    float light = 0.07 + 0.75 * heat + (0.15 + 0.65 * folds) * folds;
    Sprite sprite = ball(round_point(point), skin * min(light, 1.0));
    sprite.saturation = mix(1.5, 0.7, min(heat + 0.5 * folds, 1.0));
    return sprite;
}

// A sharp front with a wake inside it.
Sprite ring(vec2 point, float pixel, float frame) {
    vec2 p = round_point(point);
    float r = length(p);
    float wake = 0.32 * exp(min(r - 0.9, 0.0) * 16.0) * fade_out(0.9 - pixel, 0.91 + pixel, r);
    return ball(p, min(0.85 * line(r - 0.9, 0.014, pixel) + wake, 1.0) * fade_out(0.96, 1.0 + pixel, r));
}

float distance_to_twig(vec2 p, vec2 root, vec2 direction, float reach) {
    return length(p - root - direction * clamp(dot(p - root, direction), 0.0, reach));
}

// A six-armed crystal. The whole part of the frame picks the lengths of its twigs.
Sprite flake(vec2 point, float pixel, float frame) {
    const vec2 twig = vec2(0.5, 0.8660254);
    const float sector = 1.0471976;
    vec2 p = round_point(point);
    float r = length(p);
    float angle = abs(mod(atan(p.x, p.y + 1e-9) + 0.5 * sector, sector) - 0.5 * sector);
    vec2 q = r * vec2(cos(angle), sin(angle));  // Half of one arm, along x.

    vec4 odds = fract(floor(frame) * vec4(0.618034, 0.754878, 0.569840, 0.414214) + 0.5);
    float nearest = distance_to_twig(q, vec2(0.0), vec2(1.0, 0.0), 0.9);
    nearest = min(nearest, distance_to_twig(q, vec2(0.26, 0.0), twig, 0.08 + 0.2 * odds.x));
    nearest = min(nearest, distance_to_twig(q, vec2(0.46, 0.0), twig, 0.12 + 0.2 * odds.y));
    nearest = min(nearest, distance_to_twig(q, vec2(0.67, 0.0), twig, 0.06 + 0.13 * odds.z));
    float plate = fade_out(-pixel, 0.02 + pixel, dot(q, twig.yx) - 0.1 - 0.2 * odds.w);
    float width = max(0.05 - 0.028 * r, 0.0);
    float ice = clamp((width - nearest) / pixel + 0.5, 0.0, min(2.0 * width / pixel, 1.0));
    float crystal = max(ice * (1.0 - 6.0 * min(nearest, width)), 0.35 * plate) + 0.1 * window(r * r);
    // From afar, the twigs merge into a soft dot.
    return ball(p, mix(min(crystal, 1.0), 0.8 * window(r * r), smoothstep(0.1, 0.3, pixel)));
}

Sprite disc(vec2 point, float pixel, float frame) {
    vec2 p = round_point(point);
    float edge = clamp((1.0 - length(p)) / pixel + 0.5, 0.0, 1.0);
    // At a pixel or two it is filtered as a square of the same area.
    return ball(p, mix(edge, 0.7853982, smoothstep(0.5, 1.0, pixel)));
}

Sprite square(vec2 point, float pixel, float frame) {
    return Sprite(1.0, 1.0, vec3(0.0, 0.0, 1.0), 1.0);
}
