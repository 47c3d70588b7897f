# shellcheck shell=bash
# Unpacks Debian's packages into a folder without installing them, so they may be of any release and any architecture.
# To be sourced.

# The address of the mirror that this machine's own release of Debian comes from.
debian_mirror() {
    local ID='' VERSION_CODENAME=''
    eval "$(grep -E '^(ID|VERSION_CODENAME)=' /etc/os-release)"
    [ "$ID" = debian ] || return 1
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME" 'Component: main' |
        awk 'NR == 1 { print } END { exit NR == 0 }'
}

# usage: debian_download FOLDER RELEASE ARCHITECTURE PACKAGE...
# The RELEASE `own` stands for this machine's sources, with their updates.
# apt has a state of its own in FOLDER, in which nothing is installed, so it fetches every dependency.
debian_download() {
    local state=$1 release=$2 architecture=$3 mirror
    shift 3
    mirror=$(debian_mirror) || return 1
    mkdir -p "$state"/{lists/partial,archives/partial,none} && touch "$state/status" || return 1
    # The machine's settings hold its proxy, but also hooks that would clean or refresh the machine's own caches.
    printf '#clear %s;\n' APT::Update::{Pre-Invoke,Post-Invoke,Post-Invoke-Success} APT::Default-Release >"$state/apt.conf"
    local apt=(
        apt-get -qq -c "$state/apt.conf" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status"
        -o "Dir::State::Extended_States=$state/extended_states" -o "Dir::Cache=$state"
        -o "Dir::Etc::PreferencesParts=$state/none"
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    )
    if [ "$release" != own ]; then
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$state/sources.list"
        apt+=(-o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none")
    fi
    "${apt[@]}" update --error-on=any && "${apt[@]}" install -y --download-only --no-install-recommends "$@"
}

# usage: debian_unpack FOLDER RELEASE ARCHITECTURE FINISH PACKAGE...
# Does nothing if FOLDER is complete. The packages' files go in FOLDER/root, and then the command `FINISH FOLDER` runs.
debian_unpack() {
    local folder=$1 release=$2 architecture=$3 finish=$4 package
    shift 4
    (
        flock 9
        [ ! -e "$folder/.installed" ] || exit 0
        echo "unpacking Debian's $* ($release, $architecture) into $folder" >&2
        rm -rf "$folder" # what an interrupted run left
        debian_download "$folder/apt" "$release" "$architecture" "$@" || exit 1
        for package in "$folder"/apt/archives/*.deb; do
            dpkg-deb --extract "$package" "$folder/root" || exit 1
        done
        rm -rf "$folder/apt"
        "$finish" "$folder" && touch "$folder/.installed"
    ) </dev/null >&2 9>"$folder.lock"
}

# A FINISH for `debian_unpack`. Links that name an absolute path would lead out of the folder, to the machine's files.
debian_keep_links_inside() {
    local link
    find "$1/root" -type l -lname '/*' | while read -r link; do
        ln -sfn "$1/root$(readlink "$link")" "$link" || exit 1
    done
}
