#include "ui/widget.h"

Widget *widget_create(SDL_Renderer *renderer, SDL_Rect box) {
    SDL_Texture *canvas = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                            SDL_TEXTUREACCESS_TARGET, box.w, box.h);
    Widget *widget = canvas ? SDL_malloc(sizeof *widget) : NULL;
    if (!widget) {
        SDL_DestroyTexture(canvas);
        return NULL;
    }
    SDL_SetTextureBlendMode(canvas, SDL_BLENDMODE_BLEND);
    *widget = (Widget){.box = box, .canvas = canvas};
    return widget;
}

void widget_destroy(Widget *widget) {
    widget_set_parent(widget, NULL);
    SDL_DestroyTexture(widget->canvas);
    SDL_free(widget);
}

void widget_set_parent(Widget *widget, Widget *parent) {
    if (widget->parent) {
        *widget->link = widget->next;
        if (widget->next) {
            widget->next->link = widget->link;
        }
    }
    widget->parent = parent;
    if (parent) {
        widget->link = &parent->first_child;
        widget->next = parent->first_child;
        if (widget->next) {
            widget->next->link = &widget->next;
        }
        parent->first_child = widget;
    }
}

size_t widget_bytes(const Widget *widget) {
    uint32_t format = 0;
    int width = 0;
    int height = 0;
    SDL_QueryTexture(widget->canvas, &format, NULL, &width, &height);
    return sizeof *widget + (size_t)width * (size_t)height * SDL_BYTESPERPIXEL(format);
}

void widget_begin_paint(SDL_Renderer *renderer, const Widget *widget) {
    SDL_SetRenderTarget(renderer, widget->canvas);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
    SDL_RenderClear(renderer);
}

void widget_end_paint(SDL_Renderer *renderer) {
    SDL_SetRenderTarget(renderer, NULL);
}

void widget_draw(SDL_Renderer *renderer, const Widget *widget, SDL_Point origin, uint8_t alpha) {
    if (widget->visible) {
        SDL_Rect box = {origin.x + widget->box.x, origin.y + widget->box.y, widget->box.w,
                        widget->box.h};
        SDL_SetTextureAlphaMod(widget->canvas, alpha);
        SDL_RenderCopy(renderer, widget->canvas, NULL, &box);
        for (const Widget *child = widget->first_child; child; child = child->next) {
            widget_draw(renderer, child, (SDL_Point){box.x, box.y}, alpha);
        }
    }
}
