// Valid as C and as C++.
#include <weir/weir.h>

int main(void) {
    weir_pool_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.object_size = 32;
    weir_pool *pool = NULL;
    return weir_pool_create(&desc, &pool) || weir_pool_prewarm(pool, 4, WEIR_NO_LIMIT) ||
           weir_pool_release(pool, weir_pool_get(pool)) || weir_pool_get(NULL) ||
           weir_pool_destroy(pool);
}
