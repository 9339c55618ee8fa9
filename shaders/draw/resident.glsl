// Draws particles from their own columns, which stay in a texture from frame to frame; see
// engine/src/render/resident_chunks.hpp. The traced appearance kernel follows this, and fills the variables that
// stand for attributes.

// The index of a block's first particle: the number of its chunk, and ten bits for its slot there.
layout(location = 0) in uint a_first;

uniform highp usampler2D u_state;
uniform uvec4 u_values[VALUE_VECTORS];
uniform int u_block;         // Particles in a block.
uniform int u_per_particle;  // Instances: one, or the segments of a trail.
// Where the emitter's tables start, among those in the texture's first rows.
uniform int u_chunks;
uniform int u_curves;
uniform int u_instances;
uniform int u_instance_words;
uniform int u_last_row;      // A particle that has gone may name any.

int chunk;     // Its two words in the tables.
ivec2 corner;  // The texel of the particle's first column.
bool shown = false;

uint table_word(int index) { return texelFetch(u_state, ivec2(index & 1023, index >> 10), 0).r; }

uint column(uint index) { return texelFetch(u_state, corner + ivec2(0, index), 0).r; }
uint plan_value(uint index) { return u_values[index >> 2][index & 3u]; }
uint plan_table(uint index) { return table_word(u_curves + int(index)); }
uint elapsed() { return table_word(chunk + 1); }
uint this_segment() { return uint(gl_InstanceID % u_per_particle); }

uint instance_word(uint row, uint index) {
    return table_word(u_instances + min(int(row), u_last_row) * u_instance_words + int(index));
}

void set_attribute(uint index, float x, float y, float z, float w) { attributes[index] = vec4(x, y, z, w); }
void set_shown() { shown = true; }

void kernel();

void main() {
    int slot = int(a_first & 1023u) + gl_InstanceID / u_per_particle % u_block;
    chunk = u_chunks + 2 * int(a_first >> 10);
    // Sixteen bits for its first row, five for its strip, and then its count.
    uint where = table_word(chunk);
    corner = ivec2(int(where >> 16 & 31u) * 1024 + slot, where & 65535u);

    for (int index = 0; index < attributes.length(); ++index) attributes[index] = vec4(0.0);
    if (slot < int(where >> 21)) kernel();
    if (shown) {
        make_vertex();
    } else {
        hide();
    }
}
