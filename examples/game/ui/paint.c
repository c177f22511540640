#include "ui/paint.h"

#include "font.h"

#define INK 0xE8ECF8
#define DIM 0x8890A8
#define GOLD 0xFFD050
#define SLATE 0x101628

SDL_Rect choice_box(SourceId menu, int index) {
    if (menu == SHOP) {
        return (SDL_Rect){21 + index % SHOP_COLUMNS * 41, 58 + index / SHOP_COLUMNS * 31, 39, 29};
    }
    return (SDL_Rect){20, 64 + index * 38, 400, 34};
}

static void draw_icons(const Ui *ui, const Widget *hud, ItemKind kind, int x, int count,
                       int slots) {
    for (int i = 0; i < slots; i++) {
        draw_icon(ui->renderer, hud->art, kind, (SDL_Rect){x + 34 * i, 18, 30, 30},
                  i < count ? 255 : 70);
    }
}

void paint_hud(const Ui *ui, const Widget *hud) {
    const Manager *game = ui->game;
    char text[64];
    int left = NIGHT_SECONDS - game->frame / FRAMES_PER_SECOND;
    SDL_snprintf(text, sizeof text, "Score %d   Dawn in %d:%02d", game->score, left / 60,
                 left % 60);
    widget_begin_paint(ui->renderer, hud);
    draw_icons(ui, hud, ITEM_FIREWORK, 130, game->fireworks, MAX_FIREWORKS);
    draw_icons(ui, hud, ITEM_HEART, FIELD_WIDTH - 186, game->hearts, MAX_HEARTS);
    draw_centred_text(ui->renderer, (SDL_Point){FIELD_WIDTH / 2, 23}, 4, INK, text);
    widget_end_paint(ui->renderer);
}

void paint_battery(const Ui *ui, const Widget *bar) {
    SDL_Renderer *renderer = ui->renderer;
    widget_begin_paint(renderer, bar);
    draw_box(renderer, (SDL_Rect){0, 0, 86, 30}, INK);
    draw_box(renderer, (SDL_Rect){86, 9, 5, 12}, INK);
    draw_box(renderer, (SDL_Rect){3, 3, 80, 24}, SLATE);
    for (int i = 0; i < ui->battery_level; i++) {
        draw_box(renderer, (SDL_Rect){7 + i * 15, 6, 12, 18},
                 ui->battery_level > 1 ? 0x60E080 : 0xF0485C);
    }
    widget_end_paint(renderer);
}

static void draw_setting(SDL_Renderer *renderer, int index, const char *name, bool on) {
    SDL_Rect box = choice_box(SETTINGS, index);
    draw_box(renderer, box, SLATE);
    draw_text(renderer, (SDL_Point){box.x + 12, box.y + 10}, 3, INK, name);
    draw_text(renderer, (SDL_Point){box.x + 350, box.y + 10}, 3, on ? GOLD : DIM,
              on ? "on" : "off");
}

void paint_menu(const Ui *ui, SourceId id, const Widget *menu) {
    static const char *const keys[] = {"P  go on", "B  shop", "I  inventory", "M  map",
                                       "O  settings"};
    SDL_Renderer *renderer = ui->renderer;
    widget_begin_paint(renderer, menu);
    SDL_RenderCopy(renderer, menu->art, NULL, NULL);
    set_colour(renderer, DIM, SDL_ALPHA_OPAQUE);
    SDL_RenderDrawRect(renderer, NULL);
    draw_text(renderer, (SDL_Point){20, 18}, 5, INK, weir_source_get_stats(ui->sources[id]).name);
    if (id == PAUSE) {
        for (int i = 0; i < (int)SDL_arraysize(keys); i++) {
            draw_text(renderer, (SDL_Point){20, 68 + i * 28}, 3, DIM, keys[i]);
        }
    } else if (id == SHOP) {
        draw_text(renderer, (SDL_Point){140, 28}, 3, DIM, "Arrows choose   Enter buys with points");
    } else if (id == SETTINGS) {
        draw_setting(renderer, 0, "Spark trails", ui->settings.spark_trails);
        draw_setting(renderer, 1, "Help line", ui->settings.help_line);
    }
    widget_end_paint(renderer);
}

void paint_item(const Ui *ui, const Widget *cell_or_row, Item item) {
    static const char *const units[] = {"seconds of light", "in fireworks", "in hearts"};
    SDL_Renderer *renderer = ui->renderer;
    char text[48];
    widget_begin_paint(renderer, cell_or_row);
    draw_box(renderer, (SDL_Rect){0, 0, cell_or_row->box.w, cell_or_row->box.h}, SLATE);
    if (cell_or_row->box.w == choice_box(SHOP, 0).w) {
        draw_icon(renderer, cell_or_row->art, item.kind, (SDL_Rect){4, 3, 10, 10},
                  SDL_ALPHA_OPAQUE);
        draw_text(renderer, (SDL_Point){18, 3}, 2, INK, SDL_itoa(item.amount, text, 10));
        draw_centred_text(renderer, (SDL_Point){20, 16}, 2, GOLD, SDL_itoa(item.price, text, 10));
    } else {
        SDL_snprintf(text, sizeof text, "%d %s", item.amount, units[item.kind]);
        draw_icon(renderer, cell_or_row->art, item.kind, (SDL_Rect){8, 7, 20, 20},
                  SDL_ALPHA_OPAQUE);
        draw_text(renderer, (SDL_Point){40, 10}, 3, INK, text);
    }
    widget_end_paint(renderer);
}

void draw_captions(const Ui *ui) {
    const Manager *game = ui->game;
    if (ui->settings.help_line) {
        char text[128];
        SDL_snprintf(text, sizeof text,
                     "Arrows move   F torch   Space firework   P pause   %d sparks live",
                     (int)weir_pool_get_counts(game->world->pools[SPARKS]).live);
        draw_text(ui->renderer, (SDL_Point){20, FIELD_HEIGHT - 22}, 2, DIM, text);
    }
    const char *banner = game->outcome == WON ? "You saw the dawn" : "The ghosts got you";
    if (ui->wanted != ui->open) {
        draw_centred_text(ui->renderer, (SDL_Point){FIELD_WIDTH / 2, 260}, 4, DIM, "Loading");
    } else if (game->outcome != PLAYING) {
        draw_centred_text(ui->renderer, (SDL_Point){FIELD_WIDTH / 2, 200}, 12, INK, banner);
        draw_centred_text(ui->renderer, (SDL_Point){FIELD_WIDTH / 2, 300}, 4, DIM, "R plays again");
    }
}

static void draw_marker(const Ui *ui, const Widget *map, Vec at, uint32_t colour) {
    SDL_Rect box = {map->box.x + map->box.w / 2 + (int)((at.x - FIELD_WIDTH / 2.0F) * 0.35F) - 3,
                    map->box.y + map->box.h / 2 + (int)((at.y - FIELD_HEIGHT / 2.0F) * 0.35F) - 3,
                    6, 6};
    draw_box(ui->renderer, box, colour);
}

void draw_cursor(const Ui *ui, const Widget *menu) {
    if (ui->open == MAP) {
        weir_pool_iter it = weir_pool_iterate(ui->game->world->pools[GHOSTS]);
        for (const Ghost *each; (each = weir_pool_next(&it));) {
            draw_marker(ui, menu, each->at, INK);
        }
        draw_marker(ui, menu, ui->game->world->player.at, GOLD);
    } else if (ui->open == INVENTORY && !ui->bag.count) {
        draw_text(ui->renderer, (SDL_Point){menu->box.x + 20, menu->box.y + 74}, 3, DIM,
                  "Empty   B opens the shop");
    } else if (ui->open != PAUSE) {
        SDL_Rect box = choice_box(ui->open, ui->cursor);
        set_colour(ui->renderer, GOLD, SDL_ALPHA_OPAQUE);
        SDL_RenderDrawRect(
            ui->renderer,
            &(SDL_Rect){menu->box.x + box.x - 1, menu->box.y + box.y - 1, box.w + 2, box.h + 2});
    }
}
