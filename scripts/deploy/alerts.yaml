# Prometheus alert rules for Tickhold. Name this file under rule_files, and scrape every node in a job called
# tickhold, as prometheus.yaml does. To test a change: promtool test rules alerts_test.yaml
groups:
  - name: tickhold
    rules:
      - alert: TickholdNodeDown
        expr: up{job="tickhold"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: It has stopped or frozen, or it refuses the admin token that Prometheus sends.

      - alert: TickholdNotScraped
        expr: absent(up{job="tickhold"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Prometheus has no target in the job tickhold.
          description: No alert can tell of a node that is down. Give the job that name, or change it in these rules.

      - alert: TickholdNodeRestarting
        expr: changes(process_start_time_seconds{job="tickhold"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 15 minutes."
          description: The end of its log before each start says why.

      - alert: TickholdNodePaused
        expr: tickhold_paused == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is paused."
          description: It cannot renew its lease in PostgreSQL, and nobody can play on it.

      - alert: TickholdDatabaseLost
        expr: tickhold_database_lost == 1
        labels: { severity: critical }
        annotations:
          summary: "The database of {{ $labels.instance }} was deleted, replaced or emptied."
          description: The realm is in a rescue file. Read "A lost database" in docs/durability.md before a restart.

      - alert: TickholdSavesBehind
        expr: tickhold_save_lag_seconds > 10
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Saves on {{ $labels.instance }} are {{ $value | humanizeDuration }} behind."
          description: A crash now would lose that much play. "worldserver admin status" shows why saving fails.

      - alert: TickholdCommitsFailing
        expr: increase(tickhold_commit_failures_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Commits on {{ $labels.instance }} keep failing."
          description: They are tried again. The log has the database's error.

      - alert: TickholdShardStalled
        expr: tickhold_stalled_shards > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "A shard on {{ $labels.instance }} is stuck in a tick."
          description: Its players cannot play. The log names the shard, and has its stack.

      - alert: TickholdShardPanicked
        expr: increase(tickhold_shard_panics_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "A shard on {{ $labels.instance }} has panicked."
          description: The log has its stack.

      # By shard, as one that is overloaded would be lost in the total of many that are not.
      - alert: TickholdTicksLate
        expr: >-
          rate(tickhold_shard_overruns_total[2m]) * on (job, instance) group_left tickhold_tick_budget_seconds > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the ticks of {{ $labels.map }}/{{ $labels.shard }}
            on {{ $labels.instance }} are late.
          description: Give the map more shards, or the realm more cores. The dashboard shows the shard's time by phase.

      # A shard that lowers its view rate keeps its ticks on time, so the rule above may not see it. The counter
      # also catches one that keeps recovering and falling behind again.
      - alert: TickholdPlayDegraded
        expr: rate(tickhold_degraded_ticks_total[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is overloaded, and has lowered its view rate."
          description: Give the map more shards, or the realm more cores. The dashboard shows each shard's level.

      - alert: TickholdCommandsShed
        expr: rate(tickhold_shed_commands_total[2m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} answers {{ $value | humanize }} commands a second with BUSY."
          description: A shard gets more commands than it can take.

      - alert: TickholdLoginsQueued
        expr: tickhold_queued_logins > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} logins wait on {{ $labels.instance }}."
          description: A map is full. Raise its max or its capacity, if the machine has room.

      - alert: TickholdScriptErrors
        expr: increase(tickhold_script_errors_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Scripts fail on {{ $labels.instance }}."
          description: The dashboard and the log have the file and the line.

      - alert: TickholdLogLinesDropped
        expr: increase(tickhold_log_dropped_lines_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} drops lines of its log to {{ $labels.output }}."
          description: The disk is full, or whatever reads the log does not keep up.
