// What each screen looks like.
#ifndef GAME_PAINT_H
#define GAME_PAINT_H

#include "ui/ui.h"

// These paint a widget's canvas.
void paint_hud(const Ui *ui, const Widget *hud);
void paint_battery(const Ui *ui, const Widget *bar);
void paint_menu(const Ui *ui, SourceId id, const Widget *menu);
void paint_item(const Ui *ui, const Widget *cell_or_row, Item item);

// These draw on the screen.
void draw_captions(const Ui *ui);
void draw_cursor(const Ui *ui, const Widget *menu);

// Where a menu's `index`th choice is, within it.
SDL_Rect choice_box(SourceId menu, int index);

#endif
