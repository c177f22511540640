#include "items.h"

Item catalogue_item(int index) {
    static const int unit_prices[] = {[ITEM_BATTERY] = 3, [ITEM_FIREWORK] = 50, [ITEM_HEART] = 120};
    ItemKind kind = (ItemKind)(index % 3);
    int amount = (1 + index * 3 / CATALOGUE_SIZE) * (kind == ITEM_BATTERY ? 20 : 1);
    return (Item){kind, amount, amount * unit_prices[kind] + index * 37 % 41};
}

bool bag_buy(Bag *bag, Manager *game, Item item) {
    if (game->score < item.price || bag->count == BAG_SIZE) {
        return false;
    }
    game->score -= item.price;
    bag->items[bag->count++] = item;
    return true;
}

void bag_use(Bag *bag, Manager *game, int index) {
    if (index >= bag->count) {
        return;
    }
    Item item = bag->items[index];
    memmove(&bag->items[index], &bag->items[index + 1],
            (size_t)(--bag->count - index) * sizeof item);
    manager_supply(game, item.kind == ITEM_BATTERY ? (float)item.amount : 0,
                   item.kind == ITEM_FIREWORK ? item.amount : 0,
                   item.kind == ITEM_HEART ? item.amount : 0);
}
