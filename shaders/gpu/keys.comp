// Writes the sort key of each particle, if any is to be drawn.

layout(std430, binding = 4) restrict writeonly buffer Key { uint words[]; } key[4];

void put_key(uint first, uint second, uint third, uint fourth) {
    key[0].words[slot] = first;
    key[1].words[slot] = second;
    key[2].words[slot] = third;
    key[3].words[slot] = fourth;
}

void main() {
    if (header(SORTED) != 0u && take_slot(0u, header(COUNT))) kernel();
}
