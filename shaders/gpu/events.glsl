// The queues of spawns and reports. Threads append in any order; nothing that follows depends on it.

layout(std430, binding = 3) restrict buffer Queues { uint queues[]; };

// Returns where to write an event, or `none` when its queue is full.
uint claim(uint queue, uint words) {
    uint index = atomicAdd(header_of(queue, EVENTS), 1u);
    return index < entry_of(queue, ENTRY_ROOM) ? entry_of(queue, ENTRY_QUEUE) + index * words : none;
}

uint claim_spawn(uint child, uint row, uint count) {
    uint first = claim(child, SPAWN_WORDS);
    if (first == none) atomicAdd(dropped_in(row), count);
    return first;
}

uint claim_report() { return claim(emitters, REPORT_WORDS); }
void set_queue_word(uint index, uint word) { queues[index] = word; }

// Where this emitter's spawn starts. The host's come first, and then the events'.
uint spawn_at(uint index, uint host_spawns) {
    return entry(ENTRY_QUEUE) + (index - host_spawns) * SPAWN_WORDS;
}

uint spawns_queued(uint host_spawns) { return host_spawns + min(header(EVENTS), entry(ENTRY_ROOM)); }
