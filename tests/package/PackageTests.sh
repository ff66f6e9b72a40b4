#!/usr/bin/env bash
# Uses the engine from outside the checkout. Each function TestX is a test: PackageTests.sh X BUILD_FOLDER
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"
build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache

# expect_failure MESSAGE COMMAND...
expect_failure() {
	local output
	if output=$("${@:2}" 2>&1); then
		fail "This should have failed: ${*:2}"
	fi
	[[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || fail "Expected '$1' from ${*:2}, and got:" "$output"
}

# Runs an app from an unrelated folder, on both backends. A missing asset or a validation message fails it.
expect_to_draw() {
	local backend
	for backend in opengl vulkan; do
		env -C / "$@" --backend $backend --headless --validate --frames 3 --size 320x180 --stats "$work/stats.json"
		grep -q '"draw_calls": [1-9]' stats.json || fail "$1 drew nothing on $backend"
	done
}

# Generates, builds, tests and runs "my game". The arguments go to CMake.
try_new_game() {
	"$root/scripts/new-game.sh" "my game"
	# Unoptimised, which builds in half the time. One job, since other tests run meanwhile.
	cmake -S "my game" -B "my game/build" -G Ninja -DCMAKE_BUILD_TYPE=None "$@"
	cmake --build "my game/build" --parallel 1
	ctest --test-dir "my game/build" --output-on-failure --no-tests=error
	expect_to_draw "$work/my game/build/Game"
}

expect_only_the_library() {
	local targets
	targets=$(ninja -C "$1" -t targets all)
	grep -q 'libEngine\.a:' <<<"$targets" || fail "$1 does not build the engine"
	! grep -E '(^|/)(Sandbox|Tests|Bench)' <<<"$targets" || fail "$1 builds more than the engine"
}

copy_checkout() {
	mkdir "$1"
	cp -R "$root"/{CMakeLists.txt,cmake,vendor,Engine,Sandbox,scripts,templates,tests,premake5.lua} "$1"
}

TestAGameUsesTheInstalledPackageAfterItMoves() {
	cmake --install "$build" --prefix first >/dev/null
	mv first "moved here"
	! grep -rlF -e "$root/" -e "$build" -e "$work" --include='*.cmake' "moved here" || fail "These hold a fixed path"
	expect_to_draw "$work/moved here/bin/Sandbox"

	try_new_game -DCMAKE_PREFIX_PATH="$work/moved here"
	grep -qF "Engine_DIR:PATH=$work/moved here/" "my game/build/CMakeCache.txt" || fail "It found another engine"

	cmake --install "my game/build" --prefix shipped
	rm "my game/assets/textures/Ship.png"
	expect_failure "Ship.png: no such file" "my game/build/GameTest"
	mv shipped "shipped and moved"
	rm -r "my game" "moved here"
	expect_to_draw "$work/shipped and moved/bin/Game"
}

TestAGameUsesTheBuildFolder() {
	if [[ $build -ef $root/build/release ]]; then
		try_new_game
	else
		try_new_game -DEngine_DIR="$build"
	fi
}

TestAGameBuildsTheEngineFromAGitUrl() {
	copy_checkout origin
	git -C origin init --quiet
	git -C origin add .
	git -C origin -c user.name=Engine -c user.email=engine@example.org -c commit.gpgsign=false commit --quiet -m Copy
	try_new_game -DENGINE_GIT_URL="file://$work/origin"
	expect_only_the_library "my game/build"
	cmake --install "my game/build" --prefix shipped
	[[ $(ls shipped) == $'bin\nshare' ]] || fail "Installing the game installed the engine too"
}

# FetchContent is add_subdirectory of a clone, so the test above has built this way.
TestTheManualsProjectsConfigure() {
	local project
	for project in "$build"/tests/docs/snippets/building_*.cmake; do
		rm -rf game
		mkdir -p game/assets
		touch game/Main.cpp
		ln -s "$root" game/engine
		cp "$project" game/CMakeLists.txt
		cmake -S game -B game/build -G Ninja -DEngine_DIR="$build" -DFETCHCONTENT_SOURCE_DIR_ENGINE="$root"
		grep -q find_package "$project" || expect_only_the_library game/build
	done
}

TestTheDebHoldsTheSandboxAndNamesWhatItLoads() {
	cpack --config "$build/CPackConfig.cmake" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd
	local depends package
	depends=$(dpkg-deb --field engine_*.deb Depends)
	for package in libc6 libglfw3 libegl1 libgl1 libvulkan1 'libassimp[0-9]+' libimgui-dev; do
		[[ ", $depends," =~ ,\ ${package}[,\ ] ]] || fail "$package is not among: $depends"
	done
	dpkg-deb --extract engine_*.deb system
	expect_to_draw "$work/system/usr/bin/Sandbox"
}

TestNewGameOverwritesNothing() {
	mkdir full empty
	echo mine | tee file >full/.notes
	expect_failure "exists already" "$root/scripts/new-game.sh" full
	expect_failure "exists already" "$root/scripts/new-game.sh" file
	[[ $(ls -A full) == .notes && $(<file) == mine ]] || fail "It changed what was there"
	expect_failure "Usage" "$root/scripts/new-game.sh" --help
	expect_failure "CMake cannot build" "$root/scripts/new-game.sh" 'a;b'
	"$root/scripts/new-game.sh" empty/
	"$root/scripts/new-game.sh" "deep/100% R&D's 游戏"
	grep -qF "\"100% R&D's 游戏\"" deep/*/src/Main.cpp || fail "The title is not the folder's name"
	! grep -rI '@[A-Z]*@' empty || fail "A marker is left"
}

# tests/docs builds and runs what it makes.
TestNewLayerOverwritesNothing() {
	copy_checkout copy
	copy/scripts/new-layer.sh trialScene
	echo "// Mine." >>copy/Sandbox/src/Scenes/TrialScene.cpp
	expect_failure "exists already" copy/scripts/new-layer.sh TrialScene
	expect_failure "has a scene 'trialscene' already" copy/scripts/new-layer.sh TRIALSCENE
	expect_failure "letters and digits" copy/scripts/new-layer.sh ../Up
	grep -q Mine copy/Sandbox/src/Scenes/TrialScene.cpp || fail "It replaced the file"
	[[ $(diff -rq "$root/Sandbox" copy/Sandbox) == "Only in copy/Sandbox/src/Scenes: TrialScene.cpp" ]] ||
		fail "It changed another file"
}

TestTwoAssetFoldersCannotShareAPlace() {
	mkdir -p game/{a,b}/assets
	touch game/Main.cpp
	cat >game/CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.25)
		project(Two CXX)
		find_package(Engine REQUIRED)
		foreach(name a b)
		  add_executable(${name} Main.cpp)
		  engine_add_assets(${name} ${name}/assets)
		endforeach()
	END
	expect_failure "Rename one" cmake -S game -B game/build -G Ninja -DEngine_DIR="$build"
	rmdir game/a/assets
	expect_failure "there is no folder" cmake game/build
}

TestPremakeAgreesWithCMake() {
	ninja -C "$build" -t commands Sandbox >commands.txt
	compare() { env -C "$1" lua5.4 "$root/tests/package/PremakeDrift.lua" <commands.txt; }
	compare "$root"

	copy_checkout copy
	sed -i 's/"spirv-cross-core", //' copy/vendor/premake5.lua
	sed -i 's/C++20/C++17/; s/"NDEBUG"/"OTHER"/; s|Sandbox/src/\*\*.cpp|Sandbox/src/Scenes/**.cpp|' copy/premake5.lua
	local drift
	for drift in "library spirv-cross-core" "standard c++17" "definition OTHER" "source Sandbox/src/SceneList.cpp"; do
		expect_failure "$drift" compare copy
	done
}

"Test$1"
