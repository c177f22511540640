// How often a line of code runs.
#ifndef TOOL_FREQUENCY_H
#define TOOL_FREQUENCY_H

#include "csharp/usage/mentions.h"

enum {
    TRIGGER_DOUBTS = 2, // the conditions that a press which fires a shot counts as
    LONGEST_PERIOD = 5, // in seconds, of a timer that fires often
    MAX_STARTS = 8,
};

// What lies between the start of a function and a node in it.
typedef struct Gates {
    bool only_first_time; // it fills a variable or a cache that was found to be empty
    bool is_static;       // and that is a static one
    bool fills_a_cache;   // and that is a member in which it has just looked
    const Member *gap;    // the flag or the single reference that it fills, or NULL
    bool is_seldom;       // it waits for a change, as of the screen's size, or for a slow timer
    bool on_press;
    bool is_timed;    // a clock or a held button lets it through, time after time
    int doubts;       // the conditions that are none of those, and no check for null
    const Node *loop; // one that waits between its rounds, or NULL
    bool in_loop;     // any loop
} Gates;

Gates gates_of(Spot spot);

// In whole seconds, of the delays that are written as numbers.
long longest_delay_in(const Node *code);

// The same as a condition: whether a node is in one, or is compared.
bool is_tested(const Node *node);

typedef enum Rate {
    RATE_NEVER,
    RATE_AT_START, // a bounded number of times in the whole game
    RATE_ONCE,     // for each instance of `owner`
    RATE_UNKNOWN,
    RATE_ON_EVENTS,
    RATE_OFTEN, // in each frame, at each contact or on a timer, if its doubts allow
} Rate;

// What can make code run again, although it runs only while something is empty.
typedef enum Refill {
    REFILL_UNGUARDED,      // it has no such condition
    REFILL_NEVER,          // it raises a flag
    REFILL_FOR_EACH_OWNER, // it fills a local or a table, and is asked to once by each `owner`
    REFILL_WHEN_EMPTY,     // a member's object is destroyed
    REFILL_FOR_EACH_KEY,   // it fills a local, a table or a pool, and is asked to again and again
} Refill;

typedef struct Frequency {
    Rate rate;
    int doubts;
    Spot cause;       // where its calls start; or none
    const char *when; // such as "in each frame"
    Class *owner;
    bool crosses_objects; // one of its calls is made on another object
    bool is_presumed;     // no caller is seen, but the engine or a library may be one
    bool is_deferred;     // it passes through a delegate that other code may keep and run again
    bool is_aside;        // it passes through debugging code, or starts in a class that is not used
    Refill refill;
    const Class
        *filled; // the last on the path whose empty member or cache lets it through; or NULL
} Frequency;

// The busiest path from each of a few classes. One with RATE_NEVER starts at an uncalled function.
typedef ARRAY(Frequency) Starts;

typedef enum Counting {
    IN_THE_GAME,
    IN_ONE_OBJECT, // so a call on a plain object that was just made runs once
} Counting;

// The paths to a node, and to the start of its code.
Starts starts_of(Spot spot, Counting counting);
Starts starts_of_code(Spot spot, Counting counting);

// Compares two by the code alone.
bool is_livelier(Frequency a, Frequency b);

// That of the busiest of those paths, in the light of how long each class lives. These two and
// is_busier are in lifetime/timing.c.
Frequency frequency_of(Spot spot, Counting counting);
Frequency frequency_of_code(Spot spot, Counting counting);

// That of code which has `frequency`, but does its work only the first time for each object.
Frequency only_the_first_time(Frequency frequency, Spot spot);

bool is_busier(Frequency a, Frequency b);

// Such as "in each frame, from Gun.cs:40".
const char *describe_frequency(Arena *arena, Frequency frequency);

// Whether an expression can only give an object that was made for it.
bool is_fresh(Judge *judge, const Node *expression);

// Whether a name such as "ReloadLevel" has one of `words` as a whole word.
bool has_word(const char *name, const char *words);

// Whether a node runs only from the methods with these names, in any class. A constructor has the
// name "new".
bool runs_only_from(Spot spot, const char *methods);

#endif
