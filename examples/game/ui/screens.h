// Tells weir how each screen is built, shown, measured and destroyed.
#ifndef GAME_SCREENS_H
#define GAME_SCREENS_H

#include "ui/ui.h"

bool screens_register(Ui *ui);

#endif
