// Links mote::random alone, from C.

#include <stdio.h>

#include <mote/mote.h>

int main(void) {
    mote_random* random;
    uint32_t words[2];
    if (mote_random_create(MOTE_MULBERRY32, NULL, &random, NULL) != MOTE_OK) return 1;
    if (mote_random_words(random, words, 2, NULL) != MOTE_OK) return 1;
    printf("%lu %lu\n", (unsigned long)words[0], (unsigned long)words[1]);
    mote_random_destroy(random);
    return 0;
}
