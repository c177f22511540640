// Torchlight: last until dawn among the ghosts, with a torch and three fireworks.
#include "hud.h"
#include "scene.h"
#include "script.h"

#include <inttypes.h>
#include <stdio.h>

static const char usage[] = "usage: torchlight [--seed N] [--script [--screenshot FILE.bmp]]\n";

typedef struct Options {
    uint64_t seed;
    bool script;
    const char *screenshot;
} Options;

static bool parse_options(int argc, char **argv, Options *options) {
    for (int i = 1; i < argc; i++) {
        char *end = NULL;
        if (strcmp(argv[i], "--script") == 0) {
            options->script = true;
        } else if (strcmp(argv[i], "--screenshot") == 0 && i + 1 < argc) {
            options->screenshot = argv[++i];
        } else if (strcmp(argv[i], "--seed") == 0 && i + 1 < argc) {
            options->seed = SDL_strtoull(argv[++i], &end, 10);
            if (*end || end == argv[i]) {
                return false;
            }
        } else {
            return false;
        }
    }
    return options->script || !options->screenshot;
}

static void draw(const Sprites *sprites, const Manager *game) {
    draw_scene(sprites, game);
    draw_hud(sprites, game);
    SDL_RenderPresent(sprites->renderer);
}

// False once the player quits. Presses stay in `input` until a frame has used them.
static bool read_keyboard(Manager *game, Controls *input) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Scancode key = event.type == SDL_KEYDOWN && !event.key.repeat
                               ? event.key.keysym.scancode
                               : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) {
            return false;
        }
        input->toggle_torch |= key == SDL_SCANCODE_F;
        input->launch_firework |= key == SDL_SCANCODE_SPACE;
        if (key == SDL_SCANCODE_R && game->outcome != PLAYING) {
            *game = manager_start(game->world);
        }
    }
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    input->movement.x = (float)((held[SDL_SCANCODE_RIGHT] | held[SDL_SCANCODE_D]) -
                                (held[SDL_SCANCODE_LEFT] | held[SDL_SCANCODE_A]));
    input->movement.y = (float)((held[SDL_SCANCODE_DOWN] | held[SDL_SCANCODE_S]) -
                                (held[SDL_SCANCODE_UP] | held[SDL_SCANCODE_W]));
    return true;
}

static bool play_in_window(Manager *game) {
    enum {
        MAX_CATCH_UP_FRAMES = 6
    };
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    Sprites sprites;
    if (SDL_Init(SDL_INIT_VIDEO) ||
        SDL_CreateWindowAndRenderer(FIELD_WIDTH, FIELD_HEIGHT, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) ||
        SDL_RenderSetLogicalSize(renderer, FIELD_WIDTH, FIELD_HEIGHT) ||
        !sprites_load(&sprites, renderer)) {
        return false;
    }
    SDL_SetWindowTitle(window, "Torchlight");
    uint64_t played = 0;
    for (Controls input = {0}; read_keyboard(game, &input);) {
        uint64_t due = SDL_GetTicks64() * FRAMES_PER_SECOND / 1000;
        if (played == due) {
            SDL_Delay(1);
            continue;
        }
        for (int i = 0; played + (uint64_t)i < due && i < MAX_CATCH_UP_FRAMES; i++) {
            manager_update(game, input);
            input = (Controls){.movement = input.movement};
        }
        played = due;
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
        SDL_RenderClear(renderer);
        draw(&sprites, game);
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return true;
}

// How good a screenshot this frame would make: ghosts, the beam, and a shell in full bloom.
static size_t spectacle(const Manager *game, int frames_since_burst) {
    const World *world = game->world;
    size_t ghosts = weir_pool_get_counts(world->pools[GHOSTS]).live;
    size_t sparks = weir_pool_get_counts(world->pools[SPARKS]).live;
    return frames_since_burst == 24 && game->torch_on ? ghosts * sparks * (size_t)game->fireworks
                                                      : 0;
}

static bool play_script(Manager *game, const char *screenshot) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, FIELD_WIDTH, FIELD_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    Sprites sprites;
    bool ok = renderer && sprites_load(&sprites, renderer);
    size_t best = 0;
    for (int since_burst = 0; ok && game->outcome == PLAYING;) {
        manager_update(game, script_controls(game));
        since_burst = weir_pool_get_counts(game->world->pools[ROCKETS]).live ? 0 : since_burst + 1;
        if (screenshot && spectacle(game, since_burst) > best) {
            best = spectacle(game, since_burst);
            draw(&sprites, game);
        }
    }
    ok = ok && (!screenshot || SDL_SaveBMP(surface, screenshot) == 0);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
    return ok;
}

static void print_summary(const Manager *game) {
    static const char *const outcomes[] = {[PLAYING] = "Left", [WON] = "Won", [LOST] = "Lost"};
    printf("%s after %d s: score %d, %d of %d hearts, battery %d of %d.\n\n",
           outcomes[game->outcome], game->frame / FRAMES_PER_SECOND, game->score, game->hearts,
           MAX_HEARTS, manager_battery_level(game), BATTERY_BARS);
    printf("%-10s%8s%8s%8s%9s%8s%9s\n", "pool", "live", "idle", "peak", "created", "misses",
           "bytes");
    for (int id = 0; id < POOL_COUNT; id++) {
        weir_pool_counts counts = weir_pool_get_counts(game->world->pools[id]);
        printf("%-10s%8zu%8zu%8zu%9" PRIu64 "%8" PRIu64 "%9zu\n", world_pool_name((PoolId)id),
               counts.live, counts.idle, counts.peak, counts.created, counts.misses, counts.bytes);
    }
}

int main(int argc, char **argv) {
    Options options = {.seed = 1};
    World world;
    if (!parse_options(argc, argv, &options)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    if (!world_create(&world, options.seed)) {
        return 1;
    }
    Manager game = manager_start(&world);
    bool ok = options.script ? play_script(&game, options.screenshot) : play_in_window(&game);
    if (ok) {
        print_summary(&game);
    } else {
        (void)fprintf(stderr, "torchlight: %s\n", SDL_GetError());
    }
    world_destroy(&world);
    SDL_Quit();
    return !ok;
}
