#!/usr/bin/env bash
# Adds a scene to the Sandbox: scripts/new-layer.sh Name
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
export LC_ALL=C

[[ $# == 1 && $1 =~ ^[A-Za-z][A-Za-z0-9]*$ ]] ||
	fail "Usage: $0 Name" "The name becomes a C++ class, so it is ASCII letters and digits, and starts with a letter."
name=${1^}
scene=${name,,}
file=Sandbox/src/Scenes/$name.cpp
cd "$root"

[[ ! -e $file && ! -L $file ]] || fail "$file exists already. Choose another name."
if taken=$(grep -rlzP "AddScene<[^>]*>\(\s*\"$scene\"" Sandbox/src); then
	fail "$taken has a scene '$scene' already. Choose another name."
fi

sed "s/\"template\"/\"$scene\"/; s/Template/$name/g" templates/Scene.cpp >"$file"
echo "Made $file. Run it with:"
echo "  scripts/run.sh --scene $scene"
