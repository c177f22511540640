#include "advice/decision.h"
#include "advice/observations.h"
#include "cli/cli.h"
#include "evidence/snapshot.h"
#include "report/report.h"
#include "survey/survey.h"

static const char help[] =
    "usage: weir advise [PROJECT] [OPTION]...\n"
    "Says which prefabs of a Unity project to keep in memory. It changes nothing.\n\n"
    "  --save-data ASSET    use only this ViewSystem save data\n"
    "  --all                look at every prefab\n"
    "  --snapshot FILE      merge a runtime snapshot; may be repeated\n"
    "  --format table|json  default table\n"
    "  -o FILE              write there, not to standard output\n"
    "  --jobs N             threads; default one for each core\n";

typedef struct AdviseOptions {
    const char *save_data;
    const char *output;
    Strings snapshots;
    bool all;
    bool json;
} AdviseOptions;

// -1 to go on, or else an exit status.
static int read_options(Arena *arena, int argc, char **argv, AdviseOptions *options) {
    static const char *const formats[] = {"table", "json"};
    static const struct option known[] = {{"save-data", required_argument, NULL, 'd'},
                                          {"all", no_argument, NULL, 'a'},
                                          {"snapshot", required_argument, NULL, 's'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"jobs", required_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":o:j:h", known, NULL)) != -1;) {
        int choice = 0;
        switch (option) {
        case 'd':
            options->save_data = optarg;
            break;
        case 'a':
            options->all = true;
            break;
        case 's':
            PUSH(arena, &options->snapshots, optarg);
            break;
        case 'o':
            options->output = optarg;
            break;
        case 'f':
            choice = choose(arena, "--format", optarg, formats, COUNT_OF(formats));
            options->json = choice == 1;
            break;
        case 'j':
            choice = -set_jobs(arena, optarg);
            break;
        case 'h':
            return write_text(arena, NULL, strdup(help));
        default:
            return fail_option(arena, option, argv);
        }
        if (choice < 0) {
            return EXIT_UNUSABLE;
        }
    }
    return argc - optind > 1 ? fail(arena, "advise takes one project") : -1;
}

// A file that is given twice counts once.
static int read_snapshots(Arena *arena, const Strings *paths, Snapshots *snapshots) {
    EACH(path, paths) {
        bool is_repeat = false;
        EACH(earlier, snapshots) {
            is_repeat |= is_same_file(earlier->path, *path);
        }
        if (is_repeat) {
            continue;
        }
        Snapshot snapshot = {.path = *path, .order = snapshots->count};
        Fault fault;
        json_t *document = read_json(arena, *path, &fault);
        fault = document ? parse_snapshot(arena, document, &snapshot) : fault;
        json_decref(document);
        if (fault.cause) {
            return fail(arena, describe_fault(arena, *path, fault));
        }
        PUSH(arena, snapshots, snapshot);
    }
    return EXIT_FINE;
}

// `path` may be from the project, or from the working folder.
static const UnityFile *find_asset(Arena *arena, const Project *project, const char *path) {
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

int run_advise(Arena *arena, int argc, char **argv) {
    AdviseOptions options = {0};
    int status = read_options(arena, argc, argv, &options);
    Report report = {.timestamp = timestamp_now(arena)};
    Project project;
    Program program;
    if (status >= 0) {
        return status;
    }
    if (read_snapshots(arena, &options.snapshots, &report.snapshots) ||
        open_project(arena, optind < argc ? argv[optind] : ".", &project, &program)) {
        return EXIT_UNUSABLE;
    }
    const UnityFile *save_data =
        options.save_data ? find_asset(arena, &project, options.save_data) : NULL;
    if (options.save_data && !save_data) {
        return fail(arena, arena_printf(arena, "%s: it is not an .asset file in this project",
                                        options.save_data));
    }
    bool usable = survey_candidates(&program, save_data, options.all, &report);
    print_problems(arena, &project.errors);
    if (!usable) {
        return EXIT_UNUSABLE;
    }
    strings_sort_unique(&project.warnings);
    if (project.warnings.count && !options.json) {
        fail(arena,
             arena_printf(arena, "%s%s", project.warnings.items[0],
                          project.warnings.count > 1
                              ? arena_printf(arena,
                                             " (and %zu more warnings; --format json lists them)",
                                             project.warnings.count - 1)
                              : ""));
    }
    report.errors = project.errors;
    report.warnings = project.warnings;
    merge_snapshots(arena, &report, &project.by_guid);
    EACH(snapshot, &report.snapshots) {
        if (snapshot->rows.count && !snapshot->matched) {
            const char *warning =
                arena_printf(arena, "%s: none of its rows matches a candidate", snapshot->path);
            PUSH(arena, &report.warnings, warning);
            fail(arena, warning);
        }
    }
    EACH(candidate, &report.candidates) {
        decide(arena, candidate);
    }
    if (options.json) {
        return write_json(arena, options.output, report_json(arena, &report));
    }
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));
    print_report_table(arena, out, &report);
    (void)fclose(out);
    return write_text(arena, options.output, text);
}
