// What a renderer of your own needs, as in <mote/instance_data.hpp>. It is in mote::core.
// docs/embedding.md gives the layout of the streams.
#pragma once

#include <mote/c/world.h>

#include <mote/detail/begin.h>

typedef struct mote_camera {
    float view[16];
    float projection[16];
    bool reversed_z;  ///< Nearer things have the greater depth.
} mote_camera;

typedef struct mote_extract_options {
    const mote_camera* camera;  ///< With NULL, nothing is culled or sorted by depth.
    uint32_t layers;            ///< Bit n takes layer n.
    bool cull;
    uint32_t views;  ///< Takes the instances that share a bit with it; see mote_set_views.
} mote_extract_options;

typedef int32_t mote_form;
enum { MOTE_FORM_BILLBOARD, MOTE_FORM_STRETCHED, MOTE_FORM_FLAT, MOTE_FORM_MESH, MOTE_FORM_NONE };

typedef int32_t mote_blend;
enum { MOTE_BLEND_ALPHA, MOTE_BLEND_ADDITIVE, MOTE_BLEND_PREMULTIPLIED, MOTE_BLEND_MULTIPLY };

typedef int32_t mote_sprite;
enum {
    MOTE_SPRITE_GLOW,
    MOTE_SPRITE_SPARK,
    MOTE_SPRITE_SMOKE,
    MOTE_SPRITE_FLAME,
    MOTE_SPRITE_RING,
    MOTE_SPRITE_FLAKE,
    MOTE_SPRITE_DISC,
    MOTE_SPRITE_SQUARE
};

/// 8-bit sRGB with straight alpha, in rows from the top.
typedef struct mote_image {
    uint32_t width, height;
    const uint8_t* rgba;  ///< NULL for no image.
} mote_image;

/// Triangles, three vertices each.
typedef struct mote_mesh {
    size_t vertices;
    const float* positions;  ///< Three for each vertex.
    const float* normals;    ///< Three for each vertex, or NULL for flat faces.
    const float* uvs;        ///< Two for each vertex, or NULL.
} mote_mesh;

/// An emitter's keys for drawing. Its pointers last as long as the effect.
typedef struct mote_look {
    mote_form form;
    mote_blend blend;
    mote_sprite sprite;
    mote_image texture;        ///< Replaces the sprite.
    const char* host_texture;  ///< Replaces both, unless it is "".
    uint32_t flipbook_columns, flipbook_rows;
    bool flipbook_blend;
    mote_mesh mesh;
    float lighting, softness;
    uint32_t layer;
} mote_look;

typedef int32_t mote_batch_kind;
enum { MOTE_BATCH_PARTICLES, MOTE_BATCH_TRAILS, MOTE_BATCH_RIBBONS };

/// The offset of a stream that a batch lacks.
#define MOTE_NO_STREAM SIZE_MAX

/// One draw: particles of an emitter, or points of its strips. An emitter may have several.
typedef struct mote_batch {
    uintptr_t effect_id;  ///< See mote_effect_id.
    uint32_t emitter;
    mote_batch_kind kind;
    uint32_t count;                         ///< Elements in each stream.
    size_t positions, colors, spins, axes;  ///< Where each stream starts, in bytes.
    mote_look look;
    bool solid;           ///< Opaque meshes, which come first in their layer and should write depth.
    size_t orientations;  ///< A further stream.
    bool mirrors;         ///< Some sizes may be negative.
} mote_batch;

MOTE_API mote_extract_options mote_default_extract_options(void);

/// The instances that a view may see; see World::find_visible. The world owns the array, which lasts until
/// this is called again.
MOTE_API mote_result mote_find_visible(mote_world* world, const mote_extract_options* view,
                                       const mote_instance** instances, size_t* count, mote_error* error);

/// The most bytes that mote_extract can need for these layers, until the next step.
MOTE_API mote_result mote_instance_data_size(const mote_world* world, uint32_t layers, size_t* size,
                                             mote_error* error);

/// Writes instance data to `memory`, which must be aligned to 4 bytes and is fastest at 64. The batches are
/// in drawing order; the world owns their array, which lasts until this is called again.
MOTE_API mote_result mote_extract(mote_world* world, const mote_extract_options* options, void* memory,
                                  size_t size, const mote_batch** batches, size_t* count, mote_error* error);

#include <mote/detail/end.h>
