// Writes the instance data of the particles whose rank falls in the bound part of the streams.

layout(std430, binding = 3) restrict readonly buffer Ranks { uint ranks[]; };
layout(std430, binding = 6) restrict readonly buffer Places { uint places[]; };
// One range of the output, however many streams there are, seen as elements of either size.
layout(std430, binding = 4) writeonly buffer Narrow { uvec2 narrow[]; };
layout(std430, binding = 5) writeonly buffer Wide { uvec4 wide[]; };

#define ranked ((given(0u) & 1u) != 0u)
#define routed ((given(0u) & 2u) != 0u)
#define first_rank given(1u)
#define bound_ranks given(2u)
#define per_particle given(3u)
#define strip (given(4u) != 0u)
#define start_of(stream) given(5u + (stream))  // In its own elements; `none` if it is outside the range.

uint element;

void put_2_words(uint stream, uint index, uint a, uint b) {
    if (start_of(stream) != none) narrow[start_of(stream) + element + index] = uvec2(a, b);
}

void put_4_words(uint stream, uint index, uint a, uint b, uint c, uint d) {
    if (start_of(stream) != none) wide[start_of(stream) + element + index] = uvec4(a, b, c, d);
}

void main() {
    uint count = header(SORTED);
    if (count == 0u || !take_slot(0u, header(COUNT))) return;
    uint rank = routed ? places[slot] : slot;
    if (rank == none) return;
    if (ranked) rank = ranks[slot];
    if (rank - first_rank >= bound_ranks) return;
    element = (rank - first_rank) * per_particle;
    kernel();

    // The points before the first (an index of -1) and after the last belong to no strand.
    if (strip && rank == 0u) put_2_words(SPIN_STREAM, none, 0u, floatBitsToUint(-1.0));
    if (strip && rank == count - 1u) put_2_words(SPIN_STREAM, per_particle, 0u, floatBitsToUint(-1.0));
}
