# For "promtool test rules". In each case the rig "sick" must raise the alert, and the others must not.
rule_files: [../../config/monitoring/alerts.yml]

tests:
  - name: a rig is down, and another only reboots
    interval: 1m
    input_series:
      - {series: 'up{job="adit", instance="sick"}', values: 1x5 0x10}
      - {series: 'up{job="adit", instance="rebooting"}', values: 1x9 0x3 1x3}
      - {series: 'up{job="other", instance="printer"}', values: 0x16}
    alert_rule_test:
      - {alertname: AditRigDown, eval_time: 10m, exp_alerts: []}
      - alertname: AditRigDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: adit, instance: sick, severity: critical}
            exp_annotations: {summary: sick does not answer}

  - name: a rig has no pool, and another is paused
    interval: 1m
    input_series:
      - {series: 'adit_state{instance="sick", state="connecting"}', values: 1x15}
      - {series: 'adit_state{instance="sick", state="mining"}', values: 0x15}
      - {series: 'adit_state{instance="sick", state="paused"}', values: 0x15}
      - {series: 'adit_state{instance="resting", state="mining"}', values: 0x15}
      - {series: 'adit_state{instance="resting", state="paused"}', values: 1x15}
    alert_rule_test:
      - alertname: AditNotMining
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations: {summary: sick is not mining; see its pools and incidents}

  - name: one card was missing at the start, and later another is disabled
    interval: 1m
    input_series:
      - {series: 'adit_cards_missing{instance="sick"}', values: 1x20}
      - {series: 'adit_card_state{instance="sick", card="0", state="failed"}', values: 0x9 1x10}
      - {series: 'adit_card_state{instance="sick", card="1", state="failed"}', values: 0x20}
      - {series: 'adit_cards_missing{instance="sound"}', values: 0x20}
      - {series: 'adit_card_state{instance="sound", card="0", state="failed"}', values: 0x20}
      - {series: 'adit_card_state{instance="sound", card="0", state="mining"}', values: 1x20}
    alert_rule_test:
      - alertname: AditCardMissing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations: {summary: sick has 1 of its cards missing or disabled}
      - alertname: AditCardMissing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: sick, severity: critical}
            exp_annotations: {summary: sick has 2 of its cards missing or disabled}

  - name: a card slows down; others vary a little, pause, are capped, or change to a slower algorithm
    interval: 1m
    input_series:
      - {series: 'adit_card_hashes_per_second{instance="sick", card="0", algo="quark"}', values: 100x60 70x30}
      - {series: 'adit_card_state{instance="sick", card="0", state="mining"}', values: 1x91}
      - {series: 'adit_card_hashes_per_second{instance="sick", card="1", algo="quark"}', values: 100x60 85x30}
      - {series: 'adit_card_state{instance="sick", card="1", state="mining"}', values: 1x91}
      - {series: 'adit_card_hashes_per_second{instance="resting", card="0", algo="quark"}', values: 100x60 0x30}
      - {series: 'adit_card_state{instance="resting", card="0", state="mining"}', values: 1x60 0x30}
      - {series: 'adit_schedule_state{instance="sick", state="cap"}', values: 0x91}
      - {series: 'adit_card_hashes_per_second{instance="capped", card="0", algo="quark"}', values: 100x60 70x30}
      - {series: 'adit_card_state{instance="capped", card="0", state="mining"}', values: 1x91}
      - {series: 'adit_schedule_state{instance="capped", state="cap"}', values: 0x60 1x30}
      - {series: 'adit_card_hashes_per_second{instance="moved", card="0", algo="quark"}', values: 100x60 stale}
      - {series: 'adit_card_hashes_per_second{instance="moved", card="0", algo="x11"}', values: _x61 40x30}
      - {series: 'adit_card_state{instance="moved", card="0", state="mining"}', values: 1x91}
    alert_rule_test:
      - {alertname: AditRateLow, eval_time: 70m, exp_alerts: []}
      - alertname: AditRateLow
        eval_time: 80m
        exp_alerts:
          - exp_labels: {instance: sick, card: "0", algo: quark, severity: warning}
            exp_annotations: {summary: card 0 of sick is under 80% of its usual rate}

  - name: one card stays hot, one paused for its heat, and one is only warm
    interval: 1m
    input_series:
      - {series: 'adit_card_temperature_celsius{instance="sick", card="0"}', values: 86x30}
      - {series: 'adit_card_temperature_celsius{instance="sick", card="1"}', values: 70 80 65x28}
      - {series: 'adit_card_state{instance="sick", card="1", state="hot"}', values: 0 1 0x28}
      - {series: 'adit_card_temperature_celsius{instance="sick", card="2"}', values: 83x30}
      - {series: 'adit_card_state{instance="sick", card="2", state="hot"}', values: 0x30}
    alert_rule_test:
      - alertname: AditCardHot
        eval_time: 10m
        exp_alerts:
          - &still_hot
            exp_labels: {instance: sick, card: "0", severity: warning}
            exp_annotations: {summary: card 0 of sick is too hot}
          - exp_labels: {instance: sick, card: "1", severity: warning}
            exp_annotations: {summary: card 1 of sick is too hot}
      - {alertname: AditCardHot, eval_time: 25m, exp_alerts: [*still_hot]}

  - name: a tenth of one rig's shares are rejected; of others, a hundredth, or one of very few
    interval: 1m
    input_series:
      - {series: 'adit_shares_total{instance="sick", verdict="accepted"}', values: 0+9x40}
      - {series: 'adit_shares_total{instance="sick", verdict="rejected"}', values: 0+1x40}
      - {series: 'adit_shares_total{instance="busy", verdict="accepted"}', values: 0+99x40}
      - {series: 'adit_shares_total{instance="busy", verdict="rejected"}', values: 0+1x40}
      - {series: 'adit_shares_total{instance="quiet", verdict="accepted"}', values: 0x20 2x20}
      - {series: 'adit_shares_total{instance="quiet", verdict="rejected"}', values: 0x20 1x20}
    alert_rule_test:
      - alertname: AditSharesRejected
        eval_time: 35m
        exp_alerts:
          - exp_labels: {instance: sick, severity: warning}
            exp_annotations: {summary: over 5% of the shares of sick are rejected}
