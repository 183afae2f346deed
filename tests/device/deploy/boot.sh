#!/bin/bash
# Boots the Debian root in $1 under its own systemd, with no network, runs the script $2 from its /media/stick,
# and powers off.
set -eu
root=$(realpath "$1")
cat > "$root/etc/systemd/system/trial.service" <<UNIT
[Unit]
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/bin/bash /media/stick/$2
StandardOutput=truncate:/result.txt
UNIT

# The container gets control groups of its own, in either layout.
groups=()
for top in /sys/fs/cgroup /sys/fs/cgroup/systemd /sys/fs/cgroup/unified; do
    [ -e "$top/cgroup.procs" ] && groups+=("$top/facegate-test-$$")
done
mkdir "${groups[@]}"
trap 'find "${groups[@]}" -depth -type d -exec rmdir {} +' EXIT
(
    for group in "${groups[@]}"; do echo $BASHPID > "$group/cgroup.procs"; done
    # The root's own nspawn, so that this machine needs none.
    exec timeout -k 10 1500 unshare --mount sh -c 'mount -t tmpfs none /run && exec "$@"' - \
        env LD_LIBRARY_PATH="$root/usr/lib/$(uname -m)-linux-gnu/systemd" "$root/usr/bin/systemd-nspawn" \
        --quiet --directory="$root" --register=no --keep-unit --private-network --link-journal=no \
        --resolv-conf=off --console=read-only --boot systemd.unit=trial.service
)
