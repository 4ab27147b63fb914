# The shares of a miner that has run since before the update prove nothing.
- name: Wait for an accepted share
  rig_shell:
    script: adit status --json
  register: adit_status
  until: >-
    adit_status is succeeded and (adit_status.stdout | from_json).accepted > 0
    and (adit_status.stdout | from_json).uptime_s < now().timestamp() - adit_sent_at | float
  retries: "{{ (share_wait_s | float / poll_s | float) | round(0, 'ceil') | int }}"
  delay: "{{ poll_s }}"
  changed_when: false
  ignore_errors: true
  # It is long, and holds the wallet.
  no_log: true

- name: Check that a share was accepted
  ansible.builtin.assert:
    that: adit_status is succeeded
    fail_msg: The update is installed, but no share was accepted with it in {{ share_wait_s }} s.
    quiet: true
