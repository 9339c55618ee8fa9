// One work group decides how many births each spawn gets, and numbers them. Where not all fit, the spawns are
// in order, and the earlier ones win.

layout(std430, binding = 0) restrict coherent buffer World { uint world_live; };
layout(std430, binding = 4) restrict coherent buffer Starts { uint starts[]; };
layout(std430, binding = 5) restrict readonly buffer Order { uint order[]; };
layout(std430, binding = 7) restrict coherent buffer Counts { uint counts[]; };

#define host_spawns arguments[1]
#define ordered (arguments[2] != 0u)
#define capacity arguments[3]
#define budget arguments[4]
#define slots arguments[5]
#define window_slots arguments[6]

const uint per_thread = 8u;

uint index_of(uint rank) { return ordered ? order[rank] : rank; }
uint field(uint rank, uint offset) { return queues[spawn_at(index_of(rank), host_spawns) + offset]; }
uint row_of(uint rank) { return field(rank, SPAWN_OWNER) & ROW_MASK; }

void synchronize() {
    groupMemoryBarrier();
    barrier();
}

// Fills `starts` with the running total of `counts`, and returns the whole.
uint number_births(uint spawns, uint limit) {
    uint so_far = 0u;
    synchronize();
    for (uint tile = 0u; tile < spawns; tile += GROUP * per_thread) {
        uint first = tile + gl_LocalInvocationID.x * per_thread;
        uint last = min(first + per_thread, spawns);
        uint own = 0u;
        for (uint rank = first; rank < last; ++rank) own = min(own + counts[rank], limit);
        uint in_tile;
        uint start = min(so_far + sum_before(own, limit, in_tile), limit);
        for (uint rank = first; rank < last; ++rank) {
            starts[rank] = start;
            start = min(start + counts[rank], limit);
        }
        so_far = min(so_far + in_tile, limit);
    }
    synchronize();
    return so_far;
}

uint first_of_row(uint row, uint rank) {
    uint low = 0u;
    while (low < rank) {
        uint middle = (low + rank) / 2u;
        if (row_of(middle) < row) low = middle + 1u; else rank = middle;
    }
    return low;
}

void main() {
    uint spawns = spawns_queued(host_spawns);
    uint count = header(COUNT);
    uint dead = header(DEAD);
    uint live = world_live - dead;
    // Which events found room in a full queue is up to the order of threads, so none of them counts.
    uint trusted = header(EVENTS) > entry(ENTRY_ROOM) ? host_spawns : spawns;
    for_each(rank, spawns) counts[rank] = index_of(rank) < trusted ? min(field(rank, SPAWN_COUNT), capacity) : 0u;

    if (capacity != none) {
        number_births(spawns, none);
        for_each(rank, spawns) {
            uint row = row_of(rank);
            uint taken = live_in(row) + (starts[rank] - starts[first_of_row(row, rank)]);
            counts[rank] = min(counts[rank], capacity - min(taken, capacity));
        }
    }

    uint births = number_births(spawns, min(budget - min(live, budget), slots - count));
    for_each(rank, spawns) {
        uint row = row_of(rank);
        uint admitted = min(counts[rank], births - starts[rank]);
        uint refused = field(rank, SPAWN_COUNT) - admitted;
        atomicAdd(live_in(row), admitted);
        if (refused != 0u) atomicAdd(dropped_in(row), refused);
    }

    plan_dispatches(NEWBORN, count, count + births, window_slots);
    if (gl_LocalInvocationID.x == 0u) {
        header(SPAWNS) = spawns;
        header(BIRTHS) = births;
        header(FREED) = dead;
        world_live = live + births;
    }
}
