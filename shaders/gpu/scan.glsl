// A running total across one work group. Every thread of the group must call it.

shared uint partial[GROUP];

// Returns the sum of the earlier threads' values, and gives that of all. Sums stop at `limit`.
uint sum_before(uint value, uint limit, out uint total) {
    uint thread = gl_LocalInvocationID.x;
    partial[thread] = value;
    for (uint reach = 1u; reach < GROUP; reach *= 2u) {
        memoryBarrierShared();
        barrier();
        if (thread >= reach) value = min(value + partial[thread - reach], limit);
        barrier();
        partial[thread] = value;
    }
    memoryBarrierShared();
    barrier();
    total = partial[GROUP - 1u];
    uint before = thread > 0u ? partial[thread - 1u] : 0u;
    barrier();
    return before;
}
