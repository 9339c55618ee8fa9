// One instance for each segment of a trail or ribbon. It sees its own two points (1 and 2) and their
// neighbours (0 and 3), which hold garbage when they belong to no strand. A point's a_spin is the way along,
// and the strand's number.

const float negligible = 0.01;  // As a share of the next segment's length.

// Points sideways from a joint, so far that both its segments keep a width of 1. It is at most 2 long.
// Both segments compute it from the same three points, so they meet without a gap.
vec3 mitre(vec3 before, vec3 joint, vec3 after, vec3 facing) {
    vec3 first = cross(joint - before, facing);
    vec3 second = cross(after - joint, facing);
    float first_length = length(first), second_length = length(second);
    // A segment that is missing, or next to nothing on the screen, has no direction to go by.
    if (first_length <= negligible * second_length) return second / max(second_length, 1e-30);
    if (second_length <= negligible * first_length) return first / first_length;
    first /= first_length;
    second /= second_length;
    return (first + second) / max(1.0 + dot(first, second), 0.5);
}

void main() {
    float strand = a_spin1.y;
    vec3 first = a_spin0.y == strand ? a_position0.xyz : a_position1.xyz;
    vec3 last = a_spin3.y == strand ? a_position3.xyz : a_position2.xyz;
    bool start = gl_VertexID < 2;
    vec4 joint = start ? a_position1 : a_position2;
    vec3 before = start ? first : a_position1.xyz;
    vec3 after = start ? a_position2.xyz : last;

    vec3 facing = towards_eye(joint.xyz);
    vec3 up = -mitre(before, joint.xyz, after, facing) * u_handedness;
    float pixel = pixel_width(joint.xyz);
    float drawn = max(joint.w, least_pixels * pixel);
    float offset = (float(gl_VertexID & 1) * 2.0 - 1.0) * (0.5 * drawn + margin_pixels * pixel);
    place(joint.xyz + up * offset, start ? a_color1 : a_color2);

    // Dividing by the width in the fragment shader keeps the middle of a tapering strip straight.
    float along = start ? a_spin1.x : a_spin2.x;
    v_point = vec3(along * 2.0 - 1.0, 2.0 * offset, drawn);
    v_fade = max(joint.w, 0.0) / drawn;
    v_light = u_light * mat3(cross(up, facing) * u_handedness, up, facing);
    v_frame = 0.0;

    // A stub at the end of a strip points wherever rounding takes it, and would fold over its neighbour.
    vec2 beside = vec2(distance(first, a_position1.xyz), distance(a_position2.xyz, last));
    bool stub = min(beside.x, beside.y) == 0.0 &&
                distance(a_position1.xyz, a_position2.xyz) <= negligible * (beside.x + beside.y);
    if (stub || strand != a_spin2.y || strand < 0.0) hide();
}
