// Drawing and the GPU back end, as in <mote/gl.hpp>. It is in mote::gl, and all that needs OpenGL is here.
// The context that was current when a renderer or a GPU world was made must be current whenever that is used
// or destroyed.
#pragma once

#include <mote/c/instance_data.h>

#include <mote/detail/begin.h>

typedef void (*mote_gl_function)(void);
/// Such as glfwGetProcAddress or eglGetProcAddress. SDL2's needs a cast.
typedef mote_gl_function (*mote_gl_loader)(const char* name);

// Drawing

typedef struct mote_renderer mote_renderer;

typedef struct mote_renderer_options {
    bool restore_state;    ///< With false, a draw neither queries nor restores the state that it changes.
    bool reset_unpacking;  ///< See mote::RendererOptions.
} mote_renderer_options;

MOTE_API mote_renderer_options mote_default_renderer_options(void);
MOTE_API mote_result mote_renderer_create(mote_gl_loader loader, const mote_renderer_options* options,
                                          mote_renderer** renderer, mote_error* error);
MOTE_API void mote_renderer_destroy(mote_renderer* renderer);
/// After its context is lost, lets the renderer be destroyed without a call to OpenGL.
MOTE_API mote_result mote_renderer_abandon(mote_renderer* renderer, mote_error* error);
/// Compiles the effect's shaders and uploads its textures and meshes, which its first draw would do.
MOTE_API mote_result mote_renderer_prepare(mote_renderer* renderer, const mote_effect* effect,
                                           mote_error* error);

/// How a framebuffer or a texture holds colour.
typedef int32_t mote_encoding;
enum {
    MOTE_ENCODING_OF_FORMAT = -1,  ///< Ask OpenGL.
    MOTE_ENCODING_LINEAR,
    MOTE_ENCODING_SRGB,  ///< An sRGB format, which OpenGL converts.
    MOTE_ENCODING_PLAIN  ///< sRGB values in an ordinary 8-bit format.
};

/// A GL_TEXTURE_2D that the host owns.
typedef struct mote_host_texture {
    uint32_t texture;
    mote_encoding encoding;
    bool premultiplied;
    bool bottom_up;  ///< Its first row is the picture's bottom, as in a render target.
} mote_host_texture;

MOTE_API mote_host_texture mote_default_host_texture(uint32_t texture);
/// Serves the emitters whose `host_texture` is `name`. Texture 0 takes the name back.
MOTE_API mote_result mote_renderer_set_texture(mote_renderer* renderer, const char* name,
                                               const mote_host_texture* texture, mote_error* error);

typedef struct mote_draw_options {
    mote_camera camera;
    bool zero_to_one;  ///< The host has set glClipControl to GL_ZERO_TO_ONE.
    mote_encoding target;
    int32_t viewport_width, viewport_height;  ///< When both are 0, they are queried.
    bool depth_test;
    uint32_t depth_texture;  ///< For soft edges: a copy of the scene's depth.
    bool depth_multisampled;
    mote_vec3 light_direction, light_color, ambient;
    uint32_t layers;  ///< Bit n draws layer n.
    bool cull;
    uint32_t views;  ///< Draws the instances that share a bit with it; see mote_set_views.
} mote_draw_options;

/// Both matrices are the identity.
MOTE_API mote_draw_options mote_default_draw_options(void);
/// Draws a world of either back end into the bound framebuffer.
MOTE_API mote_result mote_draw(mote_renderer* renderer, const mote_world* world,
                               const mote_draw_options* options, mote_error* error);
/// Draws what the world's last mote_extract wrote to `memory`. Another thread may meanwhile make any call on
/// the world but mote_extract and mote_world_destroy.
MOTE_API mote_result mote_draw_extracted(mote_renderer* renderer, const mote_world* world, const void* memory,
                                         size_t size, const mote_draw_options* options, mote_error* error);

/// What the last draw did. Times are seconds on the CPU.
typedef struct mote_draw_statistics {
    uint32_t draw_calls;
    size_t uploaded_bytes;
    double extract_time, upload_time, draw_time;
    uint64_t shaders_compiled;  ///< Since the renderer was made.
} mote_draw_statistics;

MOTE_API mote_result mote_get_draw_statistics(const mote_renderer* renderer, mote_draw_statistics* statistics,
                                              mote_error* error);

// The GPU back end

typedef struct mote_gpu_options {
    bool restore_state;
    size_t storage_block_size;  ///< Bytes of a buffer that one shader sees at once.
} mote_gpu_options;

MOTE_API mote_gpu_options mote_default_gpu_options(void);
/// Without OpenGL 4.3, it returns MOTE_UNSUPPORTED.
MOTE_API mote_result mote_world_create_on_gpu(mote_gl_loader loader, const mote_world_options* options,
                                              const mote_gpu_options* gpu_options, mote_world** world,
                                              mote_error* error);
/// After its context is lost, lets a GPU world be destroyed without a call to OpenGL.
MOTE_API mote_result mote_world_abandon_gpu(mote_world* world, mote_error* error);

/// Totals since the world was made. They are zeros for a world on the CPU.
typedef struct mote_gpu_counters {
    uint64_t dispatches, shaders_compiled;
    uint64_t waits;  ///< Times that a call waited for the GPU.
} mote_gpu_counters;

MOTE_API mote_result mote_get_gpu_counters(const mote_world* world, mote_gpu_counters* counters,
                                           mote_error* error);

typedef struct mote_gpu_batch {
    mote_batch batch;  ///< Its offsets are into `buffer`, and its count is only an upper bound.
    uint32_t buffer;   ///< An OpenGL buffer that the world owns.
    size_t command;    ///< Where in `buffer` the command for glDrawArraysIndirect is.
} mote_gpu_batch;

/// Writes a GPU world's instance data on the GPU, without waiting for it. The world owns the array, which
/// lasts until the next call or step.
MOTE_API mote_result mote_extract_on_gpu(mote_world* world, const mote_extract_options* options,
                                         const mote_gpu_batch** batches, size_t* count, mote_error* error);

#include <mote/detail/end.h>
