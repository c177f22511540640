// The floor for `weir verify`: tree-sitter alone, parsing the files that it is given on every core.
#include "base/platform.h"

#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_c_sharp(void);

static void parse(Arena *arena, size_t index, void *paths) {
    (void)arena;
    FileBytes text;
    if (read_file(((char **)paths)[index], UINT32_MAX, &text)) {
        abort();
    }
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_c_sharp());
    ts_tree_delete(ts_parser_parse_string(parser, NULL, text.bytes, (uint32_t)text.size));
    ts_parser_delete(parser);
    free(text.bytes);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    parallel_for(&arena, NULL, (size_t)argc - 1, parse, argv + 1);
    arena_free(&arena);
    return 0;
}
