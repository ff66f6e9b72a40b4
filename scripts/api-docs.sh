#!/usr/bin/env bash
# Writes the API reference to build/api. Any warning fails it, and so does a public class without a comment.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages doxygen g++
mkdir -p build
# The public headers are those that <Engine.h> reaches.
headers=$(g++ -std=c++20 -MM -MG -IEngine/src Engine/src/Engine.h | grep -o 'Engine/src/[^ ]*' | tr '\n' ' ')

run_doxygen() {
	printf '%s\n' "@INCLUDE = docs/Doxyfile" "INPUT = $headers Engine/src/Engine/EntryPoint.h" "$@" | doxygen -
}
# A member whose name says it all needs no comment, but Doxygen can only overlook those by hiding them.
run_doxygen "HIDE_UNDOC_MEMBERS = YES" "GENERATE_HTML = NO" "GENERATE_XML = YES" "XML_OUTPUT = api-check"
rm -r build/api-check
run_doxygen "EXTRACT_ALL = YES"
echo "Wrote build/api/index.html."
