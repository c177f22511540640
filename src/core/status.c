#include <weir/status.h>

#define STATUS_ROW(name, message) {#name, message},
static const struct {
    const char *name;
    const char *message;
} statuses[] = {WEIR_STATUS_LIST(STATUS_ROW)};

static bool is_known_status(weir_status status) {
    return (size_t)status < sizeof statuses / sizeof *statuses;
}

const char *weir_status_name(weir_status status) {
    return is_known_status(status) ? statuses[status].name : "unknown status";
}

const char *weir_status_message(weir_status status) {
    return is_known_status(status) ? statuses[status].message : "unknown status";
}
