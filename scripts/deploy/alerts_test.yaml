# Tests of alerts.yaml, for "promtool test rules". Each alert is quiet at first, and then fires only where it should.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: TickholdNodeDown, one missed scrape is let pass
    interval: 1m
    input_series:
      - series: up{job="tickhold",instance="one"}
        values: 1 1 0x20
      - series: up{job="tickhold",instance="two"}
        values: 1 1 0 1x20
    alert_rule_test:
      - { alertname: TickholdNodeDown, eval_time: 2m }
      - alertname: TickholdNodeDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickhold, instance: one }
            exp_annotations:
              summary: one does not answer.
              description: It has stopped or frozen, or it refuses the admin token that Prometheus sends.

  - name: TickholdNotScraped, the job has another name
    interval: 1m
    input_series:
      - series: up{job="game",instance="one"}
        values: 1x20
    alert_rule_test:
      - { alertname: TickholdNotScraped, eval_time: 4m }
      - alertname: TickholdNotScraped
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold }
            exp_annotations:
              summary: Prometheus has no target in the job tickhold.
              description: >-
                No alert can tell of a node that is down. Give the job that name, or change it in these rules.

  - name: TickholdNodeRestarting, one restart is let pass
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="tickhold",instance="one"}
        values: 1 2 3 4x20
      - series: process_start_time_seconds{job="tickhold",instance="two"}
        values: 1 2x20
    alert_rule_test:
      - { alertname: TickholdNodeRestarting, eval_time: 2m }
      - alertname: TickholdNodeRestarting
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: one has restarted 3 times in 15 minutes.
              description: The end of its log before each start says why.

  - name: TickholdNodePaused, a short pause is let pass
    interval: 1m
    input_series:
      - series: tickhold_paused{job="tickhold",instance="one"}
        values: 0 0 1x20
      - series: tickhold_paused{job="tickhold",instance="two"}
        values: 0 0 1 0x20
    alert_rule_test:
      - { alertname: TickholdNodePaused, eval_time: 2m }
      - alertname: TickholdNodePaused
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickhold, instance: one }
            exp_annotations:
              summary: one is paused.
              description: It cannot renew its lease in PostgreSQL, and nobody can play on it.

  - name: TickholdDatabaseLost, at once
    interval: 1m
    input_series:
      - series: tickhold_database_lost{job="tickhold",instance="one"}
        values: 0 0 1x20
    alert_rule_test:
      - { alertname: TickholdDatabaseLost, eval_time: 1m }
      - alertname: TickholdDatabaseLost
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickhold, instance: one }
            exp_annotations:
              summary: The database of one was deleted, replaced or emptied.
              description: >-
                The realm is in a rescue file. Read "A lost database" in docs/durability.md before a restart.

  - name: TickholdSavesBehind, a slow commit is let pass
    interval: 1m
    input_series:
      - series: tickhold_save_lag_seconds{job="tickhold",instance="one"}
        values: 0 0 30 90
      - series: tickhold_save_lag_seconds{job="tickhold",instance="two"}
        values: 0 0 30 1
    alert_rule_test:
      - { alertname: TickholdSavesBehind, eval_time: 2m }
      - alertname: TickholdSavesBehind
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickhold, instance: one }
            exp_annotations:
              summary: Saves on one are 1m 30s behind.
              description: A crash now would lose that much play. "worldserver admin status" shows why saving fails.

  - name: TickholdCommitsFailing, one failure is let pass
    interval: 1m
    input_series:
      - series: tickhold_commit_failures_total{job="tickhold",instance="one"}
        values: 0+1x20
      - series: tickhold_commit_failures_total{job="tickhold",instance="two"}
        values: 0 1x20
    alert_rule_test:
      - { alertname: TickholdCommitsFailing, eval_time: 10m }
      - alertname: TickholdCommitsFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: Commits on one keep failing.
              description: They are tried again. The log has the database's error.

  - name: TickholdShardStalled, one long tick is let pass
    interval: 1m
    input_series:
      - series: tickhold_stalled_shards{job="tickhold",instance="one"}
        values: 0 0 1x20
      - series: tickhold_stalled_shards{job="tickhold",instance="two"}
        values: 0 0 1 0x20
    alert_rule_test:
      - { alertname: TickholdShardStalled, eval_time: 2m }
      - alertname: TickholdShardStalled
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickhold, instance: one }
            exp_annotations:
              summary: A shard on one is stuck in a tick.
              description: Its players cannot play. The log names the shard, and has its stack.

  - name: TickholdShardPanicked, a restart that resets the counter is no panic
    interval: 1m
    input_series:
      - series: tickhold_shard_panics_total{job="tickhold",instance="one"}
        values: 0 0 1x20
      - series: tickhold_shard_panics_total{job="tickhold",instance="two"}
        values: 3 3 0x20
    alert_rule_test:
      - { alertname: TickholdShardPanicked, eval_time: 1m }
      - alertname: TickholdShardPanicked
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: A shard on one has panicked.
              description: The log has its stack.

  - name: TickholdTicksLate, 10% of one shard counts, and 1% of another does not
    interval: 1m
    input_series:
      - series: tickhold_tick_budget_seconds{job="tickhold",instance="one"}
        values: 0.01x20
      - series: tickhold_shard_overruns_total{job="tickhold",instance="one",map="town",shard="1"}
        values: 0+600x20
      - series: tickhold_shard_overruns_total{job="tickhold",instance="one",map="town",shard="2"}
        values: 0+60x20
    alert_rule_test:
      - { alertname: TickholdTicksLate, eval_time: 5m }
      - alertname: TickholdTicksLate
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one, map: town, shard: "1" }
            exp_annotations:
              summary: 10% of the ticks of town/1 on one are late.
              description: >-
                Give the map more shards, or the realm more cores. The dashboard shows the shard's time by phase.

  - name: TickholdPlayDegraded, overload that keeps coming back counts, and one spell does not
    interval: 1m
    input_series:
      - series: tickhold_degraded_ticks_total{job="tickhold",instance="one"}
        values: 0+900x20
      - series: tickhold_degraded_ticks_total{job="tickhold",instance="two"}
        values: 0 0 6000x18
    alert_rule_test:
      - { alertname: TickholdPlayDegraded, eval_time: 5m }
      - alertname: TickholdPlayDegraded
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: one is overloaded, and has lowered its view rate.
              description: Give the map more shards, or the realm more cores. The dashboard shows each shard's level.

  - name: TickholdCommandsShed, a few are let pass
    interval: 1m
    input_series:
      - series: tickhold_shed_commands_total{job="tickhold",instance="one"}
        values: 0+300x20
      - series: tickhold_shed_commands_total{job="tickhold",instance="two"}
        values: 0+6x20
    alert_rule_test:
      - { alertname: TickholdCommandsShed, eval_time: 5m }
      - alertname: TickholdCommandsShed
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: one answers 5 commands a second with BUSY.
              description: A shard gets more commands than it can take.

  - name: TickholdLoginsQueued, a rush that clears is let pass
    interval: 1m
    input_series:
      - series: tickhold_queued_logins{job="tickhold",instance="one"}
        values: 12x20
      - series: tickhold_queued_logins{job="tickhold",instance="two"}
        values: 90 40 0x20
    alert_rule_test:
      - { alertname: TickholdLoginsQueued, eval_time: 4m }
      - alertname: TickholdLoginsQueued
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: 12 logins wait on one.
              description: A map is full. Raise its max or its capacity, if the machine has room.

  - name: TickholdScriptErrors, old errors do not count
    interval: 1m
    input_series:
      - series: tickhold_script_errors_total{job="tickhold",instance="one"}
        values: 0 0 1x20
      - series: tickhold_script_errors_total{job="tickhold",instance="two"}
        values: 7x20
    alert_rule_test:
      - { alertname: TickholdScriptErrors, eval_time: 1m }
      - alertname: TickholdScriptErrors
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one }
            exp_annotations:
              summary: Scripts fail on one.
              description: The dashboard and the log have the file and the line.

  - name: TickholdLogLinesDropped, by output
    interval: 1m
    input_series:
      - series: tickhold_log_dropped_lines_total{job="tickhold",instance="one",output="file"}
        values: 0 0 9x20
      - series: tickhold_log_dropped_lines_total{job="tickhold",instance="one",output="stderr"}
        values: 0x20
    alert_rule_test:
      - { alertname: TickholdLogLinesDropped, eval_time: 1m }
      - alertname: TickholdLogLinesDropped
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, job: tickhold, instance: one, output: file }
            exp_annotations:
              summary: one drops lines of its log to file.
              description: The disk is full, or whatever reads the log does not keep up.
