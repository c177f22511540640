#include "base/text.h"
#include "cli/cli.h"
#include "cli/command.h"
#include "evidence/advice_file.h"
#include "migrate/manifest.h"
#include "report/report.h"

#define PROJECT_POLICIES "Assets/weir-policies.json"

// Only a C plan has a place for them.
static void leave_out_pools(AdviceFile *advice) {
    advice->pools.count = 0;
}

static int plan_for_project(Migration *migration, AdviceFile *advice, const char *root,
                            bool write) {
    Project project;
    Program program;
    migration->root = real_path(migration->arena, root);
    if (write && migration->root && !claim_project(migration)) {
        return EXIT_FINE;
    }
    if (open_project(migration->arena, root, &project, &program)) {
        return EXIT_UNUSABLE;
    }
    leave_out_pools(advice);
    change_prefabs(migration, advice, &program);
    EACH(entry, &advice->entries) {
        if (entry->selected && !entry->in_prefab) {
            change_policy_file(migration, advice, PROJECT_POLICIES);
            break;
        }
    }
    return EXIT_FINE;
}

static int plan_for_file(Migration *migration, AdviceFile *advice, const char *output) {
    Arena *arena = migration->arena;
    const char *real = real_path_to_be(arena, output);
    if (!real || is_folder(real) || same(output, "-")) {
        return fail(arena, arena_printf(arena, "cannot write %s: %s", output,
                                        real ? "-o takes a file" : "there is no such folder"));
    }
    if (advice->has_prefabs && has_extension(output, ".c")) {
        return fail(arena,
                    "this report is of a Unity project; give --project DIR, or -o FILE.json");
    }
    if (spare_inputs(arena, output)) {
        return EXIT_UNUSABLE;
    }
    migration->root = folder_of(arena, real);
    if (advice->has_prefabs || has_extension(output, ".json")) {
        leave_out_pools(advice);
        change_policy_file(migration, advice, strrchr(real, '/') + 1);
    } else {
        change_plan_file(migration, advice, strrchr(real, '/') + 1);
    }
    return EXIT_FINE;
}

// A file of policies that is kept outside the project can still be checked against it.
static int check_against(Migration *migration, const AdviceFile *advice, const char *root) {
    Project project;
    Program program;
    if (root && open_project(migration->arena, root, &project, &program)) {
        return EXIT_UNUSABLE;
    }
    if (root) {
        check_prefabs(migration, advice, &program);
    } else if (advice->has_prefabs) {
        NOTE(migration,
             "The prefabs may have changed since the report; --project DIR checks them.");
    }
    return EXIT_FINE;
}

static int refuse(const Migration *migration) {
    EACH(refusal, &migration->refusals) {
        warn(migration->arena, *refusal);
    }
    return migration->refusals.count ? EXIT_FINDINGS : EXIT_FINE;
}

static int finish(const Migration *migration, const AdviceFile *advice) {
    Page *page = page_open(migration->arena);
    print_selection(migration->arena, page->out, advice);
    EACH(note, &migration->notes) {
        (void)fprintf(page->out, "%s\n", printable(migration->arena, *note));
    }
    return page_write(migration->arena, page, NULL) ? EXIT_UNUSABLE : refuse(migration);
}

// By default the manifest goes in `folder`, beside what it changes.
static const char *carry_out(Migration *migration, const char *folder, const char *manifest,
                             bool write) {
    size_t count = migration->changes.count;
    const char *files = count == 1 ? migration->changes.items[0].path
                                   : arena_printf(migration->arena, "%zu files", count);
    const char *failure = NULL;
    if (!count) {
        NOTE(migration, "There is nothing to change.");
    } else if (!write) {
        NOTE(migration, "This was a dry run. --write would write %s.", files);
    } else if (claim_project(migration)) {
        failure = commit_migration(migration, folder, &manifest);
        if (!failure && !migration->refusals.count) {
            NOTE(migration, "Wrote %s. To undo that: %s", files,
                 rollback_command_line(migration->arena, manifest));
        }
    }
    return failure;
}

static int apply(Migration *migration, const Arguments *arguments) {
    Arena *arena = migration->arena;
    const char *report = arguments->operands.items[0];
    const char *output = option_value(arguments, "output");
    const char *project = option_value(arguments, "project");
    const char *manifest = option_value(arguments, "manifest");
    bool write = option_value(arguments, "write");
    AdviceFile advice = {0};
    double budget = option_amount(arguments, "budget");
    if (fail_on_fault(arena, report, read_advice_file(arena, report, budget, &advice))) {
        return EXIT_UNUSABLE;
    }
    project = !project && !output && advice.has_prefabs ? "." : project;
    if (!project && !output) {
        return fail(arena,
                    "apply takes --project DIR, for Unity, or -o FILE, for a libweir program");
    }
    const char *problem = select_changes(migration, &advice, option_values(arguments, "only"));
    if (problem) {
        return fail(arena, problem);
    }
    if (output ? check_against(migration, &advice, project) ||
                     plan_for_file(migration, &advice, output)
               : plan_for_project(migration, &advice, project, write)) {
        return EXIT_UNUSABLE;
    }
    if (write && manifest && migration->changes.count &&
        (path_exists(manifest) || same(manifest, "-") ||
         (output && is_same_place(arena, manifest, output)))) {
        REFUSE(migration,
               "%s: a manifest needs a new file of its own, since only it can undo its apply",
               manifest);
    }
    const char *folder = output ? folder_of(arena, output) : project;
    problem = migration->refusals.count ? NULL : carry_out(migration, folder, manifest, write);
    if (!problem && !migration->refusals.count) {
        return finish(migration, &advice);
    }
    if (!problem && !migration->left_changes) {
        REFUSE(migration, "nothing was changed");
    }
    int status = refuse(migration);
    return problem ? fail(arena, problem) : status;
}

static int run_apply(Arena *arena, const Arguments *arguments) {
    Migration migration = {.arena = arena};
    int status = apply(&migration, arguments);
    unlock_folder(&migration.lock);
    return status;
}

static int run_rollback(Arena *arena, const Arguments *arguments) {
    Migration migration = {.arena = arena};
    const char *failure = roll_back(&migration, arguments->operands.items[0]);
    unlock_folder(&migration.lock);
    int status = finish(&migration, &(AdviceFile){0});
    return failure ? fail(arena, failure) : status;
}

const Command apply_command = {
    .name = "apply",
    .operands = "REPORT",
    .wants = "one report",
    .summary = "Makes a report's safe changes. It is a dry run without --write.",
    .options =
        (const Option[]){
            {"project", "DIR", "set ViewSystem prefabs' policies, or write " PROJECT_POLICIES, 0},
            {"output", "FILE", "write a C plan for a libweir program, or .json policies by GUID",
             'o'},
            {"only", "SOURCE", "take this one, even if it is not known to be safe; may be repeated",
             0},
            {"budget", "SIZE",
             "take an HTML report's advice for this budget, as picked on its page", 0},
            {"manifest", "FILE", "where to keep what undoes it; default weir-manifest.json", 0},
            {"write", NULL, "really change the files", 0},
            {0}},
    .examples =
        (const Example[]){
            {"weir apply report.json --project MyGame", "lists the prefabs that would change"},
            {"weir apply report.html -o plan.c --write", "writes a plan to compile in"},
            {0}},
    .run = run_apply};

const Command rollback_command = {
    .name = "rollback",
    .operands = "MANIFEST",
    .wants = "one manifest",
    .summary = "Restores the exact bytes that an apply changed, unless they have changed since.",
    .options = (const Option[]){{0}},
    .examples =
        (const Example[]){{"weir rollback MyGame/weir-manifest.json", "undoes that apply"}, {0}},
    .run = run_rollback};
