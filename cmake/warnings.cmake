# The warnings for the project's own code. `make check` turns them into errors.
if(NOT MSVC)
  add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wvla -Wformat=2
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()
