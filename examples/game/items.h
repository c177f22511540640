// What the shop sells, and what the player has bought.
#ifndef GAME_ITEMS_H
#define GAME_ITEMS_H

#include "manager.h"

enum {
    CATALOGUE_SIZE = 240,
    BAG_SIZE = 8,
};

typedef enum ItemKind {
    ITEM_BATTERY,
    ITEM_FIREWORK,
    ITEM_HEART,
} ItemKind;

typedef struct Item {
    ItemKind kind;
    int amount; // seconds, fireworks or hearts
    int price;  // in points
} Item;

typedef struct Bag {
    Item items[BAG_SIZE];
    int count;
} Bag;

Item catalogue_item(int index);

// False if the score or the bag is too small.
bool bag_buy(Bag *bag, Manager *game, Item item);

// Does nothing if there is no such item.
void bag_use(Bag *bag, Manager *game, int index);

#endif
