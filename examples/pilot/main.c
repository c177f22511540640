// Organiser: a desktop program on GTK 3, whose screens and list rows are weir elements.
#include "heap.h"
#include "tour.h"

enum {
    NEW_MAIL_SECONDS = 20,
};

static gboolean receive_mail(void *store) {
    store_receive_mail(store);
    return G_SOURCE_CONTINUE;
}

static gboolean quit(void) {
    gtk_main_quit();
    return GDK_EVENT_STOP; // the window must outlive the runtime
}

static void run_interactively(App *app) {
    guint mail_timer = g_timeout_add_seconds(NEW_MAIL_SECONDS, receive_mail, app->store);
    g_signal_connect(app->window, "delete-event", G_CALLBACK(quit), NULL);
    gtk_main();
    g_source_remove(mail_timer);
}

static bool parse_options(int argc, char **argv, Options *options) {
    const GOptionEntry entries[] = {
        {"script", 0, 0, G_OPTION_ARG_NONE, &options->script,
         "Navigate by script, and print heap use and reopen times", NULL},
        {"seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "What the script does; default 1", "N"},
        {"visits", 0, 0, G_OPTION_ARG_INT, &options->visits,
         "How many screens the script opens; default 300", "N"},
        {"record", 0, 0, G_OPTION_ARG_FILENAME, &options->record_to, "Write a trace there",
         "FOLDER"},
        {"snapshots", 0, 0, G_OPTION_ARG_NONE, &options->snapshots,
         "With --script and --record, first open Photos twice, for five snapshots", NULL},
        {"rehearse", 0, 0, G_OPTION_ARG_NONE, &options->rehearse,
         "Destroy each screen whenever it is closed", NULL},
        {"steady-clock", 0, 0, G_OPTION_ARG_NONE, &options->steady_clock,
         "Give weir only the script's time, in which work takes none", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("pilot: %s\n", error->message);
    } else if (argc > 1) {
        g_printerr("pilot: Unexpected argument %s\n", argv[1]);
    } else if (options->visits < 0) {
        g_printerr("pilot: --visits cannot be negative\n");
    } else {
        return true;
    }
    return false;
}

int main(int argc, char **argv) {
    heap_bypass_slices(argv);
    Options options = {.seed = 1, .visits = 300};
    if (!parse_options(argc, argv, &options)) {
        return 2;
    }
    if (!(options.script ? tour_init_gtk() : gtk_init_check(NULL, NULL))) {
        g_printerr("pilot: There is no display. For one that needs no screen, use xvfb-run.\n");
        return 2;
    }
    App app;
    bool ok = app_create(&app, options);
    if (ok && options.script) {
        tour_run(&app);
    } else if (ok) {
        run_interactively(&app);
    }
    ok = app_destroy(&app) && ok;
    g_free(options.record_to);
    return !ok;
}
