#!/bin/sh
# Installs the Debian packages that the tests drive: two brokers, the camera libraries, a browser, a tracer, systemd,
# and the libraries that Open3D links to. Also promtool, which checks the example alert rules.
set -eu
wanted="chromium chromium-driver debootstrap libegl1 libfreenect-bin libfreenect0.5 libgl1 libidn2-0 libusb-1.0-0
libx11-6 mosquitto mosquitto-clients nats-server openssl strace systemd"

if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. Install the equivalents of: $wanted promtool"
    exit 0
fi
missing=""
for package in $wanted; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || ! command -v promtool >/dev/null || exit 0
[ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
$as_root apt-get update -qq
[ -z "$missing" ] || $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
# Debian starts it as a service that is open to the network. The tests run their own, on loopback.
case "$missing" in *nats-server*)
    $as_root systemctl disable nats-server || true
    [ ! -d /run/systemd/system ] || $as_root systemctl stop nats-server
esac

# Installing the prometheus package would start a server, so only promtool is taken out of it.
if ! command -v promtool >/dev/null; then
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    (cd "$scratch" && apt-get download -qq prometheus && dpkg-deb --extract prometheus_*.deb .)
    $as_root install "$scratch/usr/bin/promtool" /usr/local/bin/
fi
