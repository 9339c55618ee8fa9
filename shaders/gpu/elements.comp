// Writes the instance data of the particles whose rank falls in the bound part of the streams.

layout(std430, binding = 3) restrict readonly buffer Ranks { uint ranks[]; };
layout(std430, binding = 4) writeonly buffer Positions { vec4 positions[]; };
layout(std430, binding = 5) writeonly buffer Colors { uvec2 colors[]; };
layout(std430, binding = 6) writeonly buffer Spins { vec2 spins[]; };
layout(std430, binding = 7) writeonly buffer Axes { vec4 axes[]; };

#define ranked (given(0u) != 0u)
#define first_rank given(1u)
#define bound_ranks given(2u)
#define per_particle given(3u)
#define margin given(4u)  // Elements of `spins` before the first; not 0 for a strip.

uint element;

void put_position(uint index, float x, float y, float z, float size) { positions[element + index] = vec4(x, y, z, size); }
void put_color(uint index, uint rg, uint ba) { colors[element + index] = uvec2(rg, ba); }
void put_spin(uint index, float first, float second) { spins[margin + element + index] = vec2(first, second); }
void put_axis(uint index, float x, float y, float z, float w) { axes[element + index] = vec4(x, y, z, w); }

void main() {
    uint count = header(SORTED);
    if (!take_slot(0u, count)) return;
    uint rank = ranked ? ranks[slot] : slot;
    if (rank - first_rank >= bound_ranks) return;
    element = (rank - first_rank) * per_particle;
    kernel();

    const vec2 no_strand = vec2(0.0, -1.0);
    if (margin != 0u && rank == 0u) spins[margin - 1u] = no_strand;
    if (margin != 0u && rank == count - 1u) spins[margin + element + per_particle] = no_strand;
}
