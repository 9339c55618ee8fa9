// Breakout in C, on SDL2, in pixels with y down. It plays itself until the mouse moves. With an argument, it
// closes after that many frames.

#include <stdlib.h>

#include <SDL.h>
#include <SDL_opengl.h>

#include <mote/mote.h>

enum { WIDTH = 960, HEIGHT = 640, COLUMNS = 12, ROWS = 6, BRICK_WIDTH = 80, BRICK_HEIGHT = 30, TOP = 90 };
enum { PADDLE_Y = 590, PADDLE_WIDTH = 130, SPEED = 620 };

/// In sRGB, as the window takes it.
static const mote_color row_colors[ROWS] = {{1, 0.3f, 0.45f, 1}, {1, 0.55f, 0.25f, 1},
                                            {1, 0.82f, 0.3f, 1}, {0.35f, 0.9f, 0.55f, 1},
                                            {0.25f, 0.7f, 1, 1}, {0.62f, 0.45f, 1, 1}};

static mote_error error;
static mote_world* world;
static mote_instance ball, shatter;
static float x = 300, y = 500, vx = 380, vy = -SPEED, paddle = WIDTH / 2;
static bool broken[ROWS][COLUMNS], by_hand;

static void check(mote_result result) {
    if (result == MOTE_OK) return;
    SDL_Log("%s", error.message);
    exit(1);
}

static mote_instance play(const char* path, float at_x, float at_y) {
    mote_effect* effect;
    check(mote_effect_load(path, NULL, &effect, &error));
    mote_play_options options = mote_default_play_options();
    options.transform = mote_transform_at(at_x, at_y, 0);
    options.keep = true;
    mote_instance instance;
    check(mote_play(world, effect, &options, &instance, &error));
    mote_effect_destroy(effect);  // The instance keeps it alive.
    return instance;
}

/// One instance serves every brick.
static void break_brick(int row, int column) {
    const mote_color c = row_colors[row];
    mote_emission burst = mote_default_emission();
    burst.position = (mote_vec3){(column + 0.5f) * BRICK_WIDTH, TOP + (row + 0.5f) * BRICK_HEIGHT, 0};
    burst.color = (mote_color){SDL_powf(c.r, 2.2f), SDL_powf(c.g, 2.2f), SDL_powf(c.b, 2.2f), 1};
    burst.count = 90;
    for (uint32_t emitter = 0; emitter < 2; ++emitter)
        check(mote_emit(world, shatter, emitter, &burst, 1, &error));
    broken[row][column] = true;
    if (!memchr(broken, false, sizeof broken)) memset(broken, false, sizeof broken);
}

static void update(float dt) {
    x += vx * dt;
    y += vy * dt;
    if (!by_hand) paddle = x + 45 * SDL_sinf(x * 0.01f + y * 0.003f);
    if ((x < 0 && vx < 0) || (x > WIDTH && vx > 0)) vx = -vx;
    if (y < 0) vy = SPEED;
    if (y > PADDLE_Y && vy > 0 && SDL_fabsf(x - paddle) < PADDLE_WIDTH / 2) {
        vx = (x - paddle) * 10;
        vy = -SPEED;
    }
    const int row = (int)SDL_floorf((y - TOP) / BRICK_HEIGHT), column = (int)SDL_floorf(x / BRICK_WIDTH);
    if (row >= 0 && row < ROWS && column >= 0 && column < COLUMNS && !broken[row][column]) {
        break_brick(row, column);
        vy = -vy;
    }

    const bool lost = y > HEIGHT;
    if (lost) x = paddle, y = PADDLE_Y, vy = -SPEED;
    const mote_transform at = mote_transform_at(x, y, 0);
    check((lost ? mote_teleport : mote_set_transform)(world, ball, &at, &error));
    check(mote_step(world, dt, &error));
}

static void fill(int left, int top, int width, int height, mote_color color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(left, HEIGHT - top - height, width, height);
    glClearColor(color.r, color.g, color.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void draw(mote_renderer* renderer) {
    fill(0, 0, WIDTH, HEIGHT, (mote_color){0.05f, 0.05f, 0.1f, 1});
    fill((int)paddle - PADDLE_WIDTH / 2, PADDLE_Y, PADDLE_WIDTH, 14, (mote_color){0.9f, 0.93f, 1, 1});
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            if (broken[row][column]) continue;
            fill(column * BRICK_WIDTH + 4, TOP + row * BRICK_HEIGHT + 4, 72, 22, row_colors[row]);
        }
    }

    // Pixels from the top left, and 5,000 of them in depth either way.
    const float pixels[16] = {2.0f / WIDTH, 0, 0, 0, 0, -2.0f / HEIGHT, 0, 0, 0, 0, -0.0002f, 0, -1, 1, 0, 1};
    mote_draw_options options = mote_default_draw_options();
    memcpy(options.camera.projection, pixels, sizeof pixels);
    options.target = MOTE_ENCODING_PLAIN;
    options.depth_test = false;
    check(mote_draw(renderer, world, &options, &error));
}

int main(int argc, char** argv) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window* window = SDL_CreateWindow("Mote in a 2D game", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_GL_SetSwapInterval(1);

    mote_renderer* renderer;
    check(mote_renderer_create((mote_gl_loader)SDL_GL_GetProcAddress, NULL, &renderer, &error));
    check(mote_world_create(NULL, &world, &error));
    ball = play(EFFECTS "/ball.toml", x, y);
    shatter = play(EFFECTS "/shatter.toml", 0, 0);

    Uint32 before = SDL_GetTicks();
    for (long frames = argc > 1 ? atol(argv[1]) : -1; frames != 0 && !SDL_QuitRequested(); --frames) {
        for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_QUIT + 1, SDL_LASTEVENT) > 0;) {
            if (event.type == SDL_MOUSEMOTION && event.motion.xrel != 0)
                by_hand = true, paddle = event.motion.x;
        }
        const Uint32 now = SDL_GetTicks();
        update(SDL_min(now - before, 30) / 1000.0f);
        before = now;
        draw(renderer);
        SDL_GL_SwapWindow(window);
    }

    mote_world_destroy(world);
    mote_renderer_destroy(renderer);
    SDL_Quit();
    return 0;
}
