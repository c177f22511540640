// The window, the runtime, and the way from one screen to another.
#ifndef PILOT_APP_H
#define PILOT_APP_H

#include "screens/screens.h"
#include "store.h"

typedef struct Options {
    gboolean script;
    gboolean rehearse;
    gboolean snapshots;
    gboolean steady_clock; // only the script moves the runtime's clock
    int seed;
    int visits;
    char *record_to; // a folder, or NULL
} Options;

// A page, or the dialog over it. Each is an owner of the navigation bar while it is open.
typedef struct Layer {
    weir_element screen;
    weir_element bar;
    Placement bar_placement; // its address names the owner, and its item is the open screen
} Layer;

struct App {
    Options options;
    Store *store;
    weir_runtime *runtime;
    weir_recorder *recorder;
    ViewSource sources[VIEW_COUNT];
    GtkWidget *window;
    GtkWidget *pages;
    GtkWidget *overlay;
    Layer page;
    Layer dialog;
    uint64_t skipped_ns;   // by which the runtime's clock is ahead of the real one
    guint tick_timer;      // or 0
    void *awaiting_layout; // the instance that was built since the last frame, or NULL
    uint64_t frame_start_ns;
    guint views_built;
    int problems; // diagnostics from weir
};

// Opens the window at Today. GTK must be initialised. Call app_destroy whatever this returns.
bool app_create(App *app, Options options);

// The processor time that this thread has used, which other programs cannot add to.
uint64_t app_work_ns(void);

// False if weir reported anything, at any time.
bool app_destroy(App *app);

// Closes the dialog, if there is one, and opens a screen.
void app_open(App *app, ViewId screen);
void app_close_dialog(App *app);

// The screen on top.
ViewId app_current(const App *app);

// Applies the policies of whatever has been closed. Outside a script, the main loop does so.
void app_settle(App *app);

// Returns once the window has been drawn, and the display has finished with it.
void app_draw(App *app);

// Writes NAME.json into the recording's folder.
void app_snapshot(App *app, const char *name);

// A child pool of rows, whose owner and source this fills in.
weir_child_pool app_create_rows(View *owner, ViewId row, weir_child_pool_desc desc);
void app_add_row(weir_child_pool rows, GtkWidget *parent, guint item);

#endif
