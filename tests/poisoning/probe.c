// Uses pools rightly, then commits the fault that its argument names, if any.
#include <weir/weir.h>

static int peek(const char *byte) {
    return *(const volatile char *)byte;
}

int main(int argc, char **argv) {
    const char *fault = argc > 1 ? argv[1] : "";
    weir_pool *pool = NULL;
    weir_array_pool *arrays = NULL;
    weir_pool_create(&(weir_pool_desc){.object_size = 24}, &pool);
    weir_array_pool_create(&(weir_array_pool_desc){.element_size = 1}, &arrays);

    char *object = NULL;
    char *array = NULL;
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        weir_handle handle = {0};
        object = round ? weir_pool_get(pool) : weir_pool_get_with_handle(pool, &handle);
        array = weir_array_pool_get(arrays, 1000);
        weir_pool_iter it = weir_pool_iterate(pool);
        sum += peek(weir_pool_next(&it)) + peek(object + 23) + peek(array + 999);
        sum += strcmp(fault, "object-overrun") == 0 && peek(object + 24);
        sum += strcmp(fault, "array-overrun") == 0 && peek(array + 1000);
        sum +=
            (int)(round ? weir_pool_release(pool, object) : weir_pool_release_handle(pool, handle));
        sum += (int)weir_array_pool_release(arrays, array);
    }
    sum += strcmp(fault, "idle-object") == 0 && peek(object);
    sum += strcmp(fault, "idle-array") == 0 && peek(array);
    weir_pool_destroy(pool);
    weir_array_pool_destroy(arrays);
    return sum;
}
