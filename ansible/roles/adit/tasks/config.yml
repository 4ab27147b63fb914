- name: Apply the config, which the rig undoes unless a share is accepted
  rig_shell:
    script: adit apply - --confirm "$1"
    arguments: ["{{ share_wait_s }}"]
    input_file: "{{ send }}"
  register: adit_applied
  changed_when: adit_applied is succeeded and 'nothing has changed' not in adit_applied.stdout
