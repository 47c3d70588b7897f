# shellcheck shell=bash
# Installs conda-forge's packages into a folder. To be sourced.

# usage: conda_create FOLDER PACKAGE...
# Does nothing if FOLDER is complete.
conda_create() {
    local prefix=$1 tool
    shift
    [ ! -e "$prefix/.installed" ] || return 0
    if ! tool=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "installing $* needs micromamba, mamba or conda" >&2
        return 1
    fi
    rm -rf "$prefix" # what an interrupted install left
    "$tool" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 && touch "$prefix/.installed"
}
