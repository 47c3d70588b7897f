# shellcheck shell=bash
# Runs Debian 13's packages on an older Debian without installing them. To be sourced.
#
# The packages are unpacked into a folder, with all that they depend on. They need Debian 13's C library, and Mesa
# looks for some files at fixed paths, so a command runs in a mount namespace where those take effect. Everything else
# in it is the machine's own, including the C library that the linker sees: what cargo builds there also runs outside.

# The address of the mirror that this machine's own release of Debian comes from.
debian_mirror() {
    local ID='' VERSION_CODENAME=''
    eval "$(grep -E '^(ID|VERSION_CODENAME)=' /etc/os-release)"
    [ "$ID" = debian ] || return 1
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME" 'Component: main' |
        awk 'NR == 1 { print } END { exit NR == 0 }'
}

# usage: debian_13_download FOLDER PACKAGE...
# apt has a state of its own in FOLDER, in which nothing is installed, so it fetches every dependency.
debian_13_download() {
    local state=$1 mirror
    shift
    mirror=$(debian_mirror) || return 1
    mkdir -p "$state"/{lists/partial,archives/partial,none} && touch "$state/status" || return 1
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$state/sources.list"
    # The machine's settings hold its proxy, but also hooks that would clean or refresh the machine's own caches.
    printf '#clear %s;\n' APT::Update::{Pre-Invoke,Post-Invoke,Post-Invoke-Success} APT::Default-Release >"$state/apt.conf"
    local apt=(
        apt-get -qq -c "$state/apt.conf" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status"
        -o "Dir::State::Extended_States=$state/extended_states" -o "Dir::Cache=$state"
        -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none"
        -o "Dir::Etc::PreferencesParts=$state/none"
    )
    "${apt[@]}" update --error-on=any && "${apt[@]}" install -y --download-only --no-install-recommends "$@"
}

# usage: debian_13_unpack FOLDER PACKAGE...
# Does nothing if FOLDER is complete. The packages' files go in FOLDER/root.
debian_13_unpack() {
    local folder=$1 package
    shift
    (
        flock 9
        [ ! -e "$folder/.installed" ] || exit 0
        echo "unpacking Debian 13's $* into $folder" >&2
        rm -rf "$folder" # what an interrupted run left
        debian_13_download "$folder/apt" "$@" || exit 1
        for package in "$folder"/apt/archives/*.deb; do
            dpkg-deb --extract "$package" "$folder/root" || exit 1
        done
        rm -rf "$folder/apt"
        debian_13_prepare_mounts "$folder" && touch "$folder/.installed"
    ) </dev/null >&2 9>"$folder.lock"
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
