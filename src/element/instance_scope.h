// An element's instance scope. Most are never used, so it stays lazy until something is put
// in it. Its watcher hears of its death and its end in the same way, whether it has a node or not.
#ifndef WR_ELEMENT_INSTANCE_SCOPE_H
#define WR_ELEMENT_INSTANCE_SCOPE_H

#include "element/tally.h"

// Makes the scope that is the parent of them all. The watcher is given an element.
weir_status wr_instance_scopes_create(weir_runtime *runtime, const wr_scope_watcher *watcher);

// Its node, which is made if need be. NULL if the scope is dead, or memory ran out.
wr_scope *wr_instance_scope_node(wr_element *element);

// Gives the node up, if there is one and it is empty.
void wr_instance_scope_free_if_empty(wr_element *element);

// Does nothing if it is dead already. The element may be gone afterwards.
void wr_instance_scope_dispose(wr_element *element);

// Part of wr_leave_element.
WR_COLD void wr_instance_scope_resume_end(wr_element *element);

// Between these two, the scope of an element that is not dying can die but not end, and so the
// element's record lasts.
static inline void wr_enter_element(wr_element *element) {
    element->calls++;
}

static inline void wr_leave_element(wr_element *element) {
    if (--element->calls == 0 && WEIR_UNLIKELY(element->ending == WR_ENDING_AFTER_CALLS)) {
        wr_instance_scope_resume_end(element);
    }
}

#endif
