find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support.c)
target_link_libraries(test_support PUBLIC weir::weir PkgConfig::cmocka Threads::Threads)
target_include_directories(test_support PUBLIC . ../src)
# Tests and hooks have fixed signatures, and most need few of their parameters.
target_compile_options(test_support PUBLIC -Wno-unused-parameter)

function(weir_test name)
  string(REPLACE "/" "_" target ${name})
  add_executable(test_${target} ${name}.c)
  target_link_libraries(test_${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${target})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

weir_test(core/diagnostics)
weir_test(pool/arrays)
weir_test(pool/handles)
weir_test(pool/hooks)
weir_test(pool/iteration)
weir_test(pool/levels)
weir_test(pool/memory)
weir_test(pool/misuse)
weir_test(pool/model)
weir_test(pool/out_of_memory)
weir_test(pool/registry)

if(WEIR_EXAMPLES)
  weir_test(game/rules)
  target_link_libraries(test_game_rules PRIVATE torchlight_rules)
endif()

# These build and run programs of their own against the plain library.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME poisoning COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/poisoning/run ${CMAKE_C_COMPILER}
           $<TARGET_FILE:weir> $<TARGET_FILE:shared>)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
endif()
