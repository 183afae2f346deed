#!/bin/bash
# Runs inside the container of test_systemd.py, and does what docs/deployment.md tells a technician to do.
. /media/stick/trial_functions.sh

replaced() { [ "$(show MainPID)" != "$1" ] && running; }  # in this order, since it is 0 between two runs
first_link() { facegate history | sed -n 1p | grep -o '"chain":{[^}]*}'; }  # the rest changes if a pass is withdrawn
health() { mosquitto_sub -h 127.0.0.1 -t facegate/gate-07/health -C 1 -W 20 | grep -q "$1"; }

echo "== A first install is ready with no camera and no broker"
[ "$(cat /proc/1/comm)" = systemd ]
[ "$(ls /sys/class/net)" = lo ]
unpack good; /tmp/good/install
within 30 says "Connection refused"
within 30 says "no RealSense"
show StatusText
[ "$(show NRestarts)" = 0 ]
[ "$(systemctl is-enabled facegate)" = enabled ]
[ "$(stat -c %U "/proc/$(show MainPID)")" = facegate ]

echo "== It decides inside its sandbox, and queues while the broker is away"
(umask 077; echo sesame > /etc/facegate/credentials/password)
sed -i -e 's/^#device_id/device_id/; s/^#source.*/source = "simulated"/; s/^#username/username/' \
    -e 's/^#password_file/password_file/' /etc/facegate/facegate.toml
cp /etc/facegate/facegate.toml /tmp/config
systemctl restart facegate
decided() { facegate history | grep -q '"sequence":1,'; }
within 90 decided
first_link > /tmp/first
facegate outbox

echo "== A kill and a hang are both restarted"
pid=$(show MainPID); kill -KILL "$pid"; within 60 replaced "$pid"
pid=$(show MainPID); kill -STOP "$pid"; within 90 replaced "$pid"
journalctl -u facegate -o cat | grep "Watchdog timeout"
[ "$(show NRestarts)" = 2 ]

echo "== A broken upgrade changes nothing, or is rolled back"
sed -i 's/^source = "simulated"/source = "realsense"/' /etc/facegate/facegate.toml /tmp/config
good=$(release) pid=$(show MainPID)
unpack fails-self-test; refused /tmp/fails-self-test/install
[ "$(release) $(show MainPID)" = "$good $pid" ]
unpack fails-to-start; refused /tmp/fails-to-start/install
[ "$(release)" = "$good" ]
running

echo "== An upgrade keeps the config and the outbox, and can be rolled back"
unpack newer; /tmp/newer/install
[ "$(release)" != "$good" ]
cmp /tmp/config /etc/facegate/facegate.toml
/opt/facegate/current/install --rollback software
[ "$(release)" = "$good" ]
systemctl start mosquitto
within 60 drained
first_link | cmp - /tmp/first
facegate history --verify

echo "== A model bundle is installed and rolled back"
unpack site; /tmp/site/install
within 20 health '"trained_on":"site"'
/opt/facegate/current/install --rollback bundle
within 20 health '"trained_on":"simul'

echo "== References are read inside the sandbox, by a worker that is replaced when it is killed"
sed -i -e 's/^source.*/source = "simulated"/; s/^#mode.*/mode = "command"/' /etc/facegate/facegate.toml
systemctl restart facegate
within 20 health '"mode":"command"'
worker() { grep -ls 'reference_[w]orker' /proc/[0-9]*/cmdline | cut -d/ -f3; }
other_worker() { [ -n "$(worker)" ] && [ "$(worker)" != "$1" ]; }
"$(dirname "$(realpath /opt/facegate/current/bin/facegate)")/python" -c \
    'from PIL import Image; Image.new("RGB", (300, 400)).save("/tmp/blank.png")'
finds_no_face() { facegate door --reference /tmp/blank.png 2>&1 | grep -q "a portrait must show one whole face"; }
within 3 finds_no_face
grep -q "Max data size *402653184" "/proc/$(worker)/limits"
pid=$(worker) main=$(show MainPID); kill -KILL "$pid"; within 30 other_worker "$pid"
within 3 finds_no_face
[ "$(show MainPID)" = "$main" ]

echo "== A stop is clean"
systemctl stop facegate
[ "$(show Result) $(mosquitto_sub -h 127.0.0.1 -t facegate/gate-07/status -C 1 -W 20)" = "success stopped" ]
echo "ALL PASSED"
