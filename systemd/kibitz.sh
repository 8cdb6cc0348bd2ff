#!/bin/sh
# Installed as /usr/local/bin/kibitz. The commands that concern the service run as its user, on its files.
set -eu
program=/opt/kibitz/current/bin/kibitz

case "${1:-}" in
doctor | invite)
    [ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
    command=$1
    shift
    exec /usr/sbin/runuser -u kibitz -- \
        "$program" "$command" --data /var/lib/kibitz --settings /etc/kibitz/settings.toml "$@"
    ;;
*) exec "$program" "$@" ;;
esac
