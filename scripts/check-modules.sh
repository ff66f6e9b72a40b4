#!/usr/bin/env bash
# Fails if a module includes one that docs/architecture.md does not allow, or a library that is not its business.
set -euo pipefail
cd "${1:-$(dirname "$0")/../Engine/src}/Engine"

# Besides itself and Core.
declare -A allowed=(
	[Core]=""
	[Math]=""
	[Events]=""
	[Platform]="Events GLFW volk.h"
	[Gpu]=""
	[Backends/OpenGL]="Gpu glad"
	[Backends/Vulkan]="Gpu volk.h vulkan"
	[ShaderCompiler]="Gpu glslang spirv_cross spirv-tools"
	[Assets]=""
	[Renderer]="Math Gpu ShaderCompiler Assets"
	[Text]="Math Assets Renderer"
	[Models]="Math Assets Renderer assimp"
	[UI]="Math Events Platform Gpu Assets Renderer Text imgui"
	[World]="Math Assets Renderer Models"
	[Render3D]="Math Renderer Models World"
	[Render2D]="Math Renderer Text World"
	[Scripting]="Events World"
	[App]="Math Events Platform Gpu Backends/OpenGL Backends/Vulkan Assets Renderer UI World Render3D Render2D Scripting"
	[Editor]="Math Events Assets Renderer Models UI World Render3D App imgui"
	[Testing]="Renderer App imgui"
)
module_pattern='^(Backends/[^/]+|[^/]+)/'
library_pattern='^(GLFW|glad|GL|EGL|vulkan|volk\.h|glslang|spirv_cross|spirv-tools|imgui|assimp)'

status=0
while IFS=: read -r file line text; do
	[[ $file =~ $module_pattern ]] || continue
	module=${BASH_REMATCH[1]}
	header=${text#*[\"<]}
	if [[ $header == Engine/* && ${header#Engine/} =~ $module_pattern ]] || [[ $header =~ $library_pattern ]]; then
		used=${BASH_REMATCH[1]}
	elif [[ $text == *\"* || $header == Engine* ]]; then
		used="a header by any path but Engine/Module/File.h"
	else
		continue
	fi
	if [[ ! -v allowed[$module] || " Core $module ${allowed[$module]} " != *" $used "* ]]; then
		echo "$file:$line: $module may not include $used" >&2
		status=1
	elif [[ $header == Engine/*/Internal/* && $used != "$module" ]]; then
		echo "$file:$line: $module may not include the Internal of $used" >&2
		status=1
	fi
done < <(grep -rnE --exclude='*.glsl' '^\s*#\s*include' -- *)
# MinGW has some of POSIX, so compiling for Windows does not find all of these.
platform_files=(--exclude={System,SharedLibrary,HeadlessContext}.cpp)
system_headers='unistd|dlfcn|fcntl|dirent|pthread|poll|spawn|strings|windows|egl|(sys|linux|X11|EGL)/.*'
if grep -rnE "${platform_files[@]}" -e "include <(glad/)?($system_headers)\.h>" -e '\b(_WIN32|__linux__)\b|"/(proc|dev|tmp|usr)/' \
	-e '\b(setenv|unsetenv|popen|strcasecmp|usleep|ssize_t|M_PI)\b' . >&2; then
	echo "Only these may depend on the operating system: ${platform_files[*]#*=}" >&2
	status=1
fi
exit $status
