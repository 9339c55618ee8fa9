// Finds each particle's target, and its place among the particles of that target's draw.

layout(std430, binding = 4) restrict writeonly buffer Targets { uint targets[]; };
layout(std430, binding = 5) restrict writeonly buffer Places { uint places[]; };

// The first draws are counted within the group, which then takes its places with one atomic for each.
shared uint in_group[GROUP];

uint target = none;

void set_target(uint found) { target = found; }

void synchronize() {
    memoryBarrierShared();
    barrier();
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint counts = given(VIEW_COUNTS);
    in_group[thread] = 0u;
    synchronize();
    bool has_slot = take_slot(0u, header(COUNT));
    if (has_slot) kernel();
    uint draw = none;
    uint number = 0u;
    if (target != none) {
        draw = plan[given(VIEW_DRAW_OF_TARGET) + target];
        if (draw < GROUP) number = atomicAdd(in_group[draw], 1u); else number = atomicAdd(plan[counts + draw], 1u);
    }
    synchronize();
    if (in_group[thread] != 0u) in_group[thread] = atomicAdd(plan[counts + thread], in_group[thread]);
    synchronize();
    if (!has_slot) return;
    targets[slot] = target;
    places[slot] = target == none ? none : number + (draw < GROUP ? in_group[draw] : 0u);
}
