# Example alert rules for the dashboard's /metrics. Name this file under rule_files in prometheus.yml, and scrape the
# dashboard in a job called facegate. Check your changes with: promtool check rules prometheus-rules.yml
groups:
  - name: facegate
    rules:
      - alert: FacegateBlind
        expr: up{job="facegate"} == 0 or facegate_dashboard_connected == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The dashboard or its broker is down, so nothing is known of the gates"}

      - alert: FacegateGateNotReady
        expr: facegate_gate_ready == 0 and on (job, instance) facegate_dashboard_connected == 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.device }} passes nobody"}

      # A gauge, since increase() would miss the first attack at each gate, where the counter begins.
      - alert: FacegateAttackUnseen
        expr: facegate_open_alerts{source="camera", kind=~"attack|morph_suspected|live_morph"} > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Nobody has acknowledged an alert of the kind {{ $labels.kind }}"}

      - alert: FacegateFalseAlarms
        expr: facegate_false_alarm_ratio{source="camera"} > 0.02
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "False alarms are over the 2% of BSI TR-03121-3"}

      - alert: FacegateReasonCommon
        expr: |
          increase(facegate_reasons_total{source="camera"}[1h])
            / ignoring (reason) group_left ()
          (sum without (outcome) (increase(facegate_decisions_total[1h])) >= 30) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.device }} gives {{ $labels.reason }} to over a fifth of its travellers"}

      - alert: FacegateSlow
        expr: histogram_quantile(0.5, rate(facegate_decision_duration_seconds_bucket{source="camera"}[1h])) > 8
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Half of all decisions take over 8 s"}

      - alert: FacegateRecordIncomplete
        expr: delta(facegate_gate_missing_decisions[1h]) > 0 or facegate_gate_set_aside > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Decisions of {{ $labels.device }} have not arrived"}

      - alert: FacegateMixedVersions
        expr: count(count by (version, bundle) (facegate_gate_info{source="camera"})) > 1
        for: 1d
        labels: {severity: info}
        annotations: {summary: "The gates have run different software or bundles for a day"}
