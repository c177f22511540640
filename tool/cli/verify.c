#include "cli/cli.h"
#include "evidence/baseline.h"
#include "report/report.h"
#include "survey/survey.h"

#define DEFAULT_BASELINE "weir-baseline.json"

static const char help[] =
    "usage: weir verify PROJECT [OPTION]...\n"
    "Checks that a Unity project's components are safe to destroy.\n\n"
    "  --format text|json|sarif  default text\n"
    "  -o FILE                   write there, not to standard output\n"
    "  --baseline FILE           leave out the findings in this file\n"
    "  --write-baseline          write that file instead; default PROJECT/" DEFAULT_BASELINE "\n"
    "  --fail-on error|warning   what makes the exit status 1; default error\n"
    "  --exclude GLOB            leave out these paths, such as 'Assets/Vendor'; may be repeated\n"
    "  --disable RULE            leave out this rule; may be repeated\n"
    "  --notes                   list notes in the text, however many\n"
    "  --jobs N                  threads; default one for each core\n";

typedef enum Format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_SARIF
} Format;

typedef struct VerifyOptions {
    Format format;
    const char *output;
    const char *baseline;
    bool write_baseline;
    bool notes;
    Severity fail_on;
    Strings excludes;
    bool disabled[RULE_COUNT];
} VerifyOptions;

static int disable_rule(Arena *arena, VerifyOptions *options, const char *name) {
    const char *names[RULE_COUNT];
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        names[rule] = rules[rule].name;
    }
    int rule = choose(arena, "--disable", name, names, RULE_COUNT);
    if (rule >= 0) {
        options->disabled[rule] = true;
    }
    return rule;
}

// As a Windows user or a shell's completion would type it too.
static const char *normal_glob(Arena *arena, const char *typed) {
    char *glob = with_slashes(arena, typed);
    for (size_t length = strlen(glob); length && glob[length - 1] == '/';) {
        glob[--length] = '\0';
    }
    return starts_with(glob, "./") ? glob + 2 : glob;
}

// -1 to go on, or else an exit status.
static int read_options(Arena *arena, int argc, char **argv, VerifyOptions *options) {
    static const char *const formats[] = {"text", "json", "sarif"};
    static const struct option known[] = {
        {"format", required_argument, NULL, 'f'},   {"baseline", required_argument, NULL, 'b'},
        {"write-baseline", no_argument, NULL, 'w'}, {"fail-on", required_argument, NULL, 'l'},
        {"exclude", required_argument, NULL, 'x'},  {"disable", required_argument, NULL, 'd'},
        {"notes", no_argument, NULL, 'n'},          {"jobs", required_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},           {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":o:j:h", known, NULL)) != -1;) {
        int choice = 0;
        switch (option) {
        case 'f':
            options->format =
                (Format)(choice = choose(arena, "--format", optarg, formats, COUNT_OF(formats)));
            break;
        case 'l':
            choice = choose(arena, "--fail-on", optarg, severity_names + SEVERITY_WARNING, 2);
            options->fail_on = (Severity)(SEVERITY_WARNING + choice);
            break;
        case 'd':
            choice = disable_rule(arena, options, optarg);
            break;
        case 'j':
            choice = -set_jobs(arena, optarg);
            break;
        case 'x':
            PUSH(arena, &options->excludes, normal_glob(arena, optarg));
            break;
        case 'o':
            options->output = optarg;
            break;
        case 'b':
            options->baseline = optarg;
            break;
        case 'w':
            options->write_baseline = true;
            break;
        case 'n':
            options->notes = true;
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
    return argc - optind != 1 ? fail(arena, "verify takes one project, such as: weir verify .")
                              : -1;
}

static void drop_unwanted(const VerifyOptions *options, Findings *findings) {
    size_t kept = 0;
    EACH(finding, findings) {
        bool wanted = !options->disabled[finding->rule];
        EACH(glob, &options->excludes) {
            wanted &= !matches_glob(*glob, finding->path);
        }
        if (wanted) {
            findings->items[kept++] = *finding;
        }
    }
    findings->count = kept;
}

static int use_baseline(Arena *arena, const VerifyOptions *options, const Project *project,
                        Verdict *verdict) {
    const char *path =
        options->baseline ? options->baseline : project_path(arena, project, DEFAULT_BASELINE);
    if (options->write_baseline) {
        verdict->baselined = verdict->findings.count;
        json_t *baseline = baseline_json(arena, &verdict->findings);
        verdict->findings.count = 0;
        return write_json(arena, path, baseline);
    }
    Fault fault = {0};
    json_t *baseline = options->baseline ? read_json(arena, path, &fault) : NULL;
    fault =
        baseline ? apply_baseline(arena, baseline, &verdict->findings, &verdict->baselined) : fault;
    json_decref(baseline);
    return fault.cause ? fail(arena, describe_fault(arena, path, fault)) : EXIT_FINE;
}

static int write_verdict(Arena *arena, const VerifyOptions *options, const Verdict *verdict) {
    if (options->format != FORMAT_TEXT) {
        return write_json(arena, options->output,
                          options->format == FORMAT_JSON
                              ? verdict_json(verdict)
                              : verdict_sarif(arena, verdict, weir_version));
    }
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));
    print_findings(arena, out, verdict, options->notes);
    (void)fclose(out);
    return write_text(arena, options->output, text);
}

int run_verify(Arena *arena, int argc, char **argv) {
    VerifyOptions options = {.fail_on = SEVERITY_ERROR};
    int status = read_options(arena, argc, argv, &options);
    Project project;
    Program program;
    if (status >= 0 || open_project(arena, argv[optind], &project, &program)) {
        return status >= 0 ? status : EXIT_UNUSABLE;
    }
    Verdict verdict = {0};
    verdict.classes = survey_findings(&program, &verdict.findings);
    print_problems(arena, &project.errors);
    verdict.errors = project.errors;
    drop_unwanted(&options, &verdict.findings);
    if (use_baseline(arena, &options, &project, &verdict) ||
        write_verdict(arena, &options, &verdict)) {
        return EXIT_UNUSABLE;
    }
    EACH(finding, &verdict.findings) {
        if (finding->severity >= options.fail_on) {
            return EXIT_FINDINGS;
        }
    }
    return EXIT_FINE;
}
