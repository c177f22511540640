# A thin front for CMake. README.md lists the targets.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# $(call build,NAME,SOURCE,OPTIONS) configures and builds in build/NAME.
build = cmake -S $(2) -B build/$(1) --log-level=WARNING $(3) && cmake --build build/$(1) -j $(JOBS)

.PHONY: all command examples run play pilot test check fuzz bench bench-advice amalgamation package \
	platforms windows install install-lib reference format clean

all:
	$(call build,lib,.)

command:
	@scripts/setup command
	$(call build,command,.,-DWEIR_COMMAND=ON)

examples:
	@scripts/setup run
	$(call build,run,.,-DWEIR_EXAMPLES=ON -DWEIR_COMMAND=ON)

run: examples
	examples/game/loop build/run

pilot:
	@scripts/setup pilot
	$(call build,run,.,-DWEIR_EXAMPLES=ON -DWEIR_COMMAND=ON -DWEIR_PILOT=ON)
	examples/pilot/loop build/run

play: examples
	build/run/examples/torchlight

test:
	@scripts/setup test
	$(call build,test,.,-DWEIR_TESTS=ON -DWEIR_EXAMPLES=ON -DWEIR_COMMAND=ON -DWEIR_PILOT=ON)
	cd build/test && ctest --output-on-failure -j $(JOBS)

check:
	@scripts/setup check
	JOBS=$(JOBS) scripts/check

fuzz:
	@scripts/setup fuzz
	JOBS=$(JOBS) scripts/fuzz $(or $(SECONDS_EACH),30)

bench:
	@scripts/setup bench
	$(MAKE) install-lib PREFIX="$(CURDIR)/build/installed" >/dev/null
	$(call build,bench,bench,-DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_PREFIX_PATH="$(CURDIR)/build/installed" \
		-DMIMALLOC3="$(MIMALLOC3)")
	build/bench/bench $(if $(WORKLOADS),-w "$(WORKLOADS)") $(addprefix -s ,$(SIZES)) \
		$(addprefix -x ,$(SCALE)) $(if $(ONLY),-k "$(ONLY)") $(SUITES)
	$(if $(SUITES),,$(MAKE) bench-advice)

bench-advice:
	@scripts/setup bench
	$(call build,run,.,-DWEIR_EXAMPLES=ON -DWEIR_COMMAND=ON -DWEIR_PILOT=ON)
	bench/advice/run build/run

amalgamation:
	cmake -D OUTPUT=build/amalgamation -P cmake/amalgamate.cmake

windows:
	@scripts/setup windows
	scripts/fetch-sources build/sources
	$(call build,windows,.,--toolchain "$(CURDIR)/cmake/toolchains/windows.cmake" -DWEIR_COMMAND=ON \
		-DWEIR_SOURCES="$(CURDIR)/build/sources")

# `make package FOR=windows` packs weir.exe.
package: $(or $(FOR),command)
	cpack --config build/$</CPackConfig.cmake -B build/package

platforms:
	@scripts/setup platforms
	JOBS=$(JOBS) scripts/platforms

install: command
	cmake --install build/command --prefix "$(PREFIX)"

install-lib: all
	cmake --install build/lib --prefix "$(PREFIX)"

reference:
	scripts/reference >docs/reference.md
	for chart in pools programs; do scripts/chart $$chart >docs/$$chart.svg; done

format:
	scripts/sources | xargs clang-format -i

clean:
	rm -rf build
