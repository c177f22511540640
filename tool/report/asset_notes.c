// The notes on asset bytes under the advisor's table.
#include "report/report.h"

#include "base/units.h"

enum {
    MOST_NOTES = 10,
    MOST_ASSETS = 3,
};

static int compare_own_bytes(const void *left, const void *right) {
    return COMPARE((*(Candidate *const *)right)->assets.own.bytes,
                   (*(Candidate *const *)left)->assets.own.bytes);
}

static void print_note(Arena *arena, FILE *out, const Candidate *candidate) {
    const AssetTotal *own = &candidate->assets.own;
    (void)fprintf(out, "%s.\n", printable(arena, candidate->decision.asset_advice));
    for (size_t i = 0; i < own->largest.count && i < MOST_ASSETS; i++) {
        const NamedAsset *asset = &own->largest.items[i];
        (void)fprintf(out, "  %9s  %s (%s)\n", size_text(arena, (double)asset->bytes),
                      printable(arena, asset->path), asset->note ? asset->note : "?");
    }
    if (is_lower_bound(own)) {
        (void)fprintf(out, "  %9s  %s: %s\n", "?", printable(arena, own->unsized.items[0].path),
                      printable(arena, own->unsized.items[0].note));
    }
}

Strings asset_footnotes(Arena *arena, const Report *report) {
    Strings notes = {0};
    const NamedAsset *unsized = NULL;
    size_t bounded = 0;
    bool has_own = false;
    EACH(candidate, &report->candidates) {
        has_own |= candidate->decision.asset_advice != NULL;
        bounded += is_lower_bound(&candidate->assets.all);
        unsized = unsized ? unsized : candidate->assets.all.unsized.items;
    }
    if (has_own) {
        PUSH(arena, &notes,
             arena_printf(arena,
                          "Assets are sized for %s. Own bytes are those that nothing else loads. "
                          "Destroying instances\nfrees none of them while something refers to the "
                          "prefab.",
                          report->platform));
    }
    if (report->heaviest_other.path) {
        PUSH(arena, &notes,
             arena_printf(arena,
                          "%s is no candidate, but loads %s of its own. --all ranks every prefab.",
                          printable(arena, report->heaviest_other.path),
                          size_text(arena, (double)report->heaviest_other.bytes)));
    }
    if (unsized) {
        PUSH(arena, &notes,
             arena_printf(arena,
                          "Some assets of %zu prefab%s could not be sized: + means at least, and ? "
                          "unknown.\nOne is %s: %s.",
                          bounded, plural(bounded), printable(arena, unsized->path),
                          printable(arena, unsized->note)));
    }
    return notes;
}

void print_asset_notes(Arena *arena, FILE *out, const Report *report) {
    Pointers ranked = {0};
    EACH(candidate, &report->candidates) {
        if (candidate->decision.asset_advice) {
            PUSH(arena, &ranked, candidate);
        }
    }
    SORT(&ranked, compare_own_bytes);
    for (size_t i = 0; i < ranked.count && i < MOST_NOTES; i++) {
        (void)fputs(i ? "" : "\n", out);
        print_note(arena, out, ranked.items[i]);
    }
    (void)fputs(ranked.count ? "\n" : "", out);
    Strings footnotes = asset_footnotes(arena, report);
    EACH(footnote, &footnotes) {
        (void)fprintf(out, "%s\n", *footnote);
    }
}
