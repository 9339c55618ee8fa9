// One instance of a mesh for each particle.

layout(location = MESH_VERTEX) in vec3 a_vertex;
layout(location = MESH_NORMAL) in vec3 a_normal;
layout(location = MESH_UV) in vec2 a_uv;

uniform float u_mesh_width;  // At size 1.

flat out int v_mirrored;

void make_vertex() {
    float size = abs(a_position.w);
    float drawn = max(size, least_pixels * pixel_width(a_position.xyz) / u_mesh_width);
    place(a_position.xyz + orient(a_vertex, a_orientation, a_position.w) * drawn, a_color);

    v_fade = (size / drawn) * (size / drawn);
    v_point = vec3(a_uv * 2.0 - 1.0, 1.0);
    v_light = orient(a_normal, a_orientation, a_position.w);
    v_frame = u_has_spin ? a_spin.y : 0.0;
    v_mirrored = a_position.w < 0.0 ? 1 : 0;
    if (!(size > 0.0)) hide();
}
