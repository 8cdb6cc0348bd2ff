# shellcheck shell=bash disable=SC2154
# Sourced by ./run and ./test: makes .venv with the project and the extras in $1, anew whenever pyproject.toml changes.
venv=$root/.venv
stamp=$venv/installed${1:+-$1}
if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "kibitz needs Python 3.11 or later as python3." >&2
        exit 1
    fi
    echo "Setting up $venv ..." >&2
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
    cp "$root/pyproject.toml" "$stamp"
fi
PATH=$venv/bin:$PATH
