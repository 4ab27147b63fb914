adit_tasks_by_suffix:
  .toml: config.yml
  .raucb: bundle.yml
  .deb: package.yml
adit_first_rig: "{{ ansible_play_hosts_all | first }}"
