#!/usr/bin/env bash
# Installs what is missing, builds the Sandbox and runs it with the given flags.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
build Sandbox

# These come first, so that the user's own flags override them.
defaults=()
if [[ -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} && ! " $* " =~ \ (--headless|--help|-h|--list-scenes)\  ]]; then
	echo "There is no display, so the Sandbox will draw to a picture instead." >&2
	defaults=(--headless --frames 120 --screenshot "$root/build/Sandbox.png")
fi
exec "$root/build/release/bin/Sandbox" "${defaults[@]}" "$@"
