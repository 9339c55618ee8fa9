// What every part of the C API shares. It is in mote::random.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <mote/detail/begin.h>

#ifdef __cplusplus
#define MOTE_API extern "C"
#else
#define MOTE_API
#endif

// Each enumeration is an int32_t, so that its size is the same for every compiler and binding.
typedef int32_t mote_result;
enum {
    MOTE_OK,
    MOTE_INVALID,        ///< A value or a file is wrong, or past a limit.
    MOTE_STALE_HANDLE,   ///< The handle names something that has gone.
    MOTE_IO,             ///< A file could not be read.
    MOTE_UNSUPPORTED,    ///< This CPU or OpenGL context cannot do it.
    MOTE_OUT_OF_MEMORY,  ///< On the host or on the GPU.
    MOTE_NULL_POINTER,
    MOTE_EXCEPTION  ///< A callback that is written in C++ threw.
};

/// Written only when a call fails.
typedef struct mote_error {
    mote_result code;
    char message[4096];  ///< One line for each mistake. One that is too long for this ends in "...".
} mote_error;

typedef struct mote_seed {
    uint64_t number;
    /// When not NULL, it is used in place of the number: digits, any other text, or a seed address.
    const char* text;
} mote_seed;

typedef struct mote_vec3 {
    float x, y, z;
} mote_vec3;

/// Linear light with straight alpha.
typedef struct mote_color {
    float r, g, b, a;
} mote_color;

/// Such as "0.1.0".
MOTE_API const char* mote_version(void);

#include <mote/detail/end.h>
