#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to ctest: try -R Shader.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}"
build all -DENGINE_BUILD_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR="${ENGINE_WARNINGS_AS_ERRORS:-OFF}"
cd "$root"
use_reference_drivers
with_virtual_display ctest --preset release --parallel "$(nproc)" "$@"
