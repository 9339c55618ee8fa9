// What a traced kernel calls. A .comp file follows this and supplies main(); the kernel comes last.

layout(std430, binding = 0) restrict buffer Pool { uint pool[]; };

#define window_start arguments[1]
#define window_slots arguments[2]
uint given(uint index) { return arguments[3u + index]; }

uint slot;
uint place;

// Gives this thread its slot among those of [first, last) in the window. False when it has none.
bool take_slot(uint first, uint last) {
    slot = max(first, window_start) + gl_GlobalInvocationID.x;
    place = place_of(slot - window_start, COLUMNS);
    return slot < min(last, window_start + window_slots);
}

uint this_slot() { return slot; }
uint slot_in_window() { return slot - window_start; }
uint column(uint index) { return pool[place + index * GROUP]; }
void set_column(uint index, uint word) { pool[place + index * GROUP] = word; }

uint plan_value(uint index) { return inputs[entry(ENTRY_VALUES) + index]; }
uint plan_table(uint index) { return inputs[entry(ENTRY_TABLES) + index]; }
uint params_word(uint index) { return inputs[entry(ENTRY_PARAMS) + index]; }
uint input_word(uint index) { return inputs[index]; }
uint row_word(uint index) { return inputs[inputs[DIRECTORY_ROWS] + index]; }

uint multiply_high(uint a, uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return high;
}

void kernel();
