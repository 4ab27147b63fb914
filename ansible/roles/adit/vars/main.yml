adit_tasks_by_suffix:
  .toml: config.yml
  .raucb: bundle.yml
  .deb: package.yml
adit_commands:
  send: [apply, "-"]
  pools: [apply, --pools, "-"]
  rollback: [rollback]
adit_requests: >-
  {{ (['send'] if send is defined else []) + (['pools'] if pools is defined else [])
  + (['rollback'] if rollback | default(false) | bool else []) }}
adit_suffix: "{{ send | splitext | last if send is defined else '.toml' }}"
adit_first_rig: "{{ ansible_play_hosts_all | first }}"
