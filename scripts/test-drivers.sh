#!/usr/bin/env bash
# Runs tests on other drivers than the Mesa and X11 that scripts/test.sh uses. Further arguments go to ctest.
#   swiftshader  The render tests' Vulkan half, on a driver that shares nothing with Mesa.
#   wayland      The window tests for native Wayland, under Weston.
#   own          The render tests, on this machine's own GPU.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

# Prints the folder that a package is unpacked in. Installing these would replace GLFW, or bring a whole browser.
unpack() {
	local folder=$root/build/drivers/$1
	if [[ ! -d $folder ]]; then
		rm -rf "$folder.part"
		mkdir -p "$folder.part"
		(cd "$folder.part" && { apt-get download -qq "$1" || { update_package_lists && apt-get download -qq "$1"; }; } &&
			dpkg-deb --extract ./*.deb . && rm ./*.deb) >&2 || fail "Cannot download Debian's package $1."
		mv "$folder.part" "$folder"
	fi
	echo "$folder"
}

run() {
	ctest --preset release --parallel "$(nproc)" --no-tests=error "$@"
}

which=${1:-}
[[ $which =~ ^(swiftshader|wayland|own)$ ]] || fail "Usage: scripts/test-drivers.sh swiftshader|wayland|own [ctest flags]"
shift
install_packages "${build_packages[@]}" "${test_packages[@]}"
build Tests -DENGINE_BUILD_TESTS=ON

case $which in
swiftshader)
	folder=$(unpack chromium-common)
	export VK_ICD_FILENAMES=$folder/usr/lib/chromium/vk_swiftshader_icd.json
	use_reference_drivers
	build/release/bin/Sandbox --headless --frames 1 --scene grid --gpu SwiftShader
	run --tests-regex '^On/.*/Vulkan$' --exclude-regex 'RealWindow|Wayland' "$@"
	;;
wayland)
	install_packages "${wayland_packages[@]}"
	use_reference_drivers
	# Before 3.4, GLFW is built for X11 or for Wayland.
	if ! pkg-config --atleast-version=3.4 glfw3; then
		folder=$(unpack libglfw3-wayland)
		LD_LIBRARY_PATH=$(dirname "$folder"/usr/lib/*/libglfw.so.3)
		export LD_LIBRARY_PATH
	fi
	ENGINE_TEST_WAYLAND=1 run --tests-regex '^On/Wayland\.' "$@"
	;;
own)
	run --tests-regex '^On/' --exclude-regex 'RealWindow|Wayland' "$@"
	;;
esac
