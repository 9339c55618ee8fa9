// The scenery's vertices, in world space, with the fog in front of each.

uniform mat4 u_clip_from_world;
uniform vec3 u_eye;
uniform float u_sway;         // The wind's phase, in radians.
uniform float u_grass_range;  // Metres at which blades have shrunk away.

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_material;  // Albedo and glow.
layout(location = 3) in float a_blade_height;

// With multisampling, a thin triangle's values would otherwise be taken far outside it.
centroid out vec3 v_normal;
centroid out vec4 v_material;
centroid out vec4 v_fog;  // Its colour and opacity.
out vec3 v_position;

void main() {
    vec3 offset = a_position - u_eye;
    float reach = max(length(offset), 1e-3);
    float shrunk = smoothstep(0.5 * u_grass_range, u_grass_range, reach);
    float sway = 0.12 * sin(u_sway + 0.7 * a_position.x + 0.4 * a_position.z);
    v_position = a_position + a_blade_height * vec3(sway, -shrunk, 0.0);
    v_normal = a_normal;
    v_material = a_material;

    // Haze everywhere, and mist that lies low. Near fog is in the shadow of the hills, and so lacks the afterglow.
    float density = 0.002 + 0.0045 * exp(-max(a_position.y + u_eye.y, 0.0) / 24.0);
    vec3 color = mix(vec3(0.017, 0.027, 0.062), 0.4 * air_color(offset / reach), smoothstep(0.0, 1100.0, reach));
    v_fog = vec4(color, 1.0 - exp(-density * reach));
    gl_Position = u_clip_from_world * vec4(v_position, 1.0);
}
