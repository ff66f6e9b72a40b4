#!/usr/bin/env bash
# Compiles the engine, the Sandbox and the templates for Windows with MinGW. Nothing is linked or run.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages "${build_packages[@]}" "${windows_packages[@]}"
build EngineVendor
work=build/mingw
rm -rf $work
mkdir -p $work/include

# The libraries' headers are portable, but the C library's beside them must stay out of reach.
for name in CLI GLFW assimp fmt glm glslang harfbuzz nlohmann spdlog spirv-tools spirv_cross vk_video volk.h vulkan xsimd; do
	ln -s "/usr/include/$name" $work/include/
done
ln -s "$root/build/release/vendor/generated/include/"{glad,KHR} $work/include/

# Joined, since the libraries' headers take most of the time. The macros of <windows.h> must reach no other file.
mapfile -t sources < <(find Engine/src Sandbox/src -name '*.cpp' | sort)
grep -LF '<windows.h>' "${sources[@]}" | sed 's/.*/#include "&"/' | split --lines=32 - $work/unit
grep -lF '<windows.h>' "${sources[@]}" | sed 's/.*/#include "&"/' >$work/unit-system
printf '#include "%s"\n' templates/Scene.cpp templates/game/src/*.cpp >$work/unit-templates
printf '%s\n' $work/unit* | xargs --max-procs="$(nproc)" -I{} \
	x86_64-w64-mingw32-g++-posix -x c++ -std=c++20 -c {} -o {}.obj -Wa,-mbig-obj -Wall -Wextra -Werror \
	-Wno-missing-field-initializers -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL -DENGINE_ASSIMP_LIBRARY='"assimp.dll"' \
	-I. -IEngine/src -ISandbox/src -isystem $work/include -isystem /usr/include/imgui \
	-isystem /usr/include/stb -isystem /usr/include/freetype2
echo "Everything compiles for Windows."
