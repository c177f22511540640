#include "app.h"

static void place(View *view, GtkWidget *parent) {
    GtkWidget *former = gtk_widget_get_parent(view->widget);
    if (former && former != parent) {
        gtk_container_remove(GTK_CONTAINER(former), view->widget);
    }
    if (!parent) {
        return;
    }
    if (former == parent) {
        if (view->class->kind == VIEW_ROW && GTK_IS_BOX(parent)) {
            gtk_box_reorder_child(GTK_BOX(parent), view->widget, -1);
        }
    } else if (view->class->kind == VIEW_DIALOG) {
        gtk_overlay_add_overlay(GTK_OVERLAY(parent), view->widget);
    } else {
        gtk_container_add(GTK_CONTAINER(parent), view->widget);
    }
}

static void reveal(View *view) {
    gtk_widget_show(view->widget);
    if (view->class->kind == VIEW_PAGE) {
        gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(view->widget)), view->widget);
    }
}

// GTK leaves styles and text layout to the next frame, where weir would not count their memory.
static void lay_out_now(View *view) {
    if (view->class->kind == VIEW_ROW) {
        gtk_widget_get_preferred_size(view->widget, NULL, NULL);
    } else {
        reveal(view);
        gtk_container_check_resize(GTK_CONTAINER(gtk_widget_get_toplevel(view->widget)));
    }
}

// Runs whether weir or GTK began the destruction.
static void on_destroy(View *view) {
    weir_instance_discard(view->instance);
    g_object_unref(view->widget);
}

// Rows are views of their own.
static void count_widgets(GtkWidget *widget, void *view) {
    const View *own = g_object_get_data(G_OBJECT(widget), "view");
    if (!own || own == view) {
        ((View *)view)->widgets++;
        if (GTK_IS_CONTAINER(widget)) {
            gtk_container_forall(GTK_CONTAINER(widget), count_widgets, view);
        }
    }
}

static void *instantiate(const weir_build *build, void *user) {
    const ViewSource *source = user;
    const Placement *placement = build->argument;
    View *view = g_malloc0(MAX(source->class->size, sizeof *view));
    *view = (View){.class = source->class, .app = source->app, .instance = build->instance};
    view->app->views_built++;
    view->widget = g_object_ref_sink(view->class->build(view));
    g_object_set_data_full(G_OBJECT(view->widget), "view", view, g_free);
    g_signal_connect_swapped(view->widget, "destroy", G_CALLBACK(on_destroy), view);
    count_widgets(view->widget, view);
    gtk_widget_show_all(view->widget);
    place(view, placement->parent);
    lay_out_now(view);
    if (view->class->kind == VIEW_PAGE || view->class->kind == VIEW_DIALOG) {
        view->app->awaiting_layout = weir_instance_to_user_data(view->instance);
    }
    return view;
}

// Only rows leave their parent. A widget that does so loses its styles and layout, which are most
// of what makes a page worth keeping.
static void reparent(void *object, void *argument, void *user) {
    View *view = object;
    const Placement *placement = argument;
    if (view->class->kind == VIEW_ROW) {
        place(view, placement ? placement->parent : NULL);
    }
}

static void hide(void *widget) {
    gtk_widget_hide(widget);
}

static void activate(void *object, weir_element element, void *argument, void *user) {
    View *view = object;
    const Placement *placement = argument;
    weir_scope lease = weir_element_scope(element);
    view->item = placement->item;
    if (view->class->show) {
        view->class->show(view, lease);
    }
    reveal(view);
    // `deactivate` would come a tick too late. A page is hidden by the next one.
    if (view->class->kind == VIEW_ROW || view->class->kind == VIEW_DIALOG) {
        weir_scope_on_cancel(lease, hide, view->widget, NULL);
    }
}

// Bytes are left to the heap counter.
static weir_size measure(void *object, void *user) {
    return (weir_size){.nodes = ((View *)object)->widgets};
}

static void destroy(void *object, void *user) {
    gtk_widget_destroy(((View *)object)->widget);
}

weir_status view_source_create(weir_runtime *runtime, ViewSource *source) {
    weir_source_desc desc = {.name = source->class->name,
                             .unique = source->class->kind == VIEW_UNIQUE,
                             .instantiate = instantiate,
                             .reparent = reparent,
                             .activate = activate,
                             .measure = measure,
                             .destroy = destroy,
                             .user = source};
    return weir_source_create(runtime, &desc, &source->source);
}

typedef struct Listener {
    const char *signal;
    GCallback handler;
    View *view;
} Listener;

static bool connect_signal(void *object, void *user, uint64_t *id) {
    const Listener *listener = user;
    *id = g_signal_connect_swapped(object, listener->signal, listener->handler, listener->view);
    return *id != 0;
}

// `user` is long gone by now.
static void disconnect_signal(void *object, void *user, uint64_t id) {
    g_signal_handler_disconnect(object, id);
}

void view_listen(View *view, weir_scope scope, void *object, const char *signal,
                 void (*handler)(View *view)) {
    Listener listener = {signal, G_CALLBACK(handler), view};
    weir_binding binding = {
        .add = connect_signal, .remove = disconnect_signal, .publisher = object, .user = &listener};
    weir_scope_bind(scope, &binding, NULL);
}
