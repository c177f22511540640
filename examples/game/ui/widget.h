// A very small retained toolkit: a tree of widgets, each with a texture of its own to paint on.
#ifndef GAME_WIDGET_H
#define GAME_WIDGET_H

#include <weir/weir.h>

#include <SDL.h>

typedef struct Widget {
    struct Widget *parent;
    struct Widget *first_child;
    struct Widget *next;
    struct Widget **link; // the pointer that points here
    SDL_Rect box;         // within the parent
    SDL_Texture *canvas;
    SDL_Texture *art; // its asset
    weir_child_pool children;
    weir_child_pool battery;
    void *user;
    SDL_Point battery_at; // where the battery bar goes when this widget has it
    bool visible;
} Widget;

// NULL on failure.
Widget *widget_create(SDL_Renderer *renderer, SDL_Rect box);
void widget_destroy(Widget *widget);

// `parent` may be NULL.
void widget_set_parent(Widget *widget, Widget *parent);

size_t widget_bytes(const Widget *widget);

// Drawing goes to the cleared canvas until widget_end_paint.
void widget_begin_paint(SDL_Renderer *renderer, const Widget *widget);
void widget_end_paint(SDL_Renderer *renderer);

void widget_draw(SDL_Renderer *renderer, const Widget *widget, SDL_Point origin, uint8_t alpha);

#endif
