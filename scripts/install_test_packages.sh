#!/bin/sh
# Installs the Debian packages that the tests drive: two brokers, the camera libraries, a browser, a tracer, systemd,
# and the libraries that Open3D links to.
set -eu
wanted="chromium chromium-driver debootstrap libegl1 libfreenect-bin libfreenect0.5 libgl1 libidn2-0 libusb-1.0-0
libx11-6 mosquitto mosquitto-clients nats-server openssl strace systemd"

if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. Install the equivalents of: $wanted"
    exit 0
fi
missing=""
for package in $wanted; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
[ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
# Debian starts it as a service that is open to the network. The tests run their own, on loopback.
case "$missing" in *nats-server*)
    $as_root systemctl disable nats-server || true
    [ ! -d /run/systemd/system ] || $as_root systemctl stop nats-server
esac
