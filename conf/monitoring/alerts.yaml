# Prometheus alert rules. They expect the nodes' admin ports to be scraped as the job "troupe".
groups:
  - name: troupe
    rules:
      - alert: TroupeNodeDown
        expr: up{job="troupe"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          action: Check with `troupe admin status` that its rooms run elsewhere, read the end of its log, and start it again.

      - alert: TroupeStoreAway
        expr: troupe_store_up == 0
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot commit, so logins and rewards wait."
          action: Check the database, its disk and the network to it. Do not restart the node, which holds what is not yet stored.

      - alert: TroupeStoreSlow
        expr: histogram_quantile(0.99, rate(troupe_store_commit_seconds_bucket[5m])) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Commits of {{ $labels.instance }} take over 0.5 s. The default lease is 3 s.
          action: Look for long transactions and a slow disk on the database's host.

      - alert: TroupeIssuerAway
        expr: increase(troupe_key_set_failures_total[5m]) > 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot fetch an issuer's keys."
          action: Its log names the issuer and the cause. Do not restart the node, whose keys serve for 24 hours.

      - alert: TroupeNodesCutOff
        expr: troupe_links < troupe_peers
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot talk to every other node."
          action: Its log names the node. Check the cluster port, --cluster-advertise and the certificates.

      - alert: TroupeLinkBackedUp
        expr: troupe_link_queue_bytes > 16 * 1024 * 1024
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Other nodes read more slowly than {{ $labels.instance }} sends.
          action: Check the network between the nodes, and whether one of them is short of CPU.

      - alert: TroupeTicksLate
        expr: histogram_quantile(0.99, rate(troupe_tick_lateness_seconds_bucket[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Ticks on {{ $labels.instance }} start over 50 ms late.
          action: Find the heaviest room by load_us in `troupe admin rooms` and move it, or give the node cores of its own.

      - alert: TroupeNodeFull
        expr: avg_over_time(troupe_busy[5m]) > 0.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses new players most of the time."
          action: Add a node. It takes new players and rooms at once.

      - alert: TroupeRoomFailed
        expr: increase(troupe_room_failures_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A room's code threw on {{ $labels.instance }}, and the room was closed.
          action: "`troupe admin status` names the room and the error, and `troupe replay` reproduces it."

      - alert: TroupeScriptErrors
        expr: increase(troupe_room_errors_total[10m]) > 5
        labels: {severity: warning}
        annotations:
          summary: Handlers of scripts keep failing on {{ $labels.instance }}. Their rooms keep running.
          action: The node's log has each room, error and traceback. Mend the script, and run `troupe admin reload`.

      - alert: TroupeTakeover
        expr: increase(troupe_room_takeovers_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} took over the rooms of a node that died or lost its lease."
          action: Find in the logs which node that was, and why. Stop nodes with SIGTERM, which hands rooms over.

      - alert: TroupeClientsBehind
        expr: troupe_clients_behind > 10 and troupe_clients_behind > 0.1 * troupe_players
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A tenth of the clients of {{ $labels.instance }} cannot keep up with their frames.
          action: Check the node's uplink. If one crowded room causes it, give that room a smaller `view`.

      - alert: TroupeTokensRefused
        expr: rate(troupe_goodbyes_total{reason="badToken"}[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses more than one login token a second."
          action: Compare its --login-key and its clock with the backend's. If they agree, the log has the senders' addresses.
