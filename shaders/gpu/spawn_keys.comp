// Keys that put an emitter's spawns in order of instance, time and id, whatever order they were raised in.

layout(std430, binding = 4) restrict writeonly buffer Key { uint words[]; } key[4];

#define host_spawns arguments[1]

void main() {
    uint count = spawns_queued(host_spawns);
    if (gl_GlobalInvocationID.x == 0u) header(SORTED) = count;
    for_each(index, count) {
        uint spawn = spawn_at(index, host_spawns);
        key[0].words[index] = queues[spawn + SPAWN_OWNER] & ROW_MASK;
        key[1].words[index] = ~queues[spawn + SPAWN_AGO];
        key[2].words[index] = queues[spawn + SPAWN_ID + 1u];
        key[3].words[index] = queues[spawn + SPAWN_ID];
    }
}
