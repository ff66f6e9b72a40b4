#!/usr/bin/env bash
# Checks module boundaries, shell scripts, formatting and clang-tidy's findings. With --format, only reformats.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages "${lint_packages[@]}"
mapfile -t sources < <(find Engine Sandbox templates tests -name '*.cpp' -o -name '*.h')
if [[ ${1:-} == --format ]]; then
	exec clang-format -i "${sources[@]}"
fi

scripts/check-modules.sh
shellcheck scripts/*.sh tests/package/*.sh .ci/run
clang-format --dry-run --Werror "${sources[@]}"

install_packages "${build_packages[@]}" "${test_packages[@]}" "${peer_packages[@]}"
cmake --preset lint --log-level=WARNING >/dev/null
cmake --build build/lint --target EngineVendor >/dev/null
# The static analyser looks into included .cpp files only under a name like this. The tests go without it, since
# their assertion macros would take it most of CI's time.
for unit in build/lint/{Engine,Sandbox}/CMakeFiles/*/Unity/unity_*.cxx; do
	cp "$unit" "${unit/unity_/UnifiedSource_}"
	sed -i "s|/$unit|/${unit/unity_/UnifiedSource_}|" build/lint/compile_commands.json
done
sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\{0,1\}$/\1/p' build/lint/compile_commands.json |
	xargs --delimiter='\n' --max-procs="$(nproc)" --max-args=1 clang-tidy -p build/lint --quiet 2>&1 |
	{ grep -v 'warnings generated\.$' || true; }
scripts/api-docs.sh
echo "Lint found nothing."
