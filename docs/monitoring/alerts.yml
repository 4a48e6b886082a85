# Prometheus rules for Suvanto. Each cluster is taken to be one scrape job.
groups:
  - name: suvanto
    rules:
      - alert: SuvantoNodeMissing
        expr: up == 0 and on (job, instance) present_over_time(suvanto_health[1d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} gives no metrics'
          description: It is down, or its engine has not started. Read its log.

      - alert: SuvantoNotReady
        expr: suvanto_health{state!="ready"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} is in the state {{ $labels.state }}'
          description: For no_quorum, start a majority of the voters or mend the network. For disk_full, free space.

      - alert: SuvantoNodeUnreachable
        expr: max by (job) (suvanto_cluster_nodes{state="unreachable"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} nodes are unreachable'
          description: Find them with suvanto node list. Start them, or remove them for good.

      - alert: SuvantoPartitionsOffline
        expr: max by (job) (suvanto_cluster_offline_partitions) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} partitions have no leader'
          description: They can be neither read nor written. Start the nodes that hold their replicas.

      - alert: SuvantoTooFewInSync
        expr: sum by (job) (suvanto_partitions_below_minimum) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} partitions refuse writes'
          description: Too few of their replicas are in sync. Start the missing nodes.

      - alert: SuvantoUnderReplicated
        expr: max by (job) (suvanto_cluster_under_replicated_partitions) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} partitions have a replica out of sync'
          description: A node is down, slow or still catching up. suvanto topic describe names it.

      - alert: SuvantoReplicasFailed
        expr: suvanto_replicas_failed > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} cannot open {{ $value }} replicas'
          description: Its log names the files. Check the disk, then run suvanto verify.

      - alert: SuvantoStorageFailing
        expr: increase(suvanto_storage_failures_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: 'Storage has failed on {{ $labels.instance }}'
          description: A write or a read of a log failed. Read the log of the node, and check its disk.

      - alert: SuvantoDiskLow
        expr: suvanto_disk_free_bytes / suvanto_disk_capacity_bytes < 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has {{ $value | humanizePercentage }} of its disk free'
          description: Writes are refused once it is full. Free space, delete a topic or shorten its retention.

      - alert: SuvantoColdStorageTrouble
        expr: suvanto_cold_trouble == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} cannot use its cold directory'
          description: Readers of old records may be waiting. Check the mount.

      - alert: SuvantoWritesFailing
        expr: sum by (job, instance, reason) (rate(suvanto_write_errors_total[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Writes keep failing on {{ $labels.instance }} as {{ $labels.reason }}'
          description: The errors that senders get name the topic and the cause.

      - alert: SuvantoWritesSlow
        expr: histogram_quantile(0.99, sum by (job, instance, le) (rate(suvanto_writes_within_total[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'One write in a hundred takes over 250 ms on {{ $labels.instance }}'
          description: If forces are as slow, it is the disk. Otherwise look at the followers.

      - alert: SuvantoCompactionFailing
        expr: increase(suvanto_compactions_total{outcome="failed"}[15m]) > 2
        labels: {severity: warning}
        annotations:
          summary: 'Compaction keeps failing on {{ $labels.instance }}'
          description: Compacted topics grow meanwhile. The log of the node says why.

      - alert: SuvantoGroupStuck
        expr: max by (job, group) (suvanto_group_stuck_partitions * (suvanto_group_members > bool 0)) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: 'Group {{ $labels.group }} is stuck in {{ $value }} partitions'
          description: suvanto group describe says what each is waiting on.

      - alert: SuvantoGroupUnattended
        expr: max by (job, group) (suvanto_group_stuck_partitions * (suvanto_group_members == bool 0)) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Group {{ $labels.group }} has records to handle and no members'
          description: Start its application, or delete the group if it is no longer used.

      - alert: SuvantoGroupFallingBehind
        expr: max by (job, group, topic) (suvanto_group_lag) > 10000 and max by (job, group, topic) (deriv(suvanto_group_lag[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Group {{ $labels.group }} is {{ $value }} behind in {{ $labels.topic }}, and the gap grows'
          description: Start or add members, or make the handler faster.

      - alert: SuvantoTransactionOpen
        expr: suvanto_transaction_oldest_seconds > 300
        labels: {severity: warning}
        annotations:
          summary: 'A transaction has been open for {{ $value | humanizeDuration }}'
          description: Readers cannot pass it. Find it with suvanto transaction list.

      - alert: SuvantoPipelineStopped
        expr: max by (job, pipeline) (suvanto_pipeline_tasks{state=~"stopped|unassigned"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'Pipeline {{ $labels.pipeline }} has tasks that do not run'
          description: Its status gives the problem of each.

      - alert: SuvantoLateRecords
        expr: sum by (job, pipeline) (rate(suvanto_pipeline_late_records_total[10m])) / sum by (job, pipeline) (rate(suvanto_pipeline_read_records_total[10m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | humanizePercentage }} of the records of {{ $labels.pipeline }} come too late'
          description: They are kept in its late topic. Consider a longer grace.

      - alert: SuvantoConnectorTrouble
        expr: suvanto_connector_state{state=~"blocked|retrying|failed"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Connector {{ $labels.connector }} is {{ $labels.state }}'
          description: Its status gives the cause. Meanwhile the slot of a capture keeps WAL.

      - alert: SuvantoMirrorTrouble
        expr: suvanto_mirror_state{state=~"retrying|failed"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Mirror {{ $labels.mirror }} is {{ $labels.state }}'
          description: suvanto mirror --status gives the cause.

      - alert: SuvantoMetricsIncomplete
        expr: suvanto_metrics_unanswered + suvanto_metrics_omitted > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'The metrics of {{ $labels.instance }} are incomplete'
          description: A part of the engine does not answer, or suvanto.metrics.max-series is too low.
