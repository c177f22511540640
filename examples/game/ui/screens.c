#include "ui/screens.h"

#include "ui/paint.h"

static const struct {
    const char *name;
    const char *art;
    SDL_Rect box;
} screen_specs[SOURCE_COUNT] = {
    [PAUSE] = {"Pause", ART_PANEL, {300, 170, 360, 220}},
    [SHOP] = {"Shop", ART_PANEL, {50, 62, 860, 446}},
    [INVENTORY] = {"Inventory", ART_PANEL, {260, 90, 440, 380}},
    [MAP] = {"Map", ART_TERRAIN, {20, 62, 920, 446}},
    [SETTINGS] = {"Settings", ART_PANEL, {260, 170, 440, 180}},
    [HUD] = {"Hud", ART_ICONS, {0, 0, FIELD_WIDTH, 60}},
    [BATTERY_BAR] = {"BatteryBar", NULL, {0, 0, 92, 30}},
    [SHOP_CELL] = {"ShopCell", ART_ICONS, {0, 0, 39, 29}},
    [BAG_ROW] = {"BagRow", ART_ICONS, {0, 0, 400, 34}},
};

// A screen borrows the one battery bar for as long as its lease lasts.
static bool add_child_pools(const Ui *ui, SourceId id, Widget *widget, weir_instance owner) {
    weir_child_pool_desc children = {.owner = owner,
                                     .source = ui->sources[id == SHOP ? SHOP_CELL : BAG_ROW],
                                     .mode = id == SHOP ? WEIR_DESTROY_WITH_OWNER
                                                        : WEIR_USE_CHILD_POLICY};
    weir_child_pool_desc battery = {.owner = owner, .source = ui->sources[BATTERY_BAR]};
    widget->battery_at = id == HUD ? (SDL_Point){20, 18} : (SDL_Point){328, 16};
    return ((id != SHOP && id != INVENTORY) ||
            weir_child_pool_create(&children, &widget->children) == WEIR_OK) &&
           ((id != HUD && id != INVENTORY) ||
            weir_child_pool_create(&battery, &widget->battery) == WEIR_OK);
}

static void *instantiate(const weir_build *build, void *user) {
    const ScreenContext *context = user;
    Widget *widget = widget_create(context->ui->renderer, screen_specs[context->id].box);
    if (!widget) {
        return NULL;
    }
    widget->art = build->asset;
    widget_set_parent(widget, build->argument);
    if (!add_child_pools(context->ui, context->id, widget, build->instance)) {
        widget_destroy(widget);
        return NULL;
    }
    if (context->id < HUD) {
        paint_menu(context->ui, context->id, widget);
    }
    return widget;
}

static void fill_with_children(const Ui *ui, SourceId id, Widget *menu) {
    weir_child_pool_recover_all(menu->children);
    weir_element element;
    int count = id == SHOP ? CATALOGUE_SIZE : ui->bag.count;
    for (int i = 0; i < count && weir_child_pool_request(menu->children, menu, &element) == WEIR_OK;
         i++) {
        Widget *child = weir_element_object(element);
        SDL_Rect box = choice_box(id, i);
        child->box.x = box.x;
        child->box.y = box.y;
        paint_item(ui, child, id == SHOP ? catalogue_item(i) : ui->bag.items[i]);
    }
}

static void refresh_menu(void *payload, void *user) {
    (void)payload;
    const Ui *ui = user;
    Widget *menu = weir_element_object(ui->menu);
    if (ui->open == INVENTORY) {
        fill_with_children(ui, INVENTORY, menu);
    } else if (ui->open == SETTINGS) {
        paint_menu(ui, SETTINGS, menu);
    }
}

static void refresh_battery(void *payload, void *bar) {
    (void)payload;
    const Widget *widget = bar;
    paint_battery(widget->user, widget);
}

// Subscriptions go in the lease scope, so a screen stops listening as soon as it is closed.
static void activate(void *object, weir_element element, void *parent, void *user) {
    const ScreenContext *context = user;
    Ui *ui = context->ui;
    Widget *widget = object;
    widget->visible = true;
    if (context->id == BATTERY_BAR) {
        widget->box.x = ((Widget *)parent)->battery_at.x;
        widget->box.y = ((Widget *)parent)->battery_at.y;
        widget->user = ui;
        paint_battery(ui, widget);
        weir_event_subscribe(ui->battery_changed, weir_element_scope(element), refresh_battery,
                             widget, NULL);
    } else if (context->id < HUD) {
        weir_event_subscribe(ui->menu_changed, weir_element_scope(element), refresh_menu, ui, NULL);
    }
    if (widget->children.bits) {
        fill_with_children(ui, context->id, widget);
    }
    if (widget->battery.bits) {
        weir_element bar;
        weir_child_pool_request(widget->battery, widget, &bar);
    }
}

static void reparent(void *object, void *parent, void *user) {
    (void)user;
    widget_set_parent(object, parent);
}

static void deactivate(void *object, void *user) {
    (void)user;
    ((Widget *)object)->visible = false;
}

static weir_size measure(void *object, void *user) {
    (void)user;
    return (weir_size){.bytes = widget_bytes(object), .nodes = 1};
}

static void destroy(void *object, void *user) {
    (void)user;
    widget_destroy(object);
}

bool screens_register(Ui *ui) {
    for (int id = PAUSE; id < SOURCE_COUNT; id++) {
        ui->contexts[id] = (ScreenContext){ui, (SourceId)id};
        weir_source_desc desc = {.name = screen_specs[id].name,
                                 .asset_key = screen_specs[id].art,
                                 .max_live = id <= HUD ? 1 : 0,
                                 .unique = id == BATTERY_BAR,
                                 .instantiate = instantiate,
                                 .reparent = reparent,
                                 .activate = activate,
                                 .deactivate = deactivate,
                                 .measure = measure,
                                 .destroy = destroy,
                                 .user = &ui->contexts[id]};
        if (weir_source_create(ui->runtime, &desc, &ui->sources[id]) != WEIR_OK) {
            return false;
        }
    }
    return true;
}
