#include "font.h"

#include <string.h>

enum {
    COLUMNS = 3,
    ROWS = 5,
    ADVANCE = COLUMNS + 1,
};

// One octal digit for each row, from the top.
static const char characters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:-";
static const uint16_t glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122,
                                  075757, 075717, 025755, 065656, 034443, 065556, 074647, 074644,
                                  034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                  025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552,
                                  055775, 055255, 055222, 071247, 002020, 000700};

void set_colour(SDL_Renderer *renderer, uint32_t colour, uint8_t alpha) {
    SDL_SetRenderDrawColor(renderer, (uint8_t)(colour >> 16), (uint8_t)(colour >> 8),
                           (uint8_t)colour, alpha);
}

void draw_box(SDL_Renderer *renderer, SDL_Rect box, uint32_t colour) {
    set_colour(renderer, colour, SDL_ALPHA_OPAQUE);
    SDL_RenderFillRect(renderer, &box);
}

void draw_text(SDL_Renderer *renderer, SDL_Point at, int scale, uint32_t colour, const char *text) {
    for (; *text; text++, at.x += ADVANCE * scale) {
        const char *known = strchr(characters, SDL_toupper(*text));
        for (int pixel = 0; known && pixel < COLUMNS * ROWS; pixel++) {
            if (glyphs[known - characters] >> (COLUMNS * ROWS - 1 - pixel) & 1) {
                SDL_Rect box = {at.x + pixel % COLUMNS * scale, at.y + pixel / COLUMNS * scale,
                                scale, scale};
                draw_box(renderer, box, colour);
            }
        }
    }
}

void draw_centred_text(SDL_Renderer *renderer, SDL_Point at, int scale, uint32_t colour,
                       const char *text) {
    at.x -= ((int)strlen(text) * ADVANCE - 1) * scale / 2;
    draw_text(renderer, at, scale, colour, text);
}
