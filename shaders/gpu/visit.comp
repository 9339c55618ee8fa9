// A thread for each particle, for kernels that at most write plain words.

layout(std430, binding = 4) restrict coherent buffer Outputs { uint outputs[]; };

void set_output(uint index, uint word) { outputs[index] = word; }

void raise_output(uint index, uint word) {
    // Few particles are the furthest so far, so looking first spares most of the atomics.
    if (word > outputs[index]) atomicMax(outputs[index], word);
}

void main() {
    if (take_slot(0u, header(COUNT))) kernel();
}
