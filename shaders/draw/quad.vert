// One instance for each particle: a strip of four vertices.

uniform vec2 u_proportions;  // Of the picture. The longer side is 1.

void make_vertex() {
    vec3 centre = a_position.xyz;
    vec2 spin = u_has_spin ? a_spin : vec2(0.0);
    vec2 size = abs(a_position.w) * u_proportions;
    vec3 facing = towards_eye(centre);
    mat2 turn = mat2(cos(spin.x), sin(spin.x), -sin(spin.x), cos(spin.x));

    // The picture is turned by `within` inside a quad with the axes `right` and `up`.
    mat2 within = mat2(1.0);
#if defined(FORM_STRETCHED)
    // Only the part of the motion that lies across the line of sight shows.
    vec3 streak = a_axis.xyz - facing * dot(a_axis.xyz, facing);
    float reach = length(streak);
    vec3 up = reach > 1e-4 * size.y ? streak / reach : u_up;
    vec3 right = normalize(cross(up, facing)) * (u_handedness * picture_sign(a_position.w));
    size.y += reach;
    within = turn;
#elif defined(FORM_FLAT)
    vec3 right = orient(vec3(1.0, 0.0, 0.0), a_orientation, a_position.w);
    vec3 up = orient(vec3(0.0, 1.0, 0.0), a_orientation, a_position.w);
    facing = dot(a_axis.xyz, facing) < 0.0 ? -a_axis.xyz : a_axis.xyz;
#else
    mat2x3 axes = mat2x3(u_right * picture_sign(a_position.w), u_up) * turn;
    vec3 right = axes[0], up = axes[1];
#endif

    float pixel = pixel_width(centre);
    vec2 drawn = max(size, least_pixels * pixel);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 margin = 2.0 * margin_pixels * pixel / drawn;
    vec2 point = corner * (1.0 + vec2(dot(abs(within[0]), margin), dot(abs(within[1]), margin)));
    vec2 offset = within * point * (0.5 * drawn);
    place(centre + right * offset.x + up * offset.y, a_color);

    v_fade = (size.x / drawn.x) * (size.y / drawn.y);
    v_point = vec3(point, 1.0);
    v_light = u_light * mat3(right, up, facing);
    v_light.xy = v_light.xy * within;
    v_frame = spin.y;
    if (!(size.x > 0.0)) hide();
}
