// Plays by keyboard, in a window.
#include "app.h"

enum {
    MAX_CATCH_UP_FRAMES = 6
};

static SourceId menu_for(SDL_Scancode key, SourceId open) {
    const SDL_Scancode keys[] = {[PAUSE] = SDL_SCANCODE_P,
                                 [SHOP] = SDL_SCANCODE_B,
                                 [INVENTORY] = SDL_SCANCODE_I,
                                 [MAP] = SDL_SCANCODE_M,
                                 [SETTINGS] = SDL_SCANCODE_O};
    for (int id = PAUSE; id <= SETTINGS; id++) {
        if (key == keys[id]) {
            return (SourceId)id;
        }
    }
    return key == SDL_SCANCODE_ESCAPE ? open : NO_MENU;
}

// False if the player quits.
static bool press(App *app, SDL_KeyboardEvent event, Controls *controls, MenuKeys *keys) {
    SDL_Scancode key = event.keysym.scancode;
    keys->move.x = (key == SDL_SCANCODE_RIGHT) - (key == SDL_SCANCODE_LEFT);
    keys->move.y = (key == SDL_SCANCODE_DOWN) - (key == SDL_SCANCODE_UP);
    if (event.repeat) {
        return true;
    }
    controls->toggle_torch |= key == SDL_SCANCODE_F;
    controls->launch_firework |= key == SDL_SCANCODE_SPACE;
    keys->confirm |= key == SDL_SCANCODE_RETURN;
    keys->toggle = keys->toggle ? keys->toggle : menu_for(key, app->ui.wanted);
    if (key == SDL_SCANCODE_R && app->game.outcome != PLAYING) {
        app->game = manager_start(&app->world);
    }
    return key != SDL_SCANCODE_ESCAPE || app->ui.wanted != NO_MENU;
}

// Presses stay in `controls` and `keys` until a frame has used them.
static bool read_keyboard(App *app, Controls *controls, MenuKeys *keys) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && !press(app, event.key, controls, keys))) {
            return false;
        }
    }
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    controls->movement.x = (float)((held[SDL_SCANCODE_RIGHT] | held[SDL_SCANCODE_D]) -
                                   (held[SDL_SCANCODE_LEFT] | held[SDL_SCANCODE_A]));
    controls->movement.y = (float)((held[SDL_SCANCODE_DOWN] | held[SDL_SCANCODE_S]) -
                                   (held[SDL_SCANCODE_UP] | held[SDL_SCANCODE_W]));
    return true;
}

static void run(App *app) {
    Controls controls = {0};
    MenuKeys keys = {0};
    for (uint64_t played = 0; read_keyboard(app, &controls, &keys); SDL_Delay(1)) {
        uint64_t due = SDL_GetTicks64() * FRAMES_PER_SECOND / 1000;
        for (uint64_t i = 0; played + i < due && i < MAX_CATCH_UP_FRAMES; i++) {
            app_update(app, controls, keys);
            controls = (Controls){.movement = controls.movement};
            keys = (MenuKeys){0};
        }
        if (played != due) {
            played = due;
            app_draw(app);
        }
    }
}

bool play_in_window(Options options) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(FIELD_WIDTH, FIELD_HEIGHT, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) == 0) {
        SDL_RenderSetLogicalSize(renderer, FIELD_WIDTH, FIELD_HEIGHT);
        SDL_SetWindowTitle(window, "Torchlight");
    }
    App app;
    bool ok = app_create(&app, options, renderer);
    if (ok) {
        run(&app);
        app_print_summary(&app);
    }
    ok = app_destroy(&app) && ok;
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return ok;
}
