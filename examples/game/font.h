// Filled boxes, and text in a font of three by five pixels.
#ifndef GAME_FONT_H
#define GAME_FONT_H

#include <SDL.h>

#include <stdint.h>

// Colours are 0xRRGGBB.
void set_colour(SDL_Renderer *renderer, uint32_t colour, uint8_t alpha);
void draw_box(SDL_Renderer *renderer, SDL_Rect box, uint32_t colour);

// Knows letters, digits and ":-". Each font pixel is `scale` pixels wide.
void draw_text(SDL_Renderer *renderer, SDL_Point at, int scale, uint32_t colour, const char *text);
void draw_centred_text(SDL_Renderer *renderer, SDL_Point at, int scale, uint32_t colour,
                       const char *text);

#endif
