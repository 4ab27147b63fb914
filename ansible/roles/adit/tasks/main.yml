- name: Check the request
  ansible.builtin.assert:
    that:
      - not ansible_check_mode
      - adit_requests | length == 1
      - adit_suffix in adit_tasks_by_suffix
    fail_msg: >-
      Name a .toml, .raucb or .deb file with -e send=FILE, or else give -e pools=FILE or -e rollback=true,
      and leave out --check.
    quiet: true
  any_errors_fatal: true

- name: Change the first rig
  ansible.builtin.include_tasks: change.yml
  when: inventory_hostname == adit_first_rig

- name: Change the others
  ansible.builtin.include_tasks: change.yml
  when: inventory_hostname != adit_first_rig and hostvars[adit_first_rig].adit_done

- name: Report
  ansible.builtin.import_tasks: report.yml
