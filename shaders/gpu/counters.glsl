// What every compute shader starts with. engine/src/gpu/layout.hpp describes the buffers, and defines the
// names in capitals.

layout(local_size_x = GROUP) in;

layout(std430, binding = 1) restrict readonly buffer Inputs { uint inputs[]; };
layout(std430, binding = 2) restrict coherent buffer Counters { uint counters[]; };

// The first argument of every dispatch is the emitter.
layout(location = 0) uniform uint arguments[24];
#define emitter arguments[0]

#define emitters inputs[DIRECTORY_EMITTERS]
#define entry_of(index, field) inputs[DIRECTORY_WORDS + (index) * ENTRY_WORDS + field]
#define header_of(index, field) counters[(index) * HEADER_WORDS + field]
#define entry(field) entry_of(emitter, field)
#define header(field) header_of(emitter, field)
#define live_in(row) counters[(emitters + 1u) * (HEADER_WORDS + (row)) + emitter]
#define dropped_in(row) counters[(emitters + 1u) * (HEADER_WORDS + (row)) + emitters]

// Loops over [0, count) with however many threads the dispatch has.
#define for_each(index, count) \
    for (uint index = gl_GlobalInvocationID.x; index < (count); index += gl_NumWorkGroups.x * GROUP)

const uint none = 0xFFFFFFFFu;

// Where a slot's first column is in its window. Each further column is GROUP words on.
uint place_of(uint slot_in_window, uint columns) {
    return (slot_in_window / GROUP) * columns * GROUP + slot_in_window % GROUP;
}

// Writes the indirect dispatches that cover the slots [first, last), a thread for each window.
void plan_dispatches(uint commands, uint first, uint last, uint window_slots) {
    uint window = gl_LocalInvocationID.x;
    if (window >= WINDOWS) return;
    uint start = max(first, window * window_slots);
    uint end = min(last, (window + 1u) * window_slots);
    header(commands + 3u * window) = end > start ? (end - start + GROUP - 1u) / GROUP : 0u;
    header(commands + 3u * window + 1u) = 1u;
    header(commands + 3u * window + 2u) = 1u;
}
