// A stable radix sort of indices by one word of their keys, a byte at a time. Each work group takes a stretch
// of them. Groups hear of each other only between dispatches.

layout(std430, binding = 0) restrict buffer Histograms {
    uint varies;     // The stamp of the last word that was not the same in all keys.
    uint histograms[];  // By group, then by digit.
};
layout(std430, binding = 3) restrict readonly buffer Words { uint words[]; };
layout(std430, binding = 4) restrict buffer Keys { uint keys[]; };
layout(std430, binding = 5) restrict buffer Order { uint order[]; };
layout(std430, binding = 6) restrict writeonly buffer NextKeys { uint next_keys[]; };
layout(std430, binding = 7) restrict writeonly buffer NextOrder { uint next_order[]; };

#define phase arguments[1]
#define stamp arguments[2]
#define shift arguments[3]

const uint begin = 0u, fetch = 1u, histogram = 2u, scatter = 3u, invert = 4u;
const uint mask_words = GROUP / 32u;

shared uint next_place[GROUP];           // By digit.
shared uint holders[GROUP * mask_words];  // By digit: a bit for each thread that holds it.

void synchronize() {
    memoryBarrierShared();
    barrier();
}

uint digit_of(uint key) { return (key >> shift) % GROUP; }

void count_digits(uint first, uint last) {
    uint thread = gl_LocalInvocationID.x;
    next_place[thread] = 0u;
    synchronize();
    for (uint index = first + thread; index < last; index += GROUP) atomicAdd(next_place[digit_of(keys[index])], 1u);
    synchronize();
    histograms[gl_WorkGroupID.x * GROUP + thread] = next_place[thread];
}

void scatter_by_digit(uint first, uint last, uint groups) {
    uint thread = gl_LocalInvocationID.x;
    uint in_all = 0u;
    uint in_earlier = 0u;
    for (uint group = 0u; group < groups; ++group) {
        if (group == gl_WorkGroupID.x) in_earlier = in_all;
        in_all += histograms[group * GROUP + thread];
    }
    uint total;
    uint place = sum_before(in_all, none, total) + in_earlier;

    for (uint tile = first; tile < last; tile += GROUP) {
        next_place[thread] = place;
        for (uint word = 0u; word < mask_words; ++word) holders[thread * mask_words + word] = 0u;
        synchronize();
        bool holds = tile + thread < last;
        uint key = holds ? keys[tile + thread] : 0u;
        uint mask = digit_of(key) * mask_words;
        if (holds) atomicOr(holders[mask + thread / 32u], 1u << (thread % 32u));
        synchronize();
        if (holds) {
            uint target = next_place[digit_of(key)];
            for (uint word = 0u; word < thread / 32u; ++word) target += uint(bitCount(holders[mask + word]));
            target += uint(bitCount(holders[mask + thread / 32u] & ((1u << (thread % 32u)) - 1u)));
            next_keys[target] = key;
            next_order[target] = order[tile + thread];
        }
        for (uint word = 0u; word < mask_words; ++word) place += uint(bitCount(holders[thread * mask_words + word]));
        synchronize();
    }
}

void main() {
    uint count = header(SORTED);
    if (phase == begin || phase == fetch) {
        for_each(index, count) {
            if (phase == begin) order[index] = index;
            keys[index] = words[order[index]];
            if (keys[index] != words[0]) varies = stamp;
        }
    } else if (phase == invert) {
        for_each(index, count) next_order[order[index]] = index;
    } else if (varies == stamp) {
        uint tiles = (count + GROUP - 1u) / GROUP;
        uint stretch = (tiles + gl_NumWorkGroups.x - 1u) / gl_NumWorkGroups.x * GROUP;
        uint first = gl_WorkGroupID.x * stretch;
        uint last = min(first + stretch, count);
        if (first < last) {
            if (phase == histogram) count_digits(first, last); else scatter_by_digit(first, last, (count + stretch - 1u) / stretch);
        }
    }
}
