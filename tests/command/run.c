#include "run.h"

#include "wine.h"

#include <sys/wait.h>

const char *out;
const char *err;

int shell(const char *line) {
    int status = system(line); // NOLINT(cert-env33-c): the tests write every word of it
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

int weir(const char *arguments) {
    int status = is_under_wine() ? run_under_wine(arguments)
                                 : shell(TEXT("'%s' %s >out 2>err", COMMAND, arguments));
    out = contents("out");
    err = contents("err");
    if (status > 2 || strstr(err, "Sanitizer") || strstr(err, "runtime error")) {
        fail_msg("status %d: %s", status, err);
    }
    return status;
}

void advise(const char *options) {
    assert_int_equal(weir(TEXT("advise --format json %s", options)), 0);
}

void verify(const char *options) {
    assert_in_range(weir(TEXT("verify . --format json %s", options)), 0, 1);
}

void read_page(const char *path) {
    assert_int_equal(
        shell(TEXT("sed -n 's/^<script id=\"report\"[^>]*>//p' %s | sed 's/<.script>$//' >out",
                   path)),
        0);
    out = contents("out");
}

const char *query(const char *filter) {
    put_file("filter", TEXT("[%s] | flatten | map(tostring) | join(\" \")", filter));
    assert_int_equal(shell("jq -j -f filter out >answer"), 0);
    return contents("answer");
}
