# shellcheck shell=bash
# Sourced by the other scripts: detects missing dependencies, and installs or lists them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

missing_packages=()

print_message() { echo "$*" >&2; }

# require PACKAGE PROBE... records a Debian package as missing unless the probe succeeds.
require() {
	local package=$1
	shift
	"$@" >/dev/null 2>&1 || missing_packages+=("$package")
}

has_program() { command -v "$1"; }
has_header() { echo "#include <$1>" | cc -E -; }
has_library() { PATH=$PATH:/sbin ldconfig -p | grep -F "$1"; }

# has_manifest KIND PATTERN searches the Vulkan loader's directories.
has_manifest() {
	local directory
	for directory in /usr/share /usr/local/share /etc /opt/homebrew/share /opt/homebrew/etc "$HOME/.local/share"; do
		compgen -G "$directory/vulkan/$1/$2" && return
	done
	return 1
}

has_driver() { [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || has_manifest icd.d '*.json'; }

is_linux() { [[ $(uname) == Linux ]]; }

has_display() { ! is_linux || [[ -n ${DISPLAY:-} ]]; }

require_vulkan() {
	if is_linux; then
		require libvulkan1 has_library libvulkan.so.1
		require mesa-vulkan-drivers has_driver
	fi
}

require_window() {
	require gcc has_program cc
	if is_linux; then
		require libc6-dev has_header stdio.h
		require libgl-dev has_header GL/gl.h
		require libx11-dev has_header X11/Xlib.h
		require libxcursor-dev has_header X11/Xcursor/Xcursor.h
		require libxi-dev has_header X11/extensions/XInput2.h
		require libxinerama-dev has_header X11/extensions/Xinerama.h
		require libxrandr-dev has_header X11/extensions/Xrandr.h
		require libxxf86vm-dev has_header X11/extensions/xf86vmode.h
	fi
}

vk_registry=${VK_REGISTRY:-/usr/share/vulkan/registry/vk.xml}

require_generators() {
	require glslc has_program glslc
	require spirv-tools has_program spirv-val
	require libvulkan-dev test -f "$vk_registry"
}

require_virtual_display() {
	require xvfb has_program Xvfb
	require xauth has_program xauth
}

install_missing() {
	# Since 1.21, Go fetches the version that go.mod asks for by itself.
	if ! go version >/dev/null 2>&1; then
		print_message "Brume needs Go 1.27 or later: install it from https://go.dev/dl"
		exit 1
	fi
	((${#missing_packages[@]})) || return 0
	if ! has_program apt-get >/dev/null; then
		print_message "Install your system's equivalents of these Debian packages: ${missing_packages[*]}"
		exit 1
	fi
	local as_root=()
	((EUID == 0)) || as_root=(sudo)
	print_message "Installing with ${as_root[*]:+sudo }apt-get: ${missing_packages[*]}"
	"${as_root[@]}" apt-get update -qq >&2
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${missing_packages[@]}" >/dev/null
	missing_packages=()
}
