// Undoes begin.h.

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
#undef MOTE_HIDDEN

#pragma pop_macro("Status")
#pragma pop_macro("slots")
#pragma pop_macro("emit")
