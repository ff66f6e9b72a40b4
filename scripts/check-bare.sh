#!/usr/bin/env bash
# Follows the README in a bare Debian, as an ordinary user with sudo, then installs the .deb in a second bare one.
# It checks the last commit, and takes a few GB and many minutes: sudo scripts/check-bare.sh bookworm|trixie NEW_FOLDER
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

[[ $# == 2 && $EUID == 0 && ! -e $2 ]] || fail "Usage: sudo $0 bookworm|trixie NEW_FOLDER"
install_packages debootstrap git
mkdir -p "$2"
work=$(realpath "$2")

# inside SYSTEM: runs the commands on standard input there. The mounts end with them.
inside() {
	cat >"$work/$1/tmp/steps.sh"
	# shellcheck disable=SC2016 # The inner shell expands these.
	unshare --mount --pid --fork bash -ec '
		mount -t proc proc "$1/proc"
		mount --rbind /dev "$1/dev"
		exec chroot "$1" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin su - user -c "bash -euxo pipefail /tmp/steps.sh"
	' bash "$work/$1" </dev/null
}

debootstrap --variant=minbase --include=sudo "$1" "$work/source"
chroot "$work/source" useradd --create-home --shell /bin/bash user
echo "user ALL=(ALL) NOPASSWD: ALL" >"$work/source/etc/sudoers.d/user"
cp /etc/hosts "$work/source/etc/"
cp -a "$work/source" "$work/deb"
git -C "$root" archive --prefix="my engine/" HEAD >"$work/source/tmp/engine.tar"

inside source <<-'END'
	tar -xf /tmp/engine.tar
	cd "my engine"
	scripts/run.sh
	test -s build/Sandbox.png
	scripts/new-layer.sh Island
	scripts/run.sh --scene island
	scripts/new-game.sh ~/Rocket
	(cd ~/Rocket && cmake -B build -G Ninja && cmake --build build && build/Game --headless --frames 3)
	scripts/package.sh
END

cp "$work/source/home/user/my engine"/build/release/engine_*.deb "$work/deb/tmp/"
cp -R "$root/templates/game" "$work/deb/tmp/"
inside deb <<-'END'
	sudo apt-get update -qq
	sudo DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/engine_*.deb
	for scene in $(Sandbox --list-scenes | cut -d' ' -f1); do
		Sandbox --scene "$scene" --backend opengl --headless --frames 3
		Sandbox --scene "$scene" --backend vulkan --headless --frames 3
	done
	sudo DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends g++ cmake make vulkan-validationlayers
	cmake -S /tmp/game -B game
	cmake --build game
	ctest --test-dir game --no-tests=error
END
inside source <<<'"my engine/scripts/test.sh"'
echo "The README's commands and the .deb work in a bare $1."
