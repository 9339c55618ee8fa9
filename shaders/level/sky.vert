// One triangle that covers the viewport, at the far plane.

uniform mat4 u_ray_from_clip;

out vec3 v_ray;

void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 1.0, 1.0);
    v_ray = (u_ray_from_clip * gl_Position).xyz;
}
