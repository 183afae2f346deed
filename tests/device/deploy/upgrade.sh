#!/bin/bash
# Runs inside the container of test_systemd.py, and follows the steps in CHANGELOG.md from release 0.2.0 and back.
# It leaves on the stick what the gate stored and what a subscriber heard, which the test then compares.
. /media/stick/trial_functions.sh
cd /media/stick
config=/etc/facegate/facegate.toml

use_source() { sed -i "s/^#\?source = .*/source = \"$1\"/" $config; systemctl restart facegate; }
decisions() { facegate history | wc -l; }
more_than() { [ "$(decisions)" -gt "$1" ]; }
decide() { use_source simulated; within 120 more_than "$(decisions)"; use_source realsense; }
export_record() { facegate history --all > "$1"; }
heard_last() { grep -q "$(facegate history "$@" | tail -n 1 | grep -o '"id":"[0-9a-f]\{32\}"')" heard; }
deliver() { systemctl start mosquitto; within 300 drained; within 60 heard_last; within 60 heard_last --alerts; }
screen_shows() {
    python3 -c 'import urllib.request as r; print(r.urlopen("http://127.0.0.1:8472/view").read())' | grep -q "$@"
}

echo "== Release 0.2.0 runs with a config, a profile and its own mosquitto files"
unpack old; /tmp/old/install
old=$(release)
facegate --version | grep "0\.2\.0"
cp /tmp/old/systemd/mosquitto/facegate.conf /etc/mosquitto/conf.d/
cp /tmp/old/systemd/mosquitto/facegate.acl /etc/mosquitto/
sed -i 's/^listener 8883/& 127.0.0.1/' /etc/mosquitto/conf.d/facegate.conf
install -o mosquitto -m 600 certificates/{ca.crt,broker.crt,broker.key} /etc/mosquitto/certs/
install -m 600 certificates/{ca.crt,gate-07.crt,gate-07.key} /etc/facegate/credentials/
install -m 644 profile.json /var/lib/facegate/
sed -i -E 's/^#(device_id|ca_file|cert_file|key_file)/\1/; s|^#url = .*|url = "mqtts://127.0.0.1"|' $config
systemctl start mosquitto
subscribe=(mosquitto_sub -h 127.0.0.1 -p 8883 --cafile "$PWD/certificates/ca.crt" -c -i keeper -q 1
    --cert "$PWD/certificates/dashboard.crt" --key "$PWD/certificates/dashboard.key"
    -t facegate/+/decision -t facegate/+/alert)
"${subscribe[@]}" -E
systemd-run --quiet -p Restart=always -p RestartSec=1 -p StandardOutput=append:"$PWD/heard" "${subscribe[@]}"
decide
deliver

echo "== The broker is away, and its outbox fills"
systemctl stop mosquitto
decide
systemctl stop facegate
# Copies of its last decision, added by its own code, stand for a long outage.
facegate history | tail -n 1 | setpriv --reuid=facegate --regid=facegate --clear-groups /opt/facegate/current/bin/python -c '
import pathlib, uuid
from facegate.decision.verdict import Decision
from facegate.messaging.outbox import Outbox

last, outbox = Decision.model_validate_json(input()), Outbox(pathlib.Path("/var/lib/facegate"), 600_000)
for _ in range(6000):
    outbox.add(last.model_copy(update={"id": uuid.uuid4().hex, "chain": None, "sequence": outbox.next_place()[1]}))
outbox.close()'
systemctl start facegate
within 30 says "no RealSense"
facegate outbox
export_record before-upgrade

echo "== The upgrade, and the screen"
unpack new
cp /tmp/new/systemd/mosquitto/facegate.acl /etc/mosquitto/
cp $config /tmp/config
/tmp/new/install
[ "$(release)" != "$old" ]
facegate --version
cmp /tmp/config $config
cmp profile.json /var/lib/facegate/profile.json
install -m 600 certificates/{ca.crt,screen-07.crt,screen-07.key} /etc/facegate/screen-credentials/
cat > /etc/facegate/screen.toml <<TOML
device_id = "gate-07"
[broker]
url = "mqtts://127.0.0.1"
ca_file = "screen-credentials/ca.crt"
cert_file = "screen-credentials/screen-07.crt"
key_file = "screen-credentials/screen-07.key"
TOML
systemctl enable --now facegate-screen
screen_shows out_of_service

echo "== It delivers the backlog, and decides"
facegate outbox | grep " 6[0-9][0-9][0-9] queued"
deliver
facegate history --verify
use_source simulated
within 60 screen_shows -v out_of_service

echo "== After a rollback, 0.2.0 delivers what both releases queued"
systemctl stop mosquitto
decide
export_record before-rollback
refused drained
/opt/facegate/current/install --rollback software
[ "$(release)" = "$old" ]
facegate --version | grep "0\.2\.0"
decide
export_record after-rollback
deliver

echo "== A second upgrade finds the chain whole"
/tmp/new/install
facegate history --verify
deliver
cmp profile.json /var/lib/facegate/profile.json
[ "$(show NRestarts)" = 0 ]
echo "ALL PASSED"
