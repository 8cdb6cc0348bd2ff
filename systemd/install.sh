#!/bin/bash
# Installs, upgrades or removes kibitz as a service. docs/install.md lists what it touches.
set -euo pipefail
umask 022

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE
readonly PREFIX=/opt/kibitz
readonly DATA=/var/lib/kibitz
readonly SETTINGS=/etc/kibitz/settings.toml
readonly COMMAND=/usr/local/bin/kibitz
readonly UNIT=/etc/systemd/system/kibitz.service
readonly POLKIT_RULE=/etc/polkit-1/rules.d/50-kibitz.rules
readonly HOTSPOT=/etc/NetworkManager/system-connections/kibitz-hotspot.nmconnection
readonly PYTHON=/usr/bin/python3 # the system's own: apt builds picamera2 and lgpio for no other
readonly OLDEST_PICAMERA2=0.3.21 # older ones may lack the capture's time limit and cancel_all_and_flush

usage() {
    cat <<'TEXT'
Usage: sudo systemd/install.sh [OPTION]

Installs kibitz from this checkout, or upgrades it. Score sheets, editions and settings are kept.

  --hotspot      also make the Pi a Wi-Fi network of its own, from the next start
  --no-hotspot   remove that network again, and change nothing else
  --uninstall    remove kibitz, but keep its data and settings
TEXT
}

step() { printf '\n== %s\n' "$*"; }

fail() {
    printf 'Error: %s\n' "$*" >&2
    exit 1
}

is_pi() { grep -qs 'Raspberry Pi' /proc/device-tree/model; }

# Not so while an image is being prepared.
systemd_is_running() { [[ -d /run/systemd/system ]]; }

check_system() {
    command -v apt-get >/dev/null || fail "this installer needs Raspberry Pi OS or Debian."
    [[ $(getconf LONG_BIT) == 64 ]] || fail "kibitz needs the 64-bit Raspberry Pi OS; this one is 32-bit."
    [[ -f $HERE/../pyproject.toml ]] || fail "run this script from a whole checkout of kibitz."
}

is_installed() {
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] || return 1
    [[ $1 != python3-picamera2 ]] ||
        dpkg --compare-versions "$(dpkg-query -Wf '${source:Upstream-Version}' "$1")" ge "$OLDEST_PICAMERA2"
}

install_packages() {
    local wanted=(python3-venv python3-numpy espeak-ng avahi-daemon polkitd "$@") missing=() package
    if is_pi; then
        wanted+=(python3-picamera2 python3-lgpio)
    else
        echo "This is not a Raspberry Pi: there will be no Pi camera and no panel."
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]})); then
        step "Installing ${missing[*]}"
        apt-get update -qq || fail "the package lists could not be fetched. Is the Pi online?"
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
            fail "apt could not install ${missing[*]}."
    fi
    ! is_pi || is_installed python3-picamera2 ||
        fail "kibitz needs picamera2 $OLDEST_PICAMERA2 or newer, and apt has none. Run: sudo apt full-upgrade"
    "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "kibitz needs Python 3.11, which comes with Raspberry Pi OS Bookworm or newer."
}

# apt's picamera2 works only with the numpy that it was built for.
constraints() {
    local numpy=$1
    echo "numpy==$numpy"
    # Later ones demand numpy 2, which pip would find out by downloading each.
    [[ $numpy != 1.* ]] || echo "opencv-python-headless<4.12"
}

build_environment() {
    local target=$1 numpy
    numpy=$(dpkg-query -Wf '${source:Upstream-Version}' python3-numpy)
    numpy=${numpy%%[+~]*}
    step "Installing kibitz with the system's numpy $numpy"
    "$PYTHON" -m venv --system-site-packages "$target" &&
        constraints "$numpy" >"$target/constraints.txt" &&
        "$target/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check --no-warn-conflicts \
            --only-binary numpy,opencv-python-headless,pillow,pillow-heif,psutil,pydantic-core \
            --constraint "$target/constraints.txt" "$HERE/.." &&
        "$target/bin/kibitz" serve --help >/dev/null &&
        { ! is_pi || "$target/bin/python" -c 'import cv2, picamera2'; }
}

# The version in use is replaced only by one that is complete, in a single rename.
install_program() {
    local new old
    mkdir -p "$PREFIX"
    new=$(mktemp -d "$PREFIX/venv-XXXXXX")
    chmod 755 "$new"
    if ! build_environment "$new"; then
        rm -rf "$new"
        fail "kibitz could not be installed; the cause is above. An earlier version is untouched."
    fi
    sync -f "$new"
    stop_service
    ln -sfn "$new" "$PREFIX/next"
    mv -T "$PREFIX/next" "$PREFIX/current"
    for old in "$PREFIX"/venv-*; do
        [[ $old == "$new" ]] || rm -rf "$old"
    done
}

install_service() {
    step "Setting up the service"
    groupadd --system --force gpio
    id kibitz >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin kibitz
    usermod --append --groups video,gpio,audio kibitz # as in the unit, so that `kibitz doctor` sees the same
    install -d -o kibitz -g kibitz -m 750 "$DATA"
    [[ -e $SETTINGS ]] || install -D -m 644 "$HERE/settings.toml" "$SETTINGS"
    install -D -m 755 "$HERE/kibitz.sh" "$COMMAND"
    install -D -m 644 "$HERE/kibitz.service" "$UNIT"
    install -D -m 644 "$HERE/50-kibitz.rules" "$POLKIT_RULE"
    install -D -m 644 "$HERE/../docs/install.md" "$PREFIX/install.md"
    systemctl --quiet enable kibitz.service
    if ! systemd_is_running; then
        echo "kibitz will start with the system."
        return
    fi
    systemctl daemon-reload
    if ! systemctl restart kibitz.service; then
        journalctl --unit kibitz.service --lines 8 --no-pager --output cat >&2
        fail "kibitz is installed but did not start; the cause is above. \`kibitz doctor\` may say more."
    fi
}

stop_service() {
    if systemd_is_running && [[ -e $UNIT ]]; then
        systemctl stop kibitz.service
    fi
}

# It is not started now, since that would cut off an owner who is logged in over Wi-Fi.
add_hotspot() {
    local password profile
    step "Setting up the hotspot"
    if [[ ! -s $HOTSPOT ]]; then
        # No 0, 1, l or o, which get mixed up on paper.
        password=$("$PYTHON" -c 'from secrets import choice
print("".join(choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(12)))')
        # pmf: the Pi's Wi-Fi chip cannot protect management frames as an access point.
        profile=$(nmcli --offline connection add type wifi con-name kibitz-hotspot ssid kibitz \
            connection.autoconnect-priority 100 wifi.mode ap wifi.band bg \
            ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
            wifi-sec.pmf disable wifi-sec.psk "$password")
        install -D -m 600 /dev/stdin "$HOTSPOT" <<<"$profile"
    fi
    password=$(sed -n 's/^psk=//p' "$HOTSPOT")
    "$PREFIX/current/bin/segno" --compact "WIFI:T:WPA;S:kibitz;P:$password;;"
    echo "From the next start the Pi is the Wi-Fi network \"kibitz\", password $password, at 10.42.0.1."
    echo "The code above joins it. Once there, run \`kibitz invite\` for a code with the new address."
    echo "It has no internet: on Android, choose to stay connected when the phone asks, or switch mobile data off."
}

remove_hotspot() {
    if [[ -e $HOTSPOT ]]; then
        rm "$HOTSPOT"
        echo "The hotspot ends at the next start."
    fi
}

show_invitation() {
    local owner=${SUDO_USER:-root} picture
    picture=$(getent passwd "$owner" | cut -d: -f6)/kibitz-invite.png
    step "kibitz is installed"
    if "$COMMAND" invite --out "$DATA/invite.png"; then
        install -o "$owner" -m 600 "$DATA/invite.png" "$picture"
        echo "Your copy of the code, to print: $picture"
    else
        echo "Once the Pi is on a network, \`kibitz invite\` shows the code."
    fi
    echo "To check camera and panel: sudo systemctl stop kibitz; kibitz doctor --panel; sudo systemctl start kibitz"
}

install_all() {
    local hotspot=$1
    check_system
    if [[ $hotspot == yes ]]; then
        command -v nmcli >/dev/null || fail "the hotspot needs NetworkManager, which Raspberry Pi OS comes with."
        install_packages dnsmasq-base
    else
        install_packages
    fi
    install_program
    install_service
    [[ $hotspot == no ]] || add_hotspot
    show_invitation
}

uninstall() {
    stop_service
    [[ ! -e $UNIT ]] || systemctl --quiet disable kibitz.service
    rm -rf "$PREFIX" "$COMMAND" "$UNIT" "$POLKIT_RULE"
    remove_hotspot
    ! systemd_is_running || systemctl daemon-reload
    echo "kibitz is removed. Its data and settings are kept, and installing it again brings them back."
    echo "To delete them for good: sudo rm -r $DATA $(dirname "$SETTINGS") && sudo userdel kibitz"
}

main() {
    local action
    case "$*" in
    "") action=(install_all no) ;;
    --hotspot) action=(install_all yes) ;;
    --no-hotspot) action=(remove_hotspot) ;;
    --uninstall) action=(uninstall) ;;
    -h | --help) usage && exit ;;
    *) fail "\"$*\" is not an option. Give one of --hotspot, --no-hotspot, --uninstall and --help." ;;
    esac
    ((EUID == 0)) || fail "run this with sudo."
    exec 9>/run/kibitz-install.lock
    flock --nonblock 9 || fail "the installer is already running."
    cd /
    "${action[@]}"
}

# Tests source this file for its functions.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    main "$@"
fi
