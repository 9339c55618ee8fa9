// Finds out whether any particle is in view. Once one is, later threads have nothing to do.

#define stamp given(VIEW_STAMP)

void set_seen() { header(SEEN) = stamp; }

void main() {
    if (header(SEEN) != stamp && take_slot(0u, header(COUNT))) kernel();
}
