// Closes the gaps that the dead leave. With n dead, the last n slots are the tail: each survivor there moves
// to a dead slot before it. No other particle is touched.

layout(std430, binding = 0) buffer From { uint from[]; };
layout(std430, binding = 3) buffer To { uint to[]; };
layout(std430, binding = 4) restrict buffer Holes { uint holes[]; };
layout(std430, binding = 6) restrict readonly buffer DeadSlots { uint dead_slots[]; };
layout(std430, binding = 7) restrict buffer Targets { uint targets[]; };  // One for each slot of the tail.

#define phase arguments[1]
#define stamp arguments[2]  // Marks the dead of the tail. It is no slot, and no earlier step has used it.
#define columns arguments[3]
#define window_slots arguments[4]
#define from_start arguments[5]
#define to_start arguments[6]

void classify(uint dead_slot, uint tail) {
    if (dead_slot >= tail) targets[dead_slot - tail] = stamp; else holes[atomicAdd(header(HOLES), 1u)] = dead_slot;
}

void move(uint source, uint target) {
    if (source >= window_slots || target >= window_slots) return;
    source = place_of(source, columns);
    target = place_of(target, columns);
    for (uint column = 0u; column < columns; ++column) to[target + column * GROUP] = from[source + column * GROUP];
}

void main() {
    uint dead = header(DEAD);
    uint tail = header(COUNT) + header(BIRTHS) - dead;
    for_each(index, dead) {
        if (phase == 0u) {
            classify(dead_slots[index], tail);
        } else if (targets[index] == stamp) {
            continue;
        } else if (phase == 1u) {
            targets[index] = holes[atomicAdd(header(FILLED), 1u)];
        } else {
            move(tail + index - from_start, targets[index] - to_start);
        }
    }
}
