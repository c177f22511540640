#include "cli/command.h"

#include "base/platform_inputs.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/cli.h"

enum {
    GO_ON = -1,
};

static Strings choices_of(Arena *arena, const Option *option) {
    Strings choices = {0};
    for (const char *at = option->value; at && strchr(option->value, '|') && *at;) {
        size_t length = strcspn(at, "|");
        PUSH(arena, &choices, arena_text(arena, at, length));
        at += length + (at[length] == '|');
    }
    return choices;
}

// What the option takes, if this value is something else. Otherwise NULL.
static const char *wanted_instead(const Option *option, const char *value) {
    double amount = 0;
    if (same(option->value, "SIZE") && !parse_size(value, &amount)) {
        return "a size such as 512K, 20MB or 1.5GiB";
    }
    if (same(option->value, "N") && !parse_amount(value, &amount)) {
        return "a number";
    }
    return same(option->value, "FILE") && one_of(value, "*/ *\\") ? "the name of a file" : NULL;
}

// The value to keep. NULL, after a message, if it will not do.
static const char *checked_value(Arena *arena, const Option *option, const char *value) {
    const char *flag = arena_printf(arena, "--%s", option->name);
    Strings choices = choices_of(arena, option);
    if (choices.count) {
        int choice = choose(arena, flag, value, choices.items, choices.count);
        return choice < 0 ? NULL : choices.items[choice];
    }
    const char *wanted = wanted_instead(option, value);
    if (wanted) {
        fail(arena, arena_printf(arena, "%s takes %s, not \"%s\"", flag, wanted, value));
        return NULL;
    }
    if (one_of(option->value, "FILE DIR ASSET")) {
        return typed_path(arena, value);
    }
    return option->value ? value : "";
}

static int print_own_help(Arena *arena, const Command *command) {
    Page *page = page_open(arena);
    print_help(arena, page->out, command);
    return page_write(arena, page, NULL);
}

static const Option help_option = {.name = "help", .letter = 'h'};

// The option that a word such as -o, -oFILE, --output or --output=FILE names, or NULL. A long name
// may be cut short, while only one option starts that way.
static const Option *option_named(const Option *options, const char *word) {
    size_t length = word[1] == '-' ? strcspn(word + 2, "=") : 0;
    const Option *found = NULL;
    size_t matches = 0;
    for (const Option *next = options, *option = NULL; option != &help_option; next++) {
        option = next->name ? next : &help_option;
        if (length ? strncmp(option->name, word + 2, length) != 0 : option->letter != word[1]) {
            continue;
        }
        if (!option->name[length]) {
            return option;
        }
        found = option;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

// The value that is part of an option's own word, or NULL.
static const char *attached_value(const char *word) {
    const char *equals = strchr(word, '=');
    return word[1] == '-' ? (equals ? equals + 1 : NULL) : (word[2] ? word + 2 : NULL);
}

static int read_options(Arena *arena, const Command *command, int argc, char **argv,
                        Arguments *arguments) {
    const Option *options = command->options;
    bool only_operands = false;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            PUSH(arena, &arguments->operands, word);
            continue;
        }
        if (same(word, "--")) {
            only_operands = true;
            continue;
        }
        const Option *option = option_named(options, word);
        const char *value = attached_value(word);
        bool is_known = option && (option->value || !value);
        if (!is_known || (option->value && !value && i + 1 == argc)) {
            return fail(arena,
                        arena_printf(arena, "%s %s; see weir %s --help", word,
                                     is_known ? "needs a value" : "is not an option", argv[0]));
        }
        if (option == &help_option) {
            return print_own_help(arena, command);
        }
        value = checked_value(arena, option, option->value && !value ? argv[++i] : value);
        if (!value) {
            return EXIT_UNUSABLE;
        }
        table_add(arena, &arguments->values, option->name, value);
    }
    for (const Option *option = options; option->name; option++) {
        Strings choices = choices_of(arena, option);
        if (choices.count && !option_value(arguments, option->name)) {
            table_add(arena, &arguments->values, option->name, choices.items[0]);
        }
    }
    return GO_ON;
}

static int set_jobs(Arena *arena, const Arguments *arguments) {
    double jobs = option_amount(arguments, "jobs");
    if (jobs >= 0 && (jobs < 1 || jobs > MAX_THREADS || jobs != (double)(size_t)jobs)) {
        return fail(arena, arena_printf(arena, "--jobs takes a number from 1 to %d, not \"%s\"",
                                        MAX_THREADS, option_value(arguments, "jobs")));
    }
    set_thread_count((size_t)MAX(jobs, 0));
    return EXIT_FINE;
}

int run_command(Arena *arena, const Command *command, int argc, char **argv) {
    Arguments arguments = {0};
    int status = read_options(arena, command, argc, argv, &arguments);
    if (status != GO_ON) {
        return status;
    }
    size_t most = 1;
    for (const char *at = command->operands; *at; at++) {
        most += *at == ' ';
    }
    size_t given = arguments.operands.count;
    if (given > most || given + (strchr(command->operands, '[') != NULL) < most) {
        return fail(arena, arena_printf(arena, "%s takes %s, such as: %s", command->name,
                                        command->wants, command->examples[0].line));
    }
    const char *kind = command->operands;
    EACH(operand, &arguments.operands) {
        *operand = starts_with(kind, "SOURCE") ? *operand : typed_path(arena, *operand);
        kind += strcspn(kind, " ");
        kind += *kind == ' ';
    }
    start_noting_inputs();
    status = set_jobs(arena, &arguments) ? EXIT_UNUSABLE : command->run(arena, &arguments);
    stop_noting_inputs();
    return status;
}

Strings option_values(const Arguments *arguments, const char *name) {
    const Pointers *values = table_all(&arguments->values, name);
    return (Strings){(const char **)values->items, values->count};
}

const char *option_value(const Arguments *arguments, const char *name) {
    Strings values = option_values(arguments, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

double option_amount(const Arguments *arguments, const char *name) {
    const char *value = option_value(arguments, name);
    double amount = -1;
    if (value && !parse_amount(value, &amount)) {
        parse_size(value, &amount);
    }
    return amount;
}
