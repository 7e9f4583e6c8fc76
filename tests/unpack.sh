#!/bin/sh
# Unpack a program of a Debian suite, with the libraries that it needs, into FOLDER/bin. The system is left as it is.
# Usage: sh tests/unpack.sh SUITE FOLDER /usr/bin/PROGRAM PACKAGE...
set -eu

suite=$1
folder=$2
program=$3
shift 3
packages=$(printf "%s/$suite " "$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2016 # apt's own placeholder.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || { echo "apt knows no Debian archive here. Run apt-get update on Debian." >&2 && exit 1; }
# A backports suite has only the program itself.
printf '%s\n' "$suite" "${suite%-backports}" | sort -u | while read -r name; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $name main"
done >"$scratch/sources.list"

# With an empty list of installed packages, apt fetches every library too.
mkdir -p "$scratch/lists/partial" "$scratch/archives/partial" "$folder/bin"
touch "$scratch/status"
set -- -qq -o Dir::Etc::sourcelist="$scratch/sources.list" -o Dir::Etc::sourceparts=- -o Dir::Cache="$scratch" \
    -o Dir::State::lists="$scratch/lists" -o Dir::State::status="$scratch/status" \
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1
apt-get "$@" update
# shellcheck disable=SC2086 # One word per package.
apt-get "$@" install --download-only --no-install-recommends $packages >/dev/null
for package in "$scratch"/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done

loader=$(find "$folder/root" -type f -name 'ld-linux*.so.*' | head -n 1)
libraries=$(find "$folder/root" -name 'lib*.so.*' -path '*-linux-gnu/lib*' -exec dirname {} \; | sort -u | paste -sd :)
cp "$folder/root$program" "$scratch/program"
patchelf --set-interpreter "$loader" "$scratch/program"
patchelf --force-rpath --set-rpath "$libraries" "$scratch/program"
mv "$scratch/program" "$folder/bin/${program##*/}"
