# shellcheck shell=bash
# Shared by the other scripts: what to install, and how to build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # Each list is used by some of the scripts.
{
	# What a game needs to link the engine, and what the engine loads at run time. The .deb depends on both.
	link_packages=(
		pkg-config libglfw3-dev libglm-dev libimgui-dev libstb-dev libspdlog-dev libfreetype-dev libharfbuzz-dev
		libcli11-dev nlohmann-json3-dev glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev
	)
	loader_packages=(libgl1 libegl1 libgl1-mesa-dri libvulkan1)
	build_packages=(
		"${link_packages[@]}" "${loader_packages[@]}" g++ cmake ninja-build python3-glad fonts-inter
		libxsimd-dev libassimp-dev libvulkan-dev libvulkan-volk-dev
		libglx-mesa0 libegl-mesa0 mesa-vulkan-drivers vulkan-validationlayers
	)
	deb_packages=(dpkg-dev file)
	display_packages=(xvfb xauth)
	test_packages=(
		"${display_packages[@]}" "${deb_packages[@]}" git lua5.4 libgtest-dev libgmock-dev
		xdotool x11-apps x11-utils openbox wmctrl fonts-droid-fallback
	)
	wayland_packages=(weston libwayland-egl1)
	lint_packages=(clang-format clang-tidy shellcheck)
	sanitizer_packages=(clang libclang-rt-dev llvm)
	windows_packages=(g++-mingw-w64-x86-64-posix)
	peer_packages=(libopenscenegraph-dev libsfml-dev)
}

# Prints each argument as a line, and ends the script.
fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

update_package_lists() {
	as_root apt-get update -qq >&2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
	if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
		echo "This is not a Debian system. If the build fails, install your system's versions of these packages:" >&2
		echo "  $*" >&2
		return
	fi
	local package missing=()
	for package in "$@"; do
		[[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
	done
	((${#missing[@]} > 0)) || return 0

	echo "Installing: ${missing[*]}" >&2
	((EUID == 0)) || command -v sudo >/dev/null || fail "There is no sudo here. As root, run: apt-get install ${missing[*]}"
	update_package_lists
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Builds a target of the release preset. Further arguments go to CMake's configure step.
build() {
	local target=$1
	shift
	cmake -S "$root" --preset release --log-level=WARNING "$@" >/dev/null
	cmake --build "$root/build/release" --target "$target" >&2
}

# Points both backends at Mesa's software drivers, whose pictures the tests know. VK_ICD_FILENAMES is kept if it is set.
use_reference_drivers() {
	local vulkan=(/usr/share/vulkan/icd.d/lvp_icd*.json) egl=/usr/share/glvnd/egl_vendor.d/50_mesa.json
	export LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa
	[[ ! -f $egl ]] || export __EGL_VENDOR_LIBRARY_FILENAMES=$egl
	[[ ! -f ${vulkan[0]} ]] || export VK_ICD_FILENAMES=${VK_ICD_FILENAMES:-$(IFS=: && echo "${vulkan[*]}")}
}

# Runs a command on a display of its own.
with_virtual_display() {
	env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24 -noreset" "$@"
}
