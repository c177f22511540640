// The columns of the tables that say what code with no source does.
#ifndef TOOL_KNOWN_CALLS_H
#define TOOL_KNOWN_CALLS_H

#include <stdbool.h>
#include <stddef.h>

#define ANY_TYPE NULL
#define CONSTRUCTOR "new"

typedef enum Purpose {
    // Subscriptions and streams
    SUBSCRIBES = 1 << 0,       // its receiver or its stream keeps the handler
    STREAMS_FOR_EVER = 1 << 1, // it gives a stream that the library drives, and that never ends
    STREAMS_A_TIMER = 1 << 2,  // likewise, if it is given a period as well as a delay
    STREAMS_AN_EVENT = 1 << 3, // the stream lasts as long as the event that its lambda adds to
    JOINS_STREAMS = 1 << 4,    // the stream lasts as long as any that it is given
    PASSES_STREAM_ON = 1 << 5, // the stream lasts as long as its receiver

    // What ends a subscription or a tween
    ENDS_ITS_RECEIVER = 1 << 6,
    TIES_TO_OWNER = 1 << 7, // its receiver ends when its argument does

    // Tweens
    CONTROLS_A_TWEEN = 1 << 8, // it leaves its receiver alive, and may give it back
    STARTS_A_SEQUENCE = 1 << 9,
    SETS_LOOPS = 1 << 10, // a negative number is for ever
    SETS_AUTO_KILL = 1 << 11,
    NAMES_A_TWEEN = 1 << 12,   // its argument is a target or an id, by which it can be killed
    KILLS_BY_TARGET = 1 << 13, // the target is its first argument
    KILLS_ITS_TWEENS = 1 << 14,
    KILLS_ALL_TWEENS = 1 << 15,

    // Waiting
    POLLS = 1 << 16, // it calls its delegate each frame until that, or its token, says to stop
    WAITS_FOR_TIME = 1 << 17,
    WAITS_A_MOMENT = 1 << 18, // for a frame or a thread. It cannot fail.
    SWITCHES_THREAD = 1 << 19,
    ADAPTS_A_TASK = 1 << 20, // awaiting it awaits its receiver

    // Addressables
    LOADS_AN_ASSET = 1 << 21,
    MAKES_AN_INSTANCE = 1 << 22,
    RELEASES_AN_ASSET = 1 << 23, // its argument, or else its receiver
    RELEASES_AN_INSTANCE = 1 << 24,
    BLOCKS_UNTIL_LOADED = 1 << 25,

    // Input actions
    IS_AN_ACTIONS_EVENT = 1 << 26, // or a generated method that adds to them all
    ENABLES_ACTIONS = 1 << 27,     // the Input System holds them from then on
    DISABLES_ACTIONS = 1 << 28,
    IS_SHARED = 1 << 29, // a member that gives an asset, or the library's one instance

    KEEPS_NOTHING = 1 << 30,
} Purpose;

// What a method or a constructor does with an object or a delegate that it is given.
typedef enum Effect {
    EFFECT_UNKNOWN,
    EFFECT_NONE,  // it keeps nothing once it has returned
    EFFECT_KEEPS, // its receiver keeps it
    EFFECT_WRAPS, // its result keeps it
    EFFECT_RUNS,  // it keeps it until some work ends, which its result stands for
    EFFECT_POLLS, // it keeps it until a condition holds, or its token is cancelled
} Effect;

typedef struct KnownCall {
    const char *types; // that a member is static in, or that its receiver is declared as
    const char *members;
    Effect effect;
    unsigned purposes;
} KnownCall;

typedef struct PoolLibrary {
    const char *types;
    const char *takes;
    const char *gives; // their first argument
    const char *gives_all;
    const char *clears;
    bool is_static;
    bool follows_policy;
    bool takes_prefabs; // or else a delegate makes its objects
} PoolLibrary;

#endif
