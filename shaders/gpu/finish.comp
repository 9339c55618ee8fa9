// Resets an emitter's counters after the step, and plans the dispatches over its survivors.

layout(std430, binding = 0) restrict buffer World { uint world_live; };

#define window_slots arguments[1]
#define recount (arguments[2] != 0u)  // The world's count has been cleared, and needs this emitter's again.

void main() {
    uint count = header(COUNT) + header(BIRTHS) - header(DEAD);
    groupMemoryBarrier();
    barrier();
    plan_dispatches(LIVING, 0u, count, window_slots);
    if (gl_LocalInvocationID.x != 0u) return;
    world_live += recount ? count : header(FREED) - header(DEAD);
    header(COUNT) = count;
    header(BIRTHS) = 0u;
    header(DEAD) = 0u;
    header(FREED) = 0u;
    header(EVENTS) = 0u;
    header(HOLES) = 0u;
    header(FILLED) = 0u;
}
