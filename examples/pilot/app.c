#include "app.h"

#include "heap.h"

#include <errno.h>
#include <time.h>

enum {
    WINDOW_WIDTH = 960,
    WINDOW_HEIGHT = 640,
    TICK_LIMIT_NS = 4000000,
};

uint64_t app_work_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

// A script's time is its work, and the stays that it skips.
static uint64_t now_ns(void *user) {
    const App *app = user;
    if (app->options.steady_clock) {
        return app->skipped_ns;
    }
    return app->options.script ? app_work_ns() + app->skipped_ns
                               : (uint64_t)g_get_monotonic_time() * 1000;
}

static void report(const weir_diagnostic *diagnostic, void *user) {
    App *app = user;
    app->problems++;
    g_printerr("pilot: %s: %s\n", diagnostic->call, diagnostic->cause);
}

static weir_env env_of(App *app) {
    return (weir_env){.clock = {now_ns, app}, .diagnostics = {report, app}};
}

static char *recording_path(const App *app, const char *name) {
    return g_strdup_printf("%s/%s.json", app->options.record_to, name);
}

static bool start_recording(App *app) {
    if (g_mkdir_with_parents(app->options.record_to, 0777) != 0) {
        g_printerr("pilot: %s: %s\n", app->options.record_to, g_strerror(errno));
        return false;
    }
    g_autofree char *path = recording_path(app, "trace");
    weir_recorder_desc desc = {.output.path = path, .runtime = app->runtime, .env = env_of(app)};
    return weir_recorder_create(&desc, &app->recorder) == WEIR_OK;
}

static gboolean tick(void *user) {
    App *app = user;
    app->tick_timer = 0;
    weir_runtime_tick(app->runtime, (weir_limit){.time_ns = TICK_LIMIT_NS});
    return G_SOURCE_REMOVE;
}

// The tick comes after GTK has drawn, and a program at rest has no timer at all.
static void wake(uint64_t delay_ns, void *user) {
    App *app = user;
    g_clear_handle_id(&app->tick_timer, g_source_remove);
    guint delay_ms = (guint)MIN(delay_ns / 1000000 + 1, G_MAXINT);
    app->tick_timer = g_timeout_add_full(G_PRIORITY_LOW, delay_ms, tick, app, NULL);
}

static bool create_runtime(App *app) {
    weir_runtime_desc desc = {.name = "pilot",
                              .heap_in_use = heap_in_use,
                              .env = env_of(app),
                              .wake = app->options.script ? NULL : wake,
                              .wake_user = app};
    weir_checks_desc checks = {.automatic = app->options.record_to || app->options.rehearse,
                               .rehearse = app->options.rehearse};
    bool ok = weir_runtime_create(&desc, &app->runtime) == WEIR_OK &&
              weir_runtime_apply_plan(app->runtime, &weir_applied_plan) == WEIR_OK &&
              weir_runtime_set_checks(app->runtime, &checks) == WEIR_OK;
    for (int id = 0; ok && id < VIEW_COUNT; id++) {
        app->sources[id] = (ViewSource){.class = view_classes[id], .app = app};
        ok = view_source_create(app->runtime, &app->sources[id]) == WEIR_OK;
    }
    return ok;
}

static void start_frame(App *app) {
    app->frame_start_ns = now_ns(app);
}

// A new screen's first frame works out the styles and sizes that its build left over.
static void charge_layout(App *app) {
    weir_instance screen =
        weir_instance_from_user_data(app->runtime, g_steal_pointer(&app->awaiting_layout));
    if (screen.bits) {
        weir_instance_add_cost(screen, now_ns(app) - app->frame_start_ns);
    }
}

static void create_window(App *app) {
    app->window = g_object_new(GTK_TYPE_WINDOW, "title", "Organiser", "default-width", WINDOW_WIDTH,
                               "default-height", WINDOW_HEIGHT, NULL);
    // A homogeneous stack would measure its idle pages too.
    app->pages = g_object_new(GTK_TYPE_STACK, "homogeneous", FALSE, "expand", TRUE, NULL);
    app->overlay = g_object_new(GTK_TYPE_OVERLAY, "child", app->pages, NULL);
    GtkWidget *columns = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_pack_end(GTK_BOX(columns), app->overlay, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(app->window), columns);
    app->page.bar_placement.parent = app->dialog.bar_placement.parent = columns;
    gtk_widget_show_all(app->window);
    GdkFrameClock *frames = gtk_widget_get_frame_clock(app->window);
    g_signal_connect_swapped(frames, "before-paint", G_CALLBACK(start_frame), app);
    g_signal_connect_data(frames, "layout", G_CALLBACK(charge_layout), app, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

bool app_create(App *app, Options options) {
    *app = (App){.options = options, .store = store_new()};
    if (!create_runtime(app) || (options.record_to && !start_recording(app))) {
        return false;
    }
    create_window(app);
    app_open(app, TODAY);
    return true;
}

static bool is_open(const Layer *layer) {
    return weir_element_object(layer->screen) != NULL;
}

static void close_layer(Layer *layer) {
    if (is_open(layer)) { // unless GTK has destroyed it
        weir_element_recover(layer->screen);
    }
    if (weir_element_object(layer->bar)) {
        weir_element_recover(layer->bar);
    }
}

bool app_destroy(App *app) {
    app_settle(app); // so that what closes now is not taken to have lingered since the last tick
    close_layer(&app->dialog);
    close_layer(&app->page);
    weir_runtime_destroy(app->runtime);
    weir_recorder_destroy(app->recorder);
    g_clear_handle_id(&app->tick_timer, g_source_remove);
    if (app->window) {
        g_signal_handlers_disconnect_by_data(gtk_widget_get_frame_clock(app->window), app);
        gtk_widget_destroy(app->window);
    }
    g_object_unref(app->store);
    return app->problems == 0;
}

static void open_layer(App *app, Layer *layer, GtkWidget *parent, ViewId screen) {
    close_layer(layer);
    layer->bar_placement.item = screen;
    weir_source_request(app->sources[NAVIGATION_BAR].source, &layer->bar_placement, &layer->bar);
    weir_source_request(app->sources[screen].source, &(Placement){.parent = parent},
                        &layer->screen);
}

void app_open(App *app, ViewId screen) {
    if (view_classes[screen]->kind == VIEW_DIALOG) {
        if (screen != app_current(app)) {
            open_layer(app, &app->dialog, app->overlay, screen);
        }
        return;
    }
    app_close_dialog(app);
    if (screen != app_current(app) || !is_open(&app->page)) {
        open_layer(app, &app->page, app->pages, screen);
    }
}

void app_close_dialog(App *app) {
    close_layer(&app->dialog);
}

ViewId app_current(const App *app) {
    return (ViewId)(is_open(&app->dialog) ? &app->dialog : &app->page)->bar_placement.item;
}

void app_settle(App *app) {
    while (weir_runtime_tick(app->runtime, WEIR_NO_LIMIT) == WEIR_INCOMPLETE) {
    }
}

static void set_flag(bool *flag) {
    *flag = true;
}

void app_draw(App *app) {
    bool drawn = false;
    gulong handler = g_signal_connect_swapped(gtk_widget_get_frame_clock(app->window),
                                              "after-paint", G_CALLBACK(set_flag), &drawn);
    gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(app->window),
                                  GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    while (!drawn) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_signal_handler_disconnect(gtk_widget_get_frame_clock(app->window), handler);
    gdk_display_sync(gtk_widget_get_display(app->window));
}

void app_snapshot(App *app, const char *name) {
    g_autofree char *path = recording_path(app, name);
    weir_snapshot_write(app->runtime, view_classes[app_current(app)]->name,
                        (weir_output){.path = path});
}

weir_child_pool app_create_rows(View *owner, ViewId row, weir_child_pool_desc desc) {
    desc.source = owner->app->sources[row].source;
    desc.owner = owner->instance;
    weir_child_pool rows;
    weir_child_pool_create(&desc, &rows);
    return rows;
}

void app_add_row(weir_child_pool rows, GtkWidget *parent, guint item) {
    weir_element row;
    weir_child_pool_request(rows, &(Placement){parent, item}, &row);
}
