#include "csharp/usage/sweeps.h"

#include "csharp/lifetime/lifetime.h"
#include "csharp/usage/frequency.h"

// One that waits until memory is short, or until the game is put away, comes too late.
static bool runs_in_play(Spot call) {
    Frequency frequency = frequency_of(call, IN_THE_GAME);
    const Node *start = frequency.cause.node;
    bool repeats = frequency.rate == RATE_ONCE
                       ? lifetime_of(call.judge->program, frequency.owner).fate == FATE_REPEATED
                       : frequency.rate >= RATE_ON_EVENTS;
    return repeats && !frequency.is_aside &&
           !one_of(name_of(start), "OnApplicationPause OnApplicationFocus") &&
           !mentions(short_code(is(start, N_METHOD) ? NULL : parent_of(start)), "lowMemory");
}

// Returns whether any of the calls adds a scene.
static bool read_calls(const Program *program, const char *name, Sweeps if_repeated,
                       Sweeping *found) {
    bool adds = false;
    const Spots *spots = spots_named(program, name);
    EACH(spot, spots) {
        Spot call = {spot->judge, parent_of(spot->node)};
        if (spot->node->role != R_FUNCTION) {
            continue;
        }
        if (mentions(call.node, "Additive")) {
            adds = true;
        } else if (found->sweeps < if_repeated && !member_of(call.judge, spot->node)) {
            found->sweeps = MAX(found->sweeps, SWEEPS_AT_LOADS);
            if (runs_in_play(call) &&
                (if_repeated == SWEEPS_IN_PLAY || may_reload_a_scene(call.judge->program))) {
                *found = (Sweeping){if_repeated, call};
            }
        }
    }
    return adds;
}

const Sweeping *sweeping_of(const Program *program) {
    Codebase *codebase = codebase_of(program);
    if (!codebase->sweeping) {
        Sweeping *found = codebase->sweeping = NEW(program->arena, Sweeping);
        read_calls(program, "UnloadUnusedAssets", SWEEPS_IN_PLAY, found);
        bool adds = read_calls(program, "LoadScene", SWEEPS_AT_EACH_LOAD, found);
        adds |= read_calls(program, "LoadSceneAsync", SWEEPS_AT_EACH_LOAD, found);
        // Where code shows no way of changing scenes, some other code may do it in the usual way.
        found->sweeps = MAX(found->sweeps, adds ? SWEEPS_NEVER : SWEEPS_AT_LOADS);
    }
    return codebase->sweeping;
}
