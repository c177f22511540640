// A player that needs no keyboard. The world's seed decides all that it does.
#ifndef GAME_SCRIPT_H
#define GAME_SCRIPT_H

#include "manager.h"

Controls script_controls(const Manager *game);

#endif
