// Shades every kind of particle, after sprites.glsl. The colour that it writes is premultiplied.

in vec4 v_color;
in float v_fade;
in vec3 v_point;
in vec4 v_clip;
in vec3 v_light;
flat in float v_frame;

layout(location = 0) out vec4 o_color;

uniform bool u_encode;         // The target holds sRGB values and OpenGL does not know.
uniform bool u_premultiplied;  // Alpha hides what lies behind, and does not dim the particle.
uniform float u_opacity;       // 0 for additive blending.

vec3 encode_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

#if defined(TEXTURED)
uniform vec2 u_cells;  // Columns and rows of the flipbook.
uniform vec2 u_cell_use;  // The share of a cell that its picture takes up. The rest repeats the picture's edge.
uniform float u_last_level;  // Beyond it, a texel of the mipmaps holds several cells.
uniform vec2 u_tiles;  // 1 along an axis on which a mesh's coordinates go beyond the picture.
uniform bool u_cross_fade;
uniform bool u_texture_straight;  // Its colours are yet to be multiplied by alpha.
uniform bool u_texture_encoded;
uniform bool u_texture_bottom_up;
// Below this level, the texture's own filter would mix in the colour of transparent texels.
uniform float u_straight_levels;

vec4 read_texel(vec2 uv, float level) {
    vec4 texel = textureLod(u_texture, uv, level);
    if (u_texture_encoded) texel.rgb = decode_srgb(texel.rgb);
    if (u_texture_straight) texel.rgb *= texel.a;
    return texel;
}

// Filters the four nearest texels after they have been multiplied by alpha.
vec4 read_between_texels(vec2 uv) {
    vec2 size = vec2(textureSize(u_texture, 0));
    vec2 place = uv * size - 0.5, way = fract(place);
    vec4 centres = (floor(place).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy;
    return mix(mix(read_texel(centres.xy, 0.0), read_texel(centres.zy, 0.0), way.x),
               mix(read_texel(centres.xw, 0.0), read_texel(centres.zw, 0.0), way.x), way.y);
}

vec4 read_frame(vec2 uv, float frame, float level) {
    float count = u_cells.x * u_cells.y;
    float index = floor(mod(frame + 0.5, count));
    float row = floor((index + 0.5) / u_cells.x);
    uv = (uv + vec2(index - row * u_cells.x, row)) / u_cells;
    if (u_texture_bottom_up) uv.y = 1.0 - uv.y;
    return level < u_straight_levels ? read_between_texels(uv) : read_texel(uv, level);
}

vec4 read_texture(vec2 point) {
    vec2 texels = vec2(textureSize(u_texture, 0)) / u_cells;
    vec2 uv = vec2(0.5, -0.5) * point + 0.5;
    float footprint = max(length(dFdx(uv) * texels * u_cell_use), length(dFdy(uv) * texels * u_cell_use));
    float level = clamp(log2(max(footprint, 1.0)), 0.0, u_last_level);

    // The filter must reach neither into the next cell nor round to the picture's other side.
    bool one_cell = u_cells == vec2(1.0);
    bvec2 tiles = greaterThan(u_tiles, vec2(0.0));
    vec2 inset = min(0.5 * exp2(ceil(level)) / texels, 0.5);
    vec2 inside = clamp(clamp(mix(uv, fract(uv), tiles), 0.0, 1.0) * u_cell_use, inset, 1.0 - inset);
    uv = one_cell ? mix(inside, uv, tiles) : inside;
    float frame = floor(v_frame);
    vec4 texel = read_frame(uv, frame, level);
    return u_cross_fade ? mix(texel, read_frame(uv, frame + 1.0, level), v_frame - frame) : texel;
}
#endif

#if defined(FORM_MESH)
flat in int v_mirrored;
uniform bool u_hides_backs;  // In place of OpenGL's culling, which would take a mirrored mesh's fronts.
uniform vec2 u_alphas;       // This pass draws from the first up to the second.

bool is_front() {
    return gl_FrontFacing == (v_mirrored == 0);
}
#endif

#if defined(LIT)
uniform float u_lighting;
uniform vec3 u_light;
uniform vec3 u_light_color;
uniform vec3 u_ambient;

vec3 light_on(Sprite sprite) {
#if defined(FORM_MESH)
    float facing = dot(v_light, u_light) / max(length(v_light), 1e-12);
    float direct = max(is_front() ? facing : -facing, 0.0);
#elif defined(FORM_FLAT)
    float direct = max(v_light.z, 0.0);
#else
    // Light wraps round a cloud, and from behind it shines through the thin parts.
    float wrapped = clamp(dot(sprite.normal, v_light) * 0.6 + 0.4, 0.0, 1.0);
    float direct = wrapped * wrapped + square_of(max(-v_light.z, 0.0) * (1.0 - sprite.alpha));
#endif
    return mix(vec3(1.0), (u_ambient + u_light_color * direct) * sprite.openness, u_lighting);
}
#endif

#if defined(SOFT)
uniform float u_softness;  // 0 without a depth texture.
uniform sampler2D u_depth;
uniform sampler2DMS u_depth_samples;
uniform bool u_depth_multisampled;
uniform bool u_zero_to_one;
// For a point in clip space, the ratio of its products with these is its distance along the view.
uniform vec4 u_distance_above;
uniform vec4 u_distance_below;

float clearance() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = u_depth_multisampled ? texelFetch(u_depth_samples, pixel, 0).r : texelFetch(u_depth, pixel, 0).r;
    depth = (depth - gl_DepthRange.near) / gl_DepthRange.diff;
    vec4 scene = vec4(v_clip.xy / v_clip.w, u_zero_to_one ? depth : depth * 2.0 - 1.0, 1.0);
    // The divisor reaches 0 at an infinite far plane.
    float behind = dot(u_distance_above, scene) / max(dot(u_distance_below, scene), 1e-20);
    return smoothstep(0.0, u_softness, behind - dot(u_distance_above, v_clip));
}
#endif

// The share of a pixel that lies within [-1, 1], along each axis.
vec2 coverage(vec2 point, vec2 pixel) {
    return clamp((min(point + 0.5 * pixel, 1.0) - max(point - 0.5 * pixel, -1.0)) / pixel, 0.0, 1.0);
}

#if defined(FORM_STRIP)
uniform vec2 u_viewport;

// Whether a neighbouring segment draws this pixel. Snapped to its middle, it is the very same point for both.
bool is_beyond_a_seam() {
    vec2 pixel = floor((v_clip.xy / v_clip.w * 0.5 + 0.5) * u_viewport) + vec2(0.5071, 0.4957);
    vec3 point = vec3(pixel / u_viewport * 2.0 - 1.0, 1.0);
    vec2 sides = vec2(dot(v_seams[0], point), dot(v_seams[1], point));
    vec2 shared_part = min(v_inside, v_unshared);
    return (sides.x < 0.0 && shared_part.x < 0.0) || (sides.y <= 0.0 && shared_part.y < 0.0);
}
#endif

void main() {
#if defined(FORM_STRIP)
    float way = clamp(max(v_way.x, 0.0) / max(max(v_way.x, 0.0) + max(v_way.y, 0.0), 1e-12), 0.0, 1.0);
    vec2 widths = mix(v_widths.xz, v_widths.yw, way);
    float aside = length(vec2(v_point.y, min(min(v_inside.x, v_inside.y), 0.0)));
    vec2 point = vec2(mix(v_along.x, v_along.y, way) * 2.0 - 1.0, (v_point.y < 0.0 ? -2.0 : 2.0) * aside / widths.x);
    vec4 color = mix(v_colors[0], v_colors[1], way);
    float mask = min(widths.y / widths.x, 1.0);
#else
    vec2 point = v_point.xy;
    // Multisampling may shade a point just outside the triangle, where these overshoot.
    vec4 color = max(v_color, 0.0);
    float mask = clamp(v_fade, 0.0, 1.0);  // Dims the particle under every blend.
#endif
    vec2 dx = dFdx(point), dy = dFdy(point);
    vec2 pixel = max(sqrt(dx * dx + dy * dy), 1e-4);
#if defined(FORM_STRIP)
    // The sign of y can jump round a sharp joint.
    pixel.y = max(2.0 * length(vec2(dFdx(v_point.y), dFdy(v_point.y))) / widths.x, 1e-4);
#endif

#if defined(TEXTURED)
    vec4 texel = read_texture(point);
    Sprite sprite = ball(round_point(point) * 0.7, texel.a);
    color.rgb *= u_premultiplied ? texel.rgb : texel.rgb / max(texel.a, 1e-6);
    color.a *= texel.a;
#else
#if defined(FORM_STRIP)
    Sprite sprite = SPRITE(point, pixel.y, v_frame);
#else
    Sprite sprite = SPRITE(point, max(pixel.x, pixel.y), v_frame);
#endif
    mask *= sprite.alpha;
#endif

#if defined(SATURATED)
    float peak = max(max(color.r, color.g), max(color.b, 1e-6));
#if defined(LIT)
    sprite.saturation = mix(sprite.saturation, 1.0, u_lighting);
#endif
    color.rgb = peak * pow(color.rgb / peak, vec3(sprite.saturation));
#endif

#if defined(HARD_EDGE) && defined(FORM_STRIP)
    mask *= coverage(point, pixel).y;
#elif defined(FORM_STRIP)
    mask *= step(abs(point.y), 1.0);
#elif defined(HARD_EDGE)
    vec2 inside = coverage(point, pixel);
    mask *= inside.x * inside.y;
#endif
#if defined(LIT)
    color.rgb *= light_on(sprite);
#endif
#if defined(SOFT)
    if (u_softness > 0.0) mask *= clearance();
#endif

    if (u_encode) color.rgb = encode_srgb(color.rgb);
    float alpha = min(color.a, 1.0) * mask;
    o_color = vec4(color.rgb * (u_premultiplied ? mask : alpha), alpha * u_opacity);
#if defined(FORM_MESH)
    bool in_pass = alpha >= u_alphas.x && alpha < u_alphas.y;
    if (o_color == vec4(0.0) || !in_pass || (u_hides_backs && !is_front())) discard;
#elif defined(FORM_STRIP)
    if (is_beyond_a_seam()) discard;
#endif
}
