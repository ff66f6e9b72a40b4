#!/usr/bin/env bash
# Installs what is missing, builds the engine and the Sandbox, and packs them as build/release/engine_*.deb.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${deb_packages[@]}"
build Sandbox
cd "$root/build/release"
cpack
