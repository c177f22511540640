#include "advice/explanation.h"
#include "advice/joining.h"
#include "advice/observations.h"
#include "advice/plan.h"
#include "assets/weigh.h"
#include "base/units.h"
#include "cli/cli.h"
#include "cli/command.h"
#include "evidence/snapshot.h"
#include "report/report.h"
#include "survey/survey.h"

static int read_snapshots(Arena *arena, Strings paths, Snapshots *snapshots) {
    paths = without_repeated_files(arena, paths);
    EACH(path, &paths) {
        Snapshot snapshot = {0};
        if (fail_on_fault(arena, *path, read_snapshot(arena, *path, &snapshot))) {
            return EXIT_UNUSABLE;
        }
        PUSH(arena, snapshots, snapshot);
    }
    return EXIT_FINE;
}

// `path` may be from the project, or from the working folder.
static const UnityFile *find_save_data(Arena *arena, const Project *project, const char *path) {
    EACH(file, &project->files) {
        const char *full =
            file->kind == FILE_ASSET ? project_path(arena, project, file->path) : NULL;
        if (full &&
            (is_same_file(full, path) || is_same_file(full, project_path(arena, project, path)))) {
            return file;
        }
    }
    return NULL;
}

static int survey_project(Arena *arena, const Arguments *arguments, Project *project,
                          Report *report) {
    const char *asset = option_value(arguments, "save-data");
    Program program;
    if (spare_project(arena, report->project, option_value(arguments, "output")) ||
        open_project(arena, report->project, project, &program)) {
        return EXIT_UNUSABLE;
    }
    const UnityFile *save_data = asset ? find_save_data(arena, project, asset) : NULL;
    if (asset && !save_data) {
        return fail(arena,
                    arena_printf(arena, "%s: it is not an .asset file in this project", asset));
    }
    bool usable = survey_candidates(&program, save_data, option_value(arguments, "all"), report);
    print_problems(arena, &project->errors);
    report->errors = project->errors;
    strings_sort_unique(&project->warnings);
    EACH(warning, &project->warnings) {
        PUSH(arena, &report->warnings, *warning);
    }
    size_t count = project->warnings.count;
    if (usable && count && !same(option_value(arguments, "format"), "json")) {
        warn(arena, count == 1 ? project->warnings.items[0]
                               : arena_printf(
                                     arena, "%s (and %zu more warnings; --format json lists them)",
                                     project->warnings.items[0], count - 1));
    }
    return usable ? EXIT_FINE : EXIT_UNUSABLE;
}

static void add_warning(Arena *arena, Report *report, const char *warning) {
    PUSH(arena, &report->warnings, warning);
    warn(arena, warning);
}

static void warn_of_evidence(Arena *arena, Report *report) {
    EACH(snapshot, &report->snapshots) {
        if (snapshot->rows.count && !snapshot->matched) {
            add_warning(
                arena, report,
                arena_printf(arena, "%s: none of its rows matches a candidate", snapshot->path));
        }
    }
    if (!report->recording) {
        return;
    }
    size_t strangers = 0;
    EACH(candidate, &report->candidates) {
        strangers += report->project && !has_prefab(candidate);
    }
    if (strangers) {
        add_warning(arena, report,
                    arena_printf(arena,
                                 "no prefab in the project matches %zu of the %zu traced sources",
                                 strangers, report->recording->sources.count));
    }
    EACH(trace, &report->recording->traces) {
        if (trace->evictions) {
            add_warning(arena, report,
                        arena_printf(arena,
                                     "%s: its budget or trims evicted %zu elements; \"today\" is "
                                     "its policies without those",
                                     trace->path, trace->evictions));
        }
        if (trace->other_policy) {
            add_warning(arena, report,
                        arena_printf(arena,
                                     "%s: an earlier trace has another policy for %s; the last one "
                                     "given is taken as today's",
                                     trace->path, trace->other_policy));
        }
        if (trace->findings) {
            add_warning(arena, report,
                        arena_printf(arena, "%s; %s", trace->first_finding,
                                     trace->findings == trace->leaks
                                         ? "that source is not safe to destroy"
                                         : "that run is no evidence of safety"));
        }
    }
}

static Invocation invocation_of(Arena *arena, const Arguments *arguments, const Report *report) {
    static const char *const inputs[] = {"trace", "snapshot", "save-data", "platform", "all"};
    const char *output = option_value(arguments, "output");
    const char *folder = report->project ? real_path(arena, report->project) : NULL;
    Invocation invocation = {.project_name = folder ? file_name(folder) : NULL,
                             .page = same(output, "-") ? NULL : output};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        Strings values = option_values(arguments, inputs[i]);
        EACH(value, &values) {
            PUSH(arena, &invocation.inputs, (GivenOption){inputs[i], **value ? *value : NULL});
        }
    }
    return invocation;
}

static int write_report(Arena *arena, const Arguments *arguments, Report *report) {
    const char *format = option_value(arguments, "format");
    const char *output = option_value(arguments, "output");
    if (same(format, "json")) {
        return write_json(arena, output, report_json(arena, report));
    }
    Page *page = page_open(arena);
    if (same(format, "html")) {
        if (report->recording) {
            replay_plan(arena, report);
            advise_other_budgets(arena, report);
        }
        Invocation invocation = invocation_of(arena, arguments, report);
        print_report_page(arena, page->out, report, &invocation);
    } else {
        print_report_table(arena, page->out, report);
    }
    return page_write(arena, page, output);
}

static int read_platform(Arena *arena, const char *name, Platform *platform) {
    static const char *const names[] = {"standalone", "android", "ios",  "webgl",
                                        "windows",    "macos",   "linux"};
    int choice = name ? choose(arena, "--platform", name, names, COUNT_OF(names)) : 0;
    *platform = choice > 0 && choice < PLATFORM_KINDS ? (Platform)choice : PLATFORM_STANDALONE;
    return choice < 0 ? EXIT_UNUSABLE : EXIT_FINE;
}

static int advise(Arena *arena, const Arguments *arguments, Report *report) {
    Project project = {0};
    Platform platform = PLATFORM_STANDALONE;
    if (read_platform(arena, option_value(arguments, "platform"), &platform) ||
        read_snapshots(arena, option_values(arguments, "snapshot"), &report->snapshots) ||
        (report->project && survey_project(arena, arguments, &project, report))) {
        return EXIT_UNUSABLE;
    }
    if (report->recording) {
        join_recording(arena, report);
        make_plan(arena, report, option_amount(arguments, "budget"));
    }
    merge_snapshots(arena, report, &project.by_guid);
    if (report->project) {
        weigh_candidates(&project, platform, report);
    }
    warn_of_evidence(arena, report);
    decide_all(arena, report);
    EACH(candidate, &report->candidates) {
        explain_decision(arena, report, candidate);
    }
    return write_report(arena, arguments, report);
}

static int run(Arena *arena, const Arguments *arguments) {
    Strings traces = option_values(arguments, "trace");
    bool needs_project = !traces.count || option_value(arguments, "all") ||
                         option_value(arguments, "platform") ||
                         option_value(arguments, "save-data");
    Recording recording;
    Report report = {.timestamp = timestamp_now(arena),
                     .project = arguments->operands.count ? arguments->operands.items[0]
                                : needs_project           ? "."
                                                          : NULL,
                     .recording = traces.count ? &recording : NULL};
    if (option_value(arguments, "budget") && !traces.count) {
        return fail(arena, "--budget needs --trace, which gives the sizes and costs");
    }
    if (open_recording(arena, traces, &recording, &report.warnings)) {
        return EXIT_UNUSABLE;
    }
    int status = advise(arena, arguments, &report);
    spool_free(&recording.steps);
    return status;
}

const Command advise_command = {
    .name = "advise",
    .operands = "[PROJECT]",
    .wants = "one project",
    .summary = "Says what to keep in memory, from recorded runs, a Unity project or both.",
    .options =
        (const Option[]){
            {"trace", "FILE", "measure from this run; may be repeated", 0},
            {"budget", "SIZE", "what idle elements may take; default: the knee of the curve", 0},
            {"snapshot", "FILE", "merge a runtime snapshot; may be repeated", 0},
            {"save-data", "ASSET", "use only this ViewSystem save data", 0},
            {"all", NULL, "look at every prefab", 0},
            {"platform", "NAME", "size assets for standalone (the default), android, ios or webgl",
             0},
            {"format", "table|json|html", "default table; weir apply reads the other two", 0},
            OUTPUT_OPTION,
            JOBS_OPTION,
            {0}},
    .examples =
        (const Example[]){
            {"weir advise MyGame", "judges a Unity project's prefabs by size"},
            {"weir advise MyGame --platform android",
             "ranks them by their assets' bytes on Android"},
            {"weir advise --trace run.json --budget 20MiB --format html -o report.html",
             "finds the least rebuild time within 20 MiB, and draws it"},
            {0}},
    .run = run};
