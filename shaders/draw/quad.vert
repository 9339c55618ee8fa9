// One instance for each particle: a strip of four vertices.

void main() {
    vec3 centre = a_position.xyz;
    vec2 spin = u_has_spin ? a_spin : vec2(0.0);
    vec2 size = vec2(a_position.w);
    vec3 facing = towards_eye(centre);

#if defined(FORM_STRETCHED)
    // Only the part of the motion that lies across the line of sight shows.
    vec3 streak = a_axis.xyz - facing * dot(a_axis.xyz, facing);
    float reach = length(streak);
    vec3 up = reach > 1e-4 * size.y ? streak / reach : u_up;
    vec3 right = normalize(cross(up, facing)) * u_handedness;
    size.y += reach;
#else
#if defined(FORM_FLAT)
    // Upright on a wall; on a floor, its right is +X.
    vec3 normal = a_axis.xyz;
    vec3 level = vec3(normal.z, 0.0, -normal.x);
    vec3 x = dot(level, level) > 1e-8 ? normalize(level) : vec3(1.0, 0.0, 0.0);
    vec3 y = cross(normal, x);
    facing = dot(normal, facing) < 0.0 ? -normal : normal;
#else
    vec3 x = u_right, y = u_up;
#endif
    float c = cos(spin.x), s = sin(spin.x);
    vec3 right = c * x + s * y;
    vec3 up = c * y - s * x;
#endif

    float pixel = pixel_width(centre);
    vec2 drawn = max(size, least_pixels * pixel);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 offset = corner * (0.5 * drawn + margin_pixels * pixel);
    place(centre + right * offset.x + up * offset.y, a_color);

    v_fade = (size.x / drawn.x) * (size.y / drawn.y);
    v_point = vec3(2.0 * offset / drawn, 1.0);
    v_light = u_light * mat3(right, up, facing);
    v_frame = spin.y;
    if (!(size.x > 0.0)) hide();
}
