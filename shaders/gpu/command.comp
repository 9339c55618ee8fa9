// Writes a batch's indirect draw, and says how many particles to sort and write for it.

layout(std430, binding = 4) restrict writeonly buffer Command { uint vertices, instances, first, base_instance; };

#define stamp arguments[1]  // What cull.comp leaves when a particle is in view; 0 without culling.
#define vertices_each arguments[2]
#define per_particle arguments[3]
#define strip (arguments[4] != 0u)

void main() {
    if (gl_GlobalInvocationID.x != 0u) return;
    uint count = stamp == 0u || header(SEEN) == stamp ? header(COUNT) : 0u;
    header(SORTED) = count;
    vertices = vertices_each;
    instances = count * per_particle - (strip && count != 0u ? 1u : 0u);
    first = 0u;
    base_instance = 0u;
}
