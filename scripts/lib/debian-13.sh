# shellcheck shell=bash
# Runs Debian 13's packages on an older Debian without installing them. To be sourced.
#
# The packages are unpacked into a folder, with all that they depend on. They need Debian 13's C library, and Mesa
# looks for some files at fixed paths, so a command runs in a mount namespace where those take effect. Everything else
# in it is the machine's own, including the C library that the linker sees: what cargo builds there also runs outside.

# shellcheck source=scripts/lib/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

# usage: debian_13_unpack FOLDER PACKAGE...
debian_13_unpack() {
    debian_unpack "$1" trixie "$(dpkg --print-architecture)" debian_13_prepare_mounts "${@:2}"
}

# Makes a layer for /usr/lib, with the dynamic loader, libclc and Clang's headers, and an index of libraries that has
# Debian 13's first.
debian_13_prepare_mounts() {
    cd "$1" && mkdir layer || return 1
    (cd root/usr/lib && cp --archive --link --parents ./*-linux-gnu*/ld-linux* clc llvm-* ../../../layer) || return 1
    debian_13_keep_loader_for_linking || return 1
    PATH=$PATH:/sbin:/usr/sbin ldconfig -X -i -C "$1/ld.so.cache" "$1"/root/usr/lib/*-linux-gnu* || return 1
    # The paths are relative, so that the folder's own may hold any character.
    cat >fstab <<'FSTAB'
ld.so.cache /etc/ld.so.cache none bind
overlay /usr/lib overlay lowerdir=layer:/usr/lib
FSTAB
}

# `-lc` is a linker script that names the machine's C library and its loader. The layer hides that loader, so the
# script is pointed at a copy.
debian_13_keep_loader_for_linking() {
    local folder script loader
    folder=$(basename layer/*-linux-gnu*)
    script=/usr/lib/$folder/libc.so
    [ -e "$script" ] || return 0
    loader=$(grep -o '/[^ ]*/ld-linux[^ ]*' "$script") || return 1
    cp "$loader" layer/loader-for-linking.so &&
        sed "s|$loader|/usr/lib/loader-for-linking.so|" "$script" >"layer/$folder/libc.so"
}

# usage: debian_13_exec FOLDER COMMAND...
# Returns only if this user cannot have the namespace.
debian_13_exec() {
    local folder=$1 namespace=(unshare --mount)
    shift
    [ "$(id -u)" = 0 ] || namespace+=(--map-root-user)
    # One `mount` makes both changes, since no program starts with one release's loader and the other's C library.
    # shellcheck disable=SC2016 # the inner shell expands these
    local enter=("${namespace[@]}" bash -c '(cd "$0" && mount --all --fstab fstab) && exec "$@"' "$folder")
    "${enter[@]}" true || return 1
    exec "${enter[@]}" "$@"
}
