#!/bin/sh
# Installed as /usr/local/bin/kibitz. The commands that concern the service run as its user, on its files.
set -eu
program=/opt/kibitz/current/bin/kibitz

case "${1:-}" in
doctor | invite | import)
    [ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
    command=$1
    shift
    [ "$command" = import ] || set -- --settings /etc/kibitz/settings.toml "$@"
    exec /usr/sbin/runuser -u kibitz -- "$program" "$command" --data /var/lib/kibitz "$@"
    ;;
*) exec "$program" "$@" ;;
esac
