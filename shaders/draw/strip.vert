// One instance for each segment of a trail or ribbon. It sees its own two points (1 and 2) and their
// neighbours (0 and 3), which hold garbage when they belong to no strand. A point's a_spin is the way along,
// and the strand's number.
//
// A segment is a rectangle of the strip's full width that reaches past its joints. The fragment shader rounds it off
// there, and leaves to the neighbour what lies beyond their seam, the line that halves the joint. So the strip keeps
// its width through any bend, and each pixel of a bend is drawn once.

struct Joint {
    bool joined;
    vec3 ahead, next;  // Unit vectors across the line of sight: along this segment, and on along the neighbour.
    float reach;       // Of the rectangle past the joint.
    float covered;     // How far along the neighbour the seam holds.
    vec3 fan;          // The normal of the line on which the way along is that of the joint.
    vec3 seam;
};

vec3 across_sight(vec3 v, vec3 facing) {
    return v - facing * dot(v, facing);
}

// Anything shorter has no direction to go by.
float negligible_at(vec3 position) {
    return max(0.001 * pixel_width(position), 5e-7 * length(position));
}

// The seam where a strip runs along `arriving` and goes on along `leaving`, with the former on its positive side. Both
// segments work it out from the same values, so they agree on every pixel.
vec3 seam_at(vec3 position, vec3 arriving, vec3 leaving, vec3 facing) {
    vec3 through = arriving + leaving;
    through = dot(through, through) > 1e-8 ? normalize(through) : cross(arriving, facing);
    vec3 point = (u_clip_from_world * vec4(position, 1.0)).xyw;
    vec3 line = cross(point, (u_clip_from_world * vec4(cross(through, facing), 0.0)).xyw);
    line /= max(length(line.xy), 1e-30);
    return dot(line, (u_clip_from_world * vec4(through, 0.0)).xyw) > 0.0 ? -line : line;
}

// The end of this segment at `position`. `forwards` is false for its start.
Joint joint_at(vec3 from, vec3 position, vec3 to, bool forwards, float half_width) {
    vec3 facing = towards_eye(position);
    vec3 own = across_sight(position - from, facing), other = across_sight(to - position, facing);
    float other_length = length(other);
    Joint joint;
    joint.joined = other_length > negligible_at(position);
    joint.ahead = own / max(length(own), 1e-30);
    joint.next = joint.joined ? other / other_length : joint.ahead;

    float straightness = dot(joint.ahead, joint.next);
    float margin = 1.5 * pixel_width(position);
    joint.reach = joint.joined ? half_width * sqrt(max(0.5 - 0.5 * straightness, 0.0)) + margin : 0.0;
    // Where the strip folds back it lies on itself, and a seam would leave a hole beside a short neighbour.
    joint.covered = min(other_length + 2.0 * half_width * max(straightness, 0.0) + margin,
                        (2.5 * half_width + margin) * smoothstep(-0.8, -0.3, straightness));
    joint.fan = joint.ahead + joint.next * smoothstep(-0.5, 0.5, straightness);
    joint.seam = forwards ? seam_at(position, joint.ahead, joint.next, facing)
                          : -seam_at(position, -joint.next, -joint.ahead, facing);
    if (!joint.joined) joint.seam = vec3(0.0, 0.0, 1.0);
    return joint;
}

void make_vertex() {
    float strand = a_spin1.y;
    vec3 first = a_position1.xyz, last = a_position2.xyz;
    vec2 widths = abs(vec2(a_position1.w, a_position2.w));
    vec2 pixels = vec2(pixel_width(first), pixel_width(last));
    vec2 drawn = max(widths, least_pixels * pixels);
    vec2 half_widths = 0.5 * drawn + margin_pixels * pixels;
    Joint start = joint_at(last, first, a_spin0.y == strand ? a_position0.xyz : first, false, half_widths.x);
    Joint end = joint_at(first, last, a_spin3.y == strand ? a_position3.xyz : last, true, half_widths.y);

    bool at_start = gl_VertexID < 2;
    vec3 facing = towards_eye(at_start ? first : last);
    vec3 ahead = at_start ? -start.ahead : end.ahead;
    vec3 up = cross(facing, ahead) * (u_handedness * picture_sign(min(a_position1.w, a_position2.w)));
    float offset = (float(gl_VertexID & 1) * 2.0 - 1.0) * max(half_widths.x, half_widths.y);
    vec3 beside = up * offset + ahead * (at_start ? -start.reach : end.reach);
    place((at_start ? first : last) + beside, vec4(0.0));

    vec3 segment = last - first;
    vec3 from_first = at_start ? beside : beside + segment, from_last = at_start ? beside - segment : beside;
    v_inside = -vec2(dot(from_first, start.ahead), dot(from_last, end.ahead));
    v_way = vec2(dot(from_first, start.fan) / dot(segment, start.fan), -dot(from_last, end.fan) / dot(segment, end.fan));
    v_unshared = vec2(dot(from_first, start.next) - start.covered, dot(from_last, end.next) - end.covered);
    v_seams[0] = start.seam;
    v_seams[1] = end.seam;
    v_widths = vec4(drawn, widths);
    v_colors[0] = within_range(a_color1);
    v_colors[1] = within_range(a_color2);
    v_along = vec2(a_spin1.x, a_spin2.x);
    v_point = vec3(0.0, offset, 0.0);
    v_fade = 1.0;
    v_light = u_light * mat3(ahead, up, facing);
    v_frame = 0.0;

    bool has_length = dot(segment, end.ahead) > negligible_at(last) && -dot(segment, start.ahead) > negligible_at(first);
    if (!has_length || strand != a_spin2.y || strand < 0.0) hide();
}
