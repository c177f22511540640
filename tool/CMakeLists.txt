find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(readers REQUIRED IMPORTED_TARGET jansson yaml-0.1 tree-sitter)
include(../cmake/grammar.cmake)

# All but main, so that tests and fuzzers can link it.
add_library(weir_tool STATIC
    advice/decision.c
    advice/observations.c
    base/input.c
    base/memory.c
    base/platform.c
    base/table.c
    base/text.c
    cli/advise.c
    cli/cli.c
    cli/verify.c
    csharp/awaits.c
    csharp/events.c
    csharp/names.c
    csharp/origin.c
    csharp/ownership.c
    csharp/parser.c
    csharp/program.c
    csharp/script.c
    csharp/source.c
    csharp/statics.c
    csharp/syntax.c
    csharp/tasks.c
    csharp/verifier.c
    evidence/baseline.c
    evidence/snapshot.c
    model/candidate.c
    model/component.c
    model/finding.c
    report/advice_json.c
    report/advice_table.c
    report/findings.c
    survey/candidates.c
    survey/findings.c
    survey/inspect.c
    unity/documents.c
    unity/expansion.c
    unity/prefab_file.c
    unity/project.c
    unity/references.c
    unity/save_data.c)
target_include_directories(weir_tool PUBLIC .)
target_compile_definitions(weir_tool PUBLIC _GNU_SOURCE PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir_tool PUBLIC PkgConfig::readers Threads::Threads csharp_grammar)

add_executable(weir_command cli/main.c)
target_link_libraries(weir_command PRIVATE weir_tool)
set_target_properties(weir_command PROPERTIES OUTPUT_NAME weir)
install(TARGETS weir_command)

add_executable(parse_alone EXCLUDE_FROM_ALL ../bench/command/parse.c)
target_link_libraries(parse_alone PRIVATE weir_tool)
