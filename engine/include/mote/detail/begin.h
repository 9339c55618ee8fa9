// Each public header has this before its declarations, and end.h after them.

// Qt and Xlib define these as macros.
#pragma push_macro("emit")
#pragma push_macro("slots")
#pragma push_macro("Status")
#undef emit
#undef slots
#undef Status

// The libraries are built with hidden symbols, so this is all that they export.
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#define MOTE_HIDDEN [[gnu::visibility("hidden")]]
#else
#define MOTE_HIDDEN
#endif
