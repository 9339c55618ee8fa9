// Loading effects. It is in mote::core.
#pragma once

#include <mote/c/base.h>

#include <mote/detail/begin.h>

/// A checked effect. It is immutable, and safe to share between threads.
typedef struct mote_effect mote_effect;

/// Serves every effect, texture and mesh in place of the file system.
typedef struct mote_files {
    /// Points `*data` and `*size` at a file's bytes, or returns false when it has no such file.
    bool (*read)(void* user, const char* path, const void** data, size_t* size);
    /// Optional: Mote has copied the bytes that `read` gave.
    void (*release)(void* user, const void* data, size_t size);
    void* user;
} mote_files;

/// Reads an effect file. With NULL for `files`, it and its assets come from the file system.
MOTE_API mote_result mote_effect_load(const char* path, const mote_files* files, mote_effect** effect,
                                      mote_error* error);

/// Reads TOML in memory. `path`, which may be NULL, names it in messages, and assets are found beside it.
MOTE_API mote_result mote_effect_parse(const char* text, size_t size, const char* path,
                                       const mote_files* files, mote_effect** effect, mote_error* error);

/// Instances that play it go on. NULL is ignored, as by every mote_..._destroy.
MOTE_API void mote_effect_destroy(mote_effect* effect);

/// The index of an emitter, for mote_burst and mote_emit.
MOTE_API mote_result mote_effect_find_emitter(const mote_effect* effect, const char* name, uint32_t* emitter,
                                              mote_error* error);

/// What the effect's batches have as their `effect_id`. It is 0 for NULL.
MOTE_API uintptr_t mote_effect_id(const mote_effect* effect);

#include <mote/detail/end.h>
