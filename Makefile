# The README describes demo, check, test, package and install, and docs/development.md the rest.

CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
LIBRARY := $(TARGET)/release/libimagemap.so
export LUANTI_ROOT ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/imagemap/luanti

ENGINE := minetest-server=minetestserver,luantiserver
GDAL := gdal-bin=gdalwarp
MAPPER := minetestmapper=minetestmapper
CLIENT := minetest=minetest xvfb=Xvfb libgl1-mesa-dri=/usr/share/doc/libgl1-mesa-dri
PROTECTOR := minetest-mod-protector=/usr/share/games/minetest/mods/protector
BROWSER := chromium=chromium chromium-driver=chromedriver npm=npm firefox-esr=firefox-esr
# The mod takes its Lua from the engine, and the command line brings its own, so one call cannot build both.
ALL_BUT_CLI := --workspace --exclude imagemap-cli
# Every crate with unit tests. The rest need a Lua from somewhere, or are programs.
UNITS := $(addprefix -p imagemap-,base grid model building scenery store formats hydrology drawing input picture town place \
	fetch maps export world)
# Regular expressions, for the names of tests.
MAIN_TESTS := (commands|form|formats|legends|rules|undo|watch)::system_engine|places::current_luanti
WINDOWS_TESTS := (commands|formats|helper|places|rules|undo|watch)::system_engine|any_path_works|command_line::info|install::(trust|a_folder)
QUICK_TESTS := the_template_is_current|(commands|history)::system_engine|system_engine::undo_after_a_restart_gives_back_every_node
# The compiler is quicker with them, and some kernels give them only on request.
HUGE_PAGES := MALLOC_CONF=thp:always,metadata_thp:always
PARTS ?= chunks overheads waiting load program import towns repaint build drawings
TIMED = $(filter-out drawings,$(PARTS))
TRAINER := $(CARGO) run --release --locked --quiet -p imagemap-trainer --
SUITE := $(CARGO) test --release --locked -p imagemap-tests --test
RUN := $(CARGO) run --release --locked --quiet -p imagemap-tools --bin

.PHONY: package mod cli install demo check test test-units test-server test-cli test-browser test-program test-windows bench bench-large lint model net sample locale release clean
.NOTPARALLEL:

package: mod
	@tools/need zip=zip
	cd dist && zip -qr imagemap.zip imagemap

mod:
	@tools/need gcc=cc libc6-dev=/usr/include/stdio.h
	$(HUGE_PAGES) $(CARGO) build --release --locked -p imagemap $(BESIDE)
	rm -rf dist/imagemap dist/imagemap.zip
	mkdir -p dist
	cp -R mod dist/imagemap
	cp -R textures docs screenshot.png CHANGELOG.md LICENSE "$(LIBRARY)" dist/imagemap/
	sed s,mod/maps/,maps/, README.md > dist/imagemap/README.md
	cd dist/imagemap && find * -type f | LC_ALL=C sort | xargs -d '\n' sha256sum > .imagemap.sha256

cli:
	@tools/need gcc=cc libc6-dev=/usr/include/stdio.h
	$(HUGE_PAGES) $(CARGO) build --release --locked -p imagemap-cli

install: mod
	@tools/install dist/imagemap "$(MODS)"

# One core is idle while the compiler checks the core, so the demo is built in the same call.
demo: BESIDE = -p imagemap-tools --lib --bin demo
demo: mod
	@tools/need $(ENGINE) $(MAPPER)
	$(TARGET)/release/demo $(if $(PICTURE),"$(PICTURE)" $(OPTIONS))

check: mod test-units
	@tools/need $(ENGINE) lua-check=luacheck
	luacheck --quiet .
	$(SUITE) server -- '$(QUICK_TESTS)'

test:
	$(MAKE) --keep-going test-units test-server test-cli test-browser

test-units:
	@tools/need gcc=cc libc6-dev=/usr/include/stdio.h
	$(CARGO) test --release --locked $(UNITS) --lib --no-fail-fast -- '$(TESTS)'
	$(SUITE) structure -- '$(TESTS)'

test-server: package cli
	@tools/need $(ENGINE) $(MAPPER) $(CLIENT) $(GDAL) unzip=unzip lua5.1=lua5.1 $(PROTECTOR)
	@tools/get-luanti "$(LUANTI_ROOT)" || echo "Current Luanti could not be unpacked."
	$(CARGO) build --release --locked -p imagemap --features staged-panics
	cp "$(LIBRARY)" dist/staged-panics.so
	$(SUITE) server -- '$(TESTS)'

test-cli: package cli
	@tools/need $(ENGINE) $(GDAL) unzip=unzip
	$(SUITE) cli -- '$(TESTS)'

test-browser: mod cli
	@tools/need $(ENGINE) $(GDAL) $(BROWSER)
	$(SUITE) browser -- '$(TESTS)'

# The main server tests again, with the mod that "imagemap install" writes.
test-program: mod cli
	@tools/need $(ENGINE)
	IMAGEMAP_ROUTE=program $(SUITE) server -- '$(or $(TESTS),$(MAIN_TESTS))'

test-windows: mod
	tools/test-windows "$(LUANTI_EXE)" '$(or $(TESTS),$(WINDOWS_TESTS))'

bench: $(if $(TIMED),mod cli)
	@$(if $(TIMED),tools/need $(ENGINE) $(MAPPER) $(GDAL) $(CLIENT) time=/usr/bin/time && tools/get-luanti "$(LUANTI_ROOT)")
	$(if $(TIMED),$(RUN) bench -- $(TIMED))
	$(if $(filter drawings,$(PARTS)),$(TRAINER) score $(READINGS))

bench-large:
	$(MAKE) bench PARTS=large

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --release --locked $(ALL_BUT_CLI) --all-targets --all-features -- -D warnings
	$(CARGO) clippy --release --locked -p imagemap-cli -- -D warnings
	actionlint .github/workflows/*.yml
	luacheck --quiet .
	lua-language-server --check . --checklevel=Information --logpath="$(TARGET)/luals"

model:
	$(TRAINER) train $(READINGS)

net:
	$(TRAINER) net

sample:
	$(RUN) sample

locale:
	$(RUN) locale

release:
	tools/release $(or $(SYSTEMS),windows macos-arm64 macos-intel linux linux-arm64)

clean:
	rm -rf dist demo
	$(CARGO) clean
