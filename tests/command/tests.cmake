add_library(command_fixture STATIC command/exhaustive.c command/fixture.c command/media.c command/run.c
            command/screens.c command/tracing.c)
target_sources(command_fixture PRIVATE command/folder.c command/wine.c)
target_link_libraries(command_fixture PUBLIC weir_tool test_support ${CMAKE_DL_LIBS})
target_compile_definitions(command_fixture PUBLIC COMMAND="$<TARGET_FILE:weir_command>"
                           INCLUDE_FOLDER="${PROJECT_SOURCE_DIR}/include"
                           RELEASED_FOLDER="${PROJECT_SOURCE_DIR}/tests/command/released"
                           FORMATS_PAGE="${PROJECT_SOURCE_DIR}/docs/formats.md"
                           RULES_PAGE="${PROJECT_SOURCE_DIR}/docs/rules.md")
add_dependencies(command_fixture weir_command)
foreach(name advice apply applying_pages asset_bytes asset_graph asset_sizes base branches churn costs curves escapes formats help identity input leftovers libraries lifetimes measured native_objects optimiser packages page plans pooling prefabs publishers repetition rules saves scripts spelling stale_state strategies subscriptions traces trees undos validate verdicts verify)
  weir_test(command/${name})
  target_link_libraries(test_command_${name} PRIVATE command_fixture)
endforeach()

target_sources(test_command_page PRIVATE command/browser.c)

get_directory_property(programs BUILDSYSTEM_TARGETS)
list(FILTER programs INCLUDE REGEX "^test_command_")
add_custom_target(command_tests)
add_dependencies(command_tests ${programs})

add_executable(fuzz EXCLUDE_FROM_ALL command/fuzz.c)
target_link_libraries(fuzz PRIVATE command_fixture -fsanitize=fuzzer)
