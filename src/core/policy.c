#include "core/policy.h"

const char *weir_policy_name(weir_policy_kind kind) {
    switch (kind) {
    case WEIR_KEEP_FOREVER:
        return "KeepForever";
    case WEIR_KEEP_N:
        return "KeepN";
    case WEIR_DESTROY_ON_RECOVERY:
        return "DestroyOnRecovery";
    }
    return NULL;
}
