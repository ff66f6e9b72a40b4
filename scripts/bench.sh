#!/usr/bin/env bash
# Runs the benchmarks on a display of their own. --peers adds OpenSceneGraph and SFML; --help lists the other flags.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${display_packages[@]}" vulkan-tools
if [[ " $* " == *" --peers "* ]]; then
	install_packages "${peer_packages[@]}"
	build Bench -DENGINE_BUILD_BENCH=ON -DENGINE_BENCH_PEERS=ON
else
	build Bench -DENGINE_BUILD_BENCH=ON
fi
# A virtual display has no GPU, so a real one is better where there is one.
if [[ -n ${DISPLAY:-} ]]; then
	"$root/build/release/bin/Bench" "$@"
else
	with_virtual_display "$root/build/release/bin/Bench" "$@"
fi
