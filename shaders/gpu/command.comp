// Writes a source's indirect draws, and says how many particles to sort and write for them. After route.comp, it
// also turns each particle's place in its draw into its place in the source's streams.

layout(std430, binding = 4) restrict readonly buffer Targets { uint targets[]; };
layout(std430, binding = 5) restrict buffer Places { uint places[]; };
layout(std430, binding = 6) restrict writeonly buffer Order { uint order[]; };
// Vertices, instances, the first vertex and the base instance.
layout(std430, binding = 7) restrict writeonly buffer Commands { uvec4 commands[]; };

#define view(field) arguments[1u + field]
#define vertices_each arguments[9]
#define per_particle arguments[10]
#define strip (arguments[11] != 0u)
#define routed (arguments[12] != 0u)
#define to_be_sorted (arguments[13] != 0u)

shared uint starts[MOST_DRAWS];

uint particles_in(uint draw) {
    if (draw >= view(VIEW_DRAWS)) return 0u;
    if (routed) return plan[view(VIEW_COUNTS) + draw];
    // cull.comp leaves the stamp when a particle is in view. It is 0 without culling.
    return view(VIEW_STAMP) == 0u || header(SEEN) == view(VIEW_STAMP) ? header(COUNT) : 0u;
}

void main() {
    uint so_far = 0u;
    for (uint tile = 0u; tile < view(VIEW_DRAWS); tile += GROUP) {
        uint draw = tile + gl_LocalInvocationID.x;
        uint count = particles_in(draw);
        uint in_tile;
        uint start = so_far + sum_before(count, none, in_tile);
        so_far += in_tile;
        if (draw < view(VIEW_DRAWS)) {
            starts[draw] = start;
            uint instances = count * per_particle - (strip && count != 0u ? 1u : 0u);
            // A strip of one point has no instances either, so only the vertices tell that a draw is empty.
            uint vertices = count == 0u ? 0u : vertices_each;
            if (gl_WorkGroupID.x == 0u) commands[draw] = uvec4(vertices, instances, 0u, start * per_particle);
        }
    }
    if (gl_GlobalInvocationID.x == 0u) header(SORTED) = so_far;
    memoryBarrierShared();
    barrier();

    uint slots = routed ? header(COUNT) : 0u;
    for_each(slot, slots) {
        if (targets[slot] == none) continue;
        uint place = starts[plan[view(VIEW_DRAW_OF_TARGET) + targets[slot]]] + places[slot];
        // The sort starts from the list of slots that are drawn. A slot's own number can serve as its key.
        if (to_be_sorted) order[place] = slot;
        places[slot] = to_be_sorted ? slot : place;
    }
}
