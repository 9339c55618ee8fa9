// Rough matt surfaces, under the moon and the lights that reach one tile.

uniform vec3 u_moonlight;
uniform vec3 u_skylight;
uniform int u_light_count;
uniform vec4 u_light_places[MOST_LIGHTS];  // Position, and 1 over the square of the range.
uniform vec4 u_light_colors[MOST_LIGHTS];
uniform int u_caster_count;
uniform vec4 u_casters[MOST_CASTERS];  // Upright cylinders in the first light: x, z, radius and top.

centroid in vec3 v_normal;
centroid in vec4 v_material;
centroid in vec4 v_fog;
in vec3 v_position;
out vec4 o_color;

// Noise that fades out before it gets finer than a pixel.
vec3 grain(vec2 p, float frequency, float pixel) {
    return value_noise(p * frequency) * (1.0 - smoothstep(0.25, 0.8, pixel * frequency));
}

// The share of the first light that gets past the casters.
float visibility() {
    vec3 light = u_light_places[0].xyz;
    vec3 ray = v_position - light;
    float reach = max(length(ray.xz), 1e-3);
    vec2 way = ray.xz / reach;
    float share = 1.0;
    for (int i = 0; i < u_caster_count; ++i) {
        vec4 caster = u_casters[i];
        vec2 offset = caster.xy - light.xz;
        float along = dot(offset, way);
        float aside = abs(offset.x * way.y - offset.y * way.x);
        float penumbra = 0.08 + 0.4 * max(1.0 - along / reach, 0.0);
        float beside = smoothstep(-penumbra, penumbra, aside - caster.z);
        float above = smoothstep(-0.3, 0.1, light.y + ray.y * along / reach - caster.w);
        float behind = step(0.0, along) * smoothstep(0.0, caster.z, reach - along);
        share *= 1.0 - behind * (1.0 - beside) * (1.0 - above);
    }
    return share;
}

vec3 point_light(int index, vec3 normal) {
    vec3 offset = u_light_places[index].xyz - v_position;
    float squared = dot(offset, offset) + 1e-4;
    float window = max(1.0 - squared * u_light_places[index].w, 0.0);
    // A flame is wide, so its light wraps a little round a surface and does not peak at its centre. It falls off
    // more slowly than the inverse square, for a pool that shows from afar.
    float facing = max(dot(normal, offset) * inversesqrt(squared) + 0.3, 0.0);
    return u_light_colors[index].rgb * (facing * window * window * 0.55 * pow(squared + 2.0, -0.8));
}

void main() {
    // Level surfaces take their grain from above, and steep ones from the side.
    vec3 normal = normalize(v_normal);
    bool steep = abs(normal.y) < 0.5;
    vec2 p = !steep ? v_position.xz : abs(normal.x) > abs(normal.z) ? v_position.zy : v_position.xy;
    float pixel = length(fwidth(v_position));
    const mat2 turn = mat2(0.8, 0.6, -0.6, 0.8);
    vec3 coarse = grain(turn * p, 0.9, pixel);
    vec3 fine = grain(p, 4.3, pixel) + 0.8 * grain(turn * p, 17.0, pixel);
    vec2 slope = 0.1 * coarse.yz + 0.13 * fine.yz;
    normal = normalize(normal - (steep ? vec3(slope, 0.7 * slope.x) : vec3(slope.x, 0.0, slope.y)));
    vec3 albedo = v_material.rgb * (1.0 + 0.5 * coarse.x + 0.35 * fine.x);

    vec3 light = u_skylight * (0.65 + 0.35 * normal.y) + u_moonlight * max(dot(normal, u_moon), 0.0);
    light += vec3(0.2, 0.08, 0.05) * max(dot(normal.xz, sunset), 0.0);
    if (u_light_count > 0) light += point_light(0, normal) * (0.08 + 0.92 * visibility());
    for (int i = 1; i < u_light_count; ++i) light += point_light(i, normal);
    o_color = vec4(mix(albedo * light + v_material.rgb * v_material.a, v_fog.rgb, v_fog.a), 1.0);
}
