// Screens that are mostly pixels: a grid of photos, and a sheet to draw on.
#include "widgets.h"

#include <math.h>

enum {
    PHOTO_COUNT = 96,
    PHOTOS_ACROSS = 4,
    PHOTO_WIDTH = 184,
    PHOTO_HEIGHT = 138,
    SHEET_WIDTH = 1754, // A4 at 150 dots to the inch
    SHEET_HEIGHT = 1240,
    SHEET_RULING = 30,
};

static void set_hsv(cairo_t *cr, double hue, double saturation, double value) {
    double red, green, blue;
    gtk_hsv_to_rgb(fmod(hue, 1), saturation, value, &red, &green, &blue);
    cairo_set_source_rgb(cr, red, green, blue);
}

static void paint_landscape(cairo_t *cr, GRand *random) {
    double hue = g_rand_double(random);
    set_hsv(cr, hue, 0.25, 0.95);
    cairo_paint(cr);
    set_hsv(cr, 0.13, 0.15, 1);
    cairo_arc(cr, g_rand_double_range(random, 0, PHOTO_WIDTH), PHOTO_HEIGHT / 4.0, 14, 0, 2 * G_PI);
    cairo_fill(cr);
    for (int ridge = 1; ridge <= 4; ridge++) {
        double y = PHOTO_HEIGHT * (0.25 + 0.15 * ridge);
        cairo_move_to(cr, 0, PHOTO_HEIGHT);
        for (int x = 0; x <= PHOTO_WIDTH; x += 8) {
            y += g_rand_double_range(random, -6, 6);
            cairo_line_to(cr, x, y);
        }
        cairo_line_to(cr, PHOTO_WIDTH, PHOTO_HEIGHT);
        set_hsv(cr, hue + 0.03 * ridge, 0.3 + 0.08 * ridge, 0.9 - 0.16 * ridge);
        cairo_fill(cr);
    }
}

typedef struct PhotoTile {
    View view;
    GtkWidget *image;
    GtkWidget *caption;
} PhotoTile;

static GtkWidget *build_tile(View *view) {
    PhotoTile *self = (PhotoTile *)view;
    GtkWidget *root = column(2);
    self->image = add(root, gtk_image_new());
    self->caption = add(root, styled(label(NULL), "dim-label"));
    return root;
}

static void show_tile(View *view, weir_scope lease) {
    PhotoTile *self = (PhotoTile *)view;
    g_autoptr(GRand) random = g_rand_new_with_seed(view->item);
    cairo_surface_t *photo =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, PHOTO_WIDTH, PHOTO_HEIGHT);
    cairo_t *cr = cairo_create(photo);
    paint_landscape(cr, random);
    cairo_destroy(cr);
    gtk_image_set_from_surface(GTK_IMAGE(self->image), photo);
    cairo_surface_destroy(photo);
    label_printf(self->caption, "Photo %u", view->item + 1);
}

const ViewClass photo_tile_class = {"PhotoTile", VIEW_ROW, sizeof(PhotoTile), build_tile,
                                    show_tile};

static GtkWidget *build_photos(View *view) {
    GtkWidget *root = page(view);
    GtkWidget *grid = column(GAP);
    gtk_container_set_border_width(GTK_CONTAINER(grid), GAP / 2);
    add(root, scrolled(grid));
    weir_child_pool tiles =
        app_create_rows(view, PHOTO_TILE, (weir_child_pool_desc){.stay_attached = true});
    GtkWidget *line = NULL;
    for (guint i = 0; i < PHOTO_COUNT; i++) {
        line = i % PHOTOS_ACROSS ? line : add(grid, row(GAP / 2));
        app_add_row(tiles, line, i);
    }
    return root;
}

const ViewClass photos_class = {.name = "Photos", .build = build_photos};

typedef struct Sketch {
    View view;
    cairo_t *sheet;
    guint inked; // how many of the store's points are on the sheet
} Sketch;

static void free_sheet(void *sheet) {
    cairo_destroy(sheet);
}

static cairo_t *new_sheet(void) {
    cairo_surface_t *paper =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, SHEET_WIDTH, SHEET_HEIGHT);
    cairo_t *cr = cairo_create(paper);
    cairo_surface_destroy(paper);
    cairo_set_source_rgb(cr, 1, 1, 0.98);
    cairo_paint(cr);
    cairo_set_source_rgb(cr, 0.85, 0.9, 0.95);
    for (int y = SHEET_RULING; y < SHEET_HEIGHT; y += SHEET_RULING) {
        cairo_rectangle(cr, 0, y, SHEET_WIDTH, 1);
    }
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.1, 0.2, 0.5);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    return cr;
}

static gboolean draw_sheet(GtkWidget *area, cairo_t *cr, Sketch *self) {
    const GArray *drawing = self->view.app->store->drawing;
    for (; self->inked < drawing->len; self->inked++) {
        const PenPoint *to = &g_array_index(drawing, PenPoint, self->inked);
        const PenPoint *from = to->starts_stroke || !self->inked ? to : to - 1;
        cairo_move_to(self->sheet, from->x, from->y);
        cairo_line_to(self->sheet, to->x, to->y);
        cairo_stroke(self->sheet);
    }
    cairo_set_source_surface(cr, cairo_get_target(self->sheet), 0, 0);
    cairo_paint(cr);
    return GDK_EVENT_STOP;
}

static gboolean move_pen(GtkWidget *area, GdkEvent *event, Store *store) {
    PenPoint point = {.starts_stroke = event->type == GDK_BUTTON_PRESS};
    gdk_event_get_coords(event, &point.x, &point.y);
    g_array_append_val(store->drawing, point);
    gtk_widget_queue_draw(area);
    return GDK_EVENT_STOP;
}

static GtkWidget *build_sketch(View *view) {
    Sketch *self = (Sketch *)view;
    self->sheet = new_sheet();
    weir_scope_add_cleanup(weir_instance_scope(view->instance), free_sheet, self->sheet, NULL);
    GtkWidget *area = gtk_drawing_area_new();
    gtk_widget_set_size_request(area, SHEET_WIDTH, SHEET_HEIGHT);
    gtk_widget_add_events(area, GDK_BUTTON_PRESS_MASK | GDK_BUTTON1_MOTION_MASK);
    g_signal_connect(area, "draw", G_CALLBACK(draw_sheet), self);
    g_signal_connect(area, "button-press-event", G_CALLBACK(move_pen), view->app->store);
    g_signal_connect(area, "motion-notify-event", G_CALLBACK(move_pen), view->app->store);
    GtkWidget *root = page(view);
    add(root, scrolled(area));
    return root;
}

const ViewClass sketch_class = {.name = "Sketch", .size = sizeof(Sketch), .build = build_sketch};
