- name: Change the config, which the rig undoes unless a share is accepted
  rig_shell:
    script: adit "$@"
    arguments: "{{ adit_commands[adit_requests[0]] + ['--confirm', share_wait_s] }}"
    input_file: "{{ send | default(pools) | default(omit) }}"
  register: adit_applied
  changed_when: adit_applied is succeeded and 'nothing has changed' not in adit_applied.stdout
