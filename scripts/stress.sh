#!/usr/bin/env bash
# The slow checks. docs/testing.md says what each shows.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

build_sanitized() {
	install_packages "${sanitizer_packages[@]}"
	cmake --preset sanitize --log-level=WARNING >/dev/null
	cmake --build build/sanitize --target "$@"
	# LLVM 14 now and then misreads a loaded library's thread-local block, and its leak check crashes on that.
	export ASAN_OPTIONS=intercept_tls_get_addr=0
	export LSAN_OPTIONS="suppressions=$root/tests/support/leaks.txt:print_suppressions=0" UBSAN_OPTIONS=print_stacktrace=1
}

install_packages "${build_packages[@]}" "${test_packages[@]}"
command=${1:-}
shift || true
case $command in
sanitize)
	build_sanitized Tests Fuzzers
	use_reference_drivers
	with_virtual_display ctest --test-dir build/sanitize --parallel "$(nproc)" --output-on-failure --no-tests=error \
		--timeout 900 --exclude-regex '^(Docs|Package)\.' "$@"
	;;
fuzz)
	build_sanitized Fuzzers
	for inputs in tests/fuzz/inputs/*; do
		name=${inputs##*/}
		mkdir -p "build/fuzz/$name"
		"build/sanitize/bin/Fuzz$name" -max_total_time="${1:-600}" -timeout=30 -max_len=4096 -print_final_stats=1 \
			-artifact_prefix="$inputs/" "build/fuzz/$name" "$inputs"
	done
	;;
soak)
	build Soak -DENGINE_BUILD_TESTS=ON
	for backend in opengl vulkan; do
		with_virtual_display build/release/bin/Soak $backend "${1:-100000}" --validate
	done
	;;
limits)
	build Limits -DENGINE_BUILD_TESTS=ON
	build/release/bin/Limits --timed
	;;
*) fail "Usage: scripts/stress.sh sanitize [CTEST FLAGS] | fuzz [SECONDS EACH] | soak [FRAMES EACH] | limits" ;;
esac
