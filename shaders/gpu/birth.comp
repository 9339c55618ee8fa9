// A thread for each birth. It finds its spawn from the running totals that admit.comp left.

layout(std430, binding = 4) restrict readonly buffer Starts { uint starts[]; };
layout(std430, binding = 5) restrict readonly buffer Order { uint order[]; };

#define host_spawns given(0u)
#define ordered (given(1u) != 0u)

uint spawn;
uint number;

uint spawn_word(uint index) { return queues[spawn + index]; }
uint birth_number() { return number; }

void main() {
    uint first = header(COUNT);
    if (!take_slot(first, first + header(BIRTHS))) return;
    uint low = 0u;
    for (uint high = header(SPAWNS); high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (starts[middle] <= slot - first) low = middle; else high = middle;
    }
    spawn = spawn_at(ordered ? order[low] : low, host_spawns);
    number = slot - first - starts[low];
    kernel();
}
