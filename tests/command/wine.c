#include "wine.h"

#include "run.h"

static const char *const linux_only[] = {
    // These start the Linux command themselves, to trace or limit it. tests/windows has their like.
    "a_prefab_saved_at_any_moment_is_kept",
    "a_plan_saved_at_any_moment_is_kept",
    "two_applies_at_once_can_both_be_undone",
    "a_failed_run_leaves_the_earlier_output",
    "it_copes_with_a_system_that_cannot_swap_files_or_give_them_away",
    "killed_at_any_point_it_leaves_whole_files_that_roll_back",
    "only_a_terminal_gets_colour_and_no_color_turns_it_off",
    // Wine shows a program neither the owner that Linux keeps nor a symbolic link.
    "a_file_keeps_its_owner_mode_and_links",
    "a_link_to_a_script_that_has_gone_is_unreadable",
};

bool is_under_wine(void) {
    return getenv("WEIR_EXE");
}

static void skipped(void **state) {
    skip();
}

CMUnitTestFunction test_or_skip(const char *name, CMUnitTestFunction test) {
    bool skips = is_under_wine() && place_among(name, linux_only, COUNT_OF(linux_only)) >= 0;
    return skips ? skipped : test;
}

// Without the time of day, or the drive on which Wine shows the whole of Linux.
static const char *comparable(const char *path) {
    char *text = contents(path);
    for (char *at = text; (at = strstr(at, "Z:/"));) {
        memmove(at, at + 2, strlen(at + 2) + 1);
    }
    for (char *at = text; (at = strstr(at, "+00:00\"")); at++) {
        size_t length = MIN(strlen("2027-01-02T09:30:00"), (size_t)(at - text));
        memset(at - length, '0', length);
    }
    return text;
}

static void assert_same_text(const char *path, const char *path_on_linux) {
    if (!same(comparable(path), comparable(path_on_linux))) {
        shell(TEXT("diff %s %s | head -20 >&2", path, path_on_linux));
        fail_msg("weir.exe printed something else");
    }
}

static bool may_write(const char *arguments) {
    return starts_with(arguments, "rollback") || strstr(arguments, " --write") ||
           strstr(arguments, " -o") || strstr(arguments, " --out");
}

int run_under_wine(const char *arguments) {
    int status = shell(TEXT("wine \"$WEIR_EXE\" %s >out 2>err", arguments));
    if (!may_write(arguments)) {
        int expected = shell(TEXT("'%s' %s >linux-out 2>linux-err", COMMAND, arguments));
        assert_same_text("err", "linux-err");
        assert_same_text("out", "linux-out");
        assert_int_equal(status, expected);
    }
    return status;
}
