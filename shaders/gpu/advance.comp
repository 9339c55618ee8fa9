// A thread for each particle: those that lived before this step, or its newborn.

layout(std430, binding = 6) restrict writeonly buffer DeadSlots { uint dead_slots[]; };

void retire(uint row) {
    dead_slots[atomicAdd(header(DEAD), 1u)] = slot;
    atomicAdd(live_in(row), none);
}

void main() {
    uint count = header(COUNT);
    if (given(0u) != 0u ? take_slot(count, count + header(BIRTHS)) : take_slot(0u, count)) kernel();
}
