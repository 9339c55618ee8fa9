// One instance of a mesh for each particle.

layout(location = MESH_VERTEX) in vec3 a_vertex;
layout(location = MESH_NORMAL) in vec3 a_normal;
layout(location = MESH_UV) in vec2 a_uv;

uniform float u_mesh_width;  // At size 1.

// Rodrigues' formula.
vec3 turn(vec3 v, vec3 axis, float angle) {
    float c = cos(angle);
    return v * c + cross(axis, v) * sin(angle) + axis * dot(axis, v) * (1.0 - c);
}

void main() {
    vec2 spin = u_has_spin ? a_spin : vec2(0.0);
    float size = a_position.w;
    float drawn = max(size, least_pixels * pixel_width(a_position.xyz) / u_mesh_width);
    place(a_position.xyz + turn(a_vertex, a_axis.xyz, spin.x) * drawn, a_color);

    v_fade = (size / drawn) * (size / drawn);
    v_point = vec3(a_uv * 2.0 - 1.0, 1.0);
    v_light = turn(a_normal, a_axis.xyz, spin.x);
    v_frame = spin.y;
    if (!(size > 0.0)) hide();
}
