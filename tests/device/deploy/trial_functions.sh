# For the scripts that run inside the container of test_systemd.py. Any command that fails ends the trial.
exec 2>&1
set -eEu
trap 'echo "FAILED at line $LINENO"; journalctl -u "facegate*" -o cat -n 60' ERR

show() { systemctl show facegate --property="$1" --value; }
running() { [ "$(show ActiveState)" = active ]; }
says() { show StatusText | grep -q "$1"; }
release() { readlink /opt/facegate/current; }
drained() { facegate outbox | grep -q " 0 queued, 0 set aside"; }
within() { for _ in $(seq "$1"); do "${@:2}" && return; sleep 1; done; false; }
unpack() { tar -xf "/media/stick/$1.tar" -C /tmp; }
refused() { if "$@"; then false; fi; }
