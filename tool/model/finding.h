// What the verifier finds, and the signals that it counts on the way.
#ifndef TOOL_FINDING_H
#define TOOL_FINDING_H

#include "base/memory.h"
#include "model/rule_list.h"

#define RULE_ENUMERATOR(rule, ...) rule,
typedef enum Rule {
    RULE_LIST(RULE_ENUMERATOR) RULE_COUNT
} Rule;

typedef enum Concern {
    ABOUT_HOLDING, // something stays behind when the object goes, so it is not safe to destroy
    ABOUT_RUNNING,
} Concern;

// Why advice may not destroy a prefab, in order of precedence.
typedef enum Blocker {
    BLOCKER_PINNED,
    BLOCKER_OWNER,
    BLOCKER_EVENT,
    BLOCKER_ASYNC,
    BLOCKER_STATIC,
    BLOCKER_RESOURCE,
    BLOCKER_KINDS,
    BLOCKER_NONE = BLOCKER_KINDS,
} Blocker;

typedef enum Severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} Severity;

typedef struct RuleInfo {
    const char *name;
    Concern concern;
    Blocker blocker;
    const char *summary;
    const char *description;
    const char *help;
} RuleInfo;

extern const RuleInfo rules[RULE_COUNT];
extern const char *const rule_names[RULE_COUNT];
extern const char *const severity_names[3];

// Whether a rule matters only for a component that is ever destroyed.
static inline bool is_about_holding(Rule rule) {
    return rules[rule].concern == ABOUT_HOLDING;
}

static inline Blocker blocker_for(Rule rule) {
    return rules[rule].blocker;
}

// Another line that explains a finding.
typedef struct Related {
    const char *path;
    uint32_t line;
    const char *message; // a sentence
} Related;

typedef ARRAY(Related) RelatedLines;

typedef struct Finding {
    Rule rule;
    Severity severity;
    const char *path;
    uint32_t line;
    bool third_party;
    const char *message;  // the reason, then the fix
    const char *identity; // what it is about, in words that survive moved lines
    RelatedLines related;
    const char *cause; // findings of one rule that share this are listed as one; or NULL
} Finding;

typedef ARRAY(Finding) Findings;

// By path and line. Of repeats, the most severe stays.
void findings_sort_unique(Findings *findings);

// Of sorted findings that share a rule and a cause, the first of the most severe stays. The others
// become its related lines.
void findings_fold(Arena *arena, Findings *findings);

// Such as "event-leak at Assets/Shop.cs:12".
const char *rule_and_place(Arena *arena, const Finding *finding);

// Sixteen hex digits that stand for the rule, the path and the identity.
char *finding_fingerprint(Arena *arena, const Finding *finding);

// X(enumerator, signalType, the report's field for its total), in the report's order.
#define SIGNAL_LIST(X)                                                                             \
    X(SIGNAL_LEGACY_POOL, "LegacyRequestedPool", "legacyRequestedPoolConstructions")               \
    X(SIGNAL_OWNED_POOL, "OwnerAwareRequestedPool", "ownerAwarePoolConstructions")                 \
    X(SIGNAL_RETURN_TO_GLOBAL, "ReturnToGlobalPool", "returnToGlobalPoolSignals")                  \
    X(SIGNAL_DESTROY_WITH_OWNER, "DestroyWithOwner", "destroyWithOwnerSignals")                    \
    X(SIGNAL_USE_CHILD_POLICY, "UseChildPolicy", "useChildPolicySignals")                          \
    X(SIGNAL_ASYNC_VOID, "AsyncVoid", "asyncVoidMethods")                                          \
    X(SIGNAL_AWAIT, "Await", "awaitExpressions")                                                   \
    X(SIGNAL_GUARD, "LifetimeGuard", "lifetimeGuardSignals")                                       \
    X(SIGNAL_EVENT_ADD, "EventAdd", "eventAddSignals")                                             \
    X(SIGNAL_EVENT_REMOVE, "EventRemove", "eventRemoveSignals")                                    \
    X(SIGNAL_SUBSCRIBE, "LifetimeSubscribe", "lifetimeSubscriptionSignals")                        \
    X(SIGNAL_ADD_LISTENER, "AddListener", "addListenerSignals")                                    \
    X(SIGNAL_REMOVE_LISTENER, "RemoveListener", "removeListenerSignals")                           \
    X(SIGNAL_STATIC, "StaticRetention", "staticRetentionSignals")                                  \
    X(SIGNAL_ADDRESSABLE, "AddressableOwnership", "addressableOwnershipSignals")                   \
    X(SIGNAL_SUPPORTING_STATIC, "SupportingStaticRetention", "supportingStaticRetentionSignals")   \
    X(SIGNAL_SUPPORTING_ADDRESSABLE, "SupportingAddressableOwnership",                             \
      "supportingAddressableOwnershipSignals")

#define SIGNAL_ENUMERATOR(name, type, field) name,
typedef enum SignalType {
    SIGNAL_LIST(SIGNAL_ENUMERATOR) SIGNAL_COUNT
} SignalType;

typedef struct Signal {
    SignalType type;
    const char *path;
    uint32_t line;
    uint32_t offset; // tells apart two on one line
} Signal;

typedef ARRAY(Signal) Signals;

// By path, type and place.
void signals_sort_unique(Signals *signals);

#endif
