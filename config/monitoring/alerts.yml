# Prometheus's alert rules for rigs that it scrapes as the job "adit".
groups:
  - name: adit
    rules:
      - alert: AditRigDown
        expr: up{job="adit"} == 0
        for: 5m  # long enough for a reboot
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: AditNotMining
        expr: sum without (state) (adit_state{state=~"mining|tuning|paused"}) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not mining; see its pools and incidents"

      - alert: AditCardMissing
        expr: adit_cards_missing + sum without (card, state) (adit_card_state{state="failed"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} of its cards missing or disabled"

      # The usual rate is one that the card has reached, with this algorithm, for a tenth of the last day.
      - alert: AditRateLow
        expr: |
          adit_card_hashes_per_second < 0.8 * quantile_over_time(0.9, adit_card_hashes_per_second[1d])
          and ignoring (algo, state) adit_card_state{state="mining"} == 1
          unless ignoring (algo, card, state) adit_schedule_state{state="cap"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "card {{ $labels.card }} of {{ $labels.instance }} is under 80% of its usual rate"

      # A card that pauses for its heat cools within minutes, so the pause counts for a while after it.
      - alert: AditCardHot
        expr: |
          adit_card_temperature_celsius >= 85
          or adit_card_memory_temperature_celsius >= 100
          or max without (state) (max_over_time(adit_card_state{state="hot"}[15m])) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "card {{ $labels.card }} of {{ $labels.instance }} is too hot"

      - alert: AditSharesRejected
        expr: |
          sum without (verdict) (increase(adit_shares_total{verdict="rejected"}[30m])) >= 3
          > 0.05 * sum without (verdict) (increase(adit_shares_total{verdict=~"accepted|rejected"}[30m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "over 5% of the shares of {{ $labels.instance }} are rejected"
