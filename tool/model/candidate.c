#include "model/candidate.h"

const char *const policy_names[5] = {"KeepForever", "KeepN", "DestroyOnRecovery", "Unknown",
                                     "Undetermined"};

const char *const usage_names[5] = {"Unreferenced", "Nested", "Placed", "Spawned", "Unknown"};

const char *const count_names[COUNT_KINDS] = {"gameObjects",         "transforms",
                                              "monoBehaviours",      "graphics",
                                              "selectables",         "layoutGroups",
                                              "animators",           "nestedViewElements",
                                              "uniqueViewElements",  "nestedUniqueViewElements",
                                              "singletonComponents", "unresolvedScripts"};

const char *const blocker_names[BLOCKER_KINDS] = {
    "UniqueOrSingletonOwnership", "OwnerlessRequestedPool", "UnmanagedEventSubscription",
    "AsyncWithoutLifetimeGuard", "StaticCallbackOrCacheOwnership"};

const char *const status_names[6] = {"Pinned",
                                     "NeedsCodeReview",
                                     "NeedsCodeMigration",
                                     "NeedsRuntimeValidation",
                                     "NeedsRuntimeEvidence",
                                     "InsufficientEvidence"};

const char *const metric_names[METRIC_KINDS] = {"poolEntryCount",
                                                "activeInstances",
                                                "activeGameObjects",
                                                "activeMonoBehaviours",
                                                "queuedInstances",
                                                "pendingRecoveryInstances",
                                                "pendingRecoveryGameObjects",
                                                "pendingRecoveryMonoBehaviours",
                                                "queuedGameObjects",
                                                "queuedMonoBehaviours",
                                                "requestedPoolHandlerInstances",
                                                "ownerAwareRequestedPoolInstances",
                                                "destroyWithOwnerRequestedPoolInstances",
                                                "trimmableInstances",
                                                "trimmableGameObjects"};
