#!/usr/bin/env bash
# Makes a project of its own, with a layer, a shader, a picture and a test: scripts/new-game.sh DIR
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

[[ $# == 1 && -n $1 && $1 != -* ]] || fail "Usage: $0 DIR" "DIR is a new or empty folder."
[[ $1 != *[[:cntrl:]]* ]] || fail "The folder's name has a control character. Choose another."
game=$(realpath --canonicalize-missing -- "$1")
[[ $game != *[\;\"\\\$\|\[\]]* ]] || fail "CMake cannot build in a path with any of ; \" \\ \$ | [ ]. Choose another than $game."
if [[ -e $game ]] && [[ ! -d $game || -n $(ls -A "$game") ]]; then
	fail "$game exists already. Choose a new or empty folder."
fi

mkdir -p "$game"
cp -R "$root/templates/game/." "$game"

# Replaces a marker in one of the game's files.
fill() {
	local text
	text=$(<"$game/$1")
	printf '%s\n' "${text//"$2"/"$3"}" >"$game/$1"
}
fill CMakeLists.txt @CHECKOUT@ "$root"
fill README.md @TITLE@ "${game##*/}"
fill src/Main.cpp @TITLE@ "${game##*/}"

echo "Made $game. Build and run it with:"
[[ -e $root/build/release/Engine/libEngine.a ]] || printf '  %q --list-scenes  # builds the engine\n' "$root/scripts/run.sh"
printf '  cd %q\n' "$game"
echo "  cmake -B build -G Ninja && cmake --build build && build/Game"
