- name: Find the slot that the rig runs
  rig_shell:
    script: |
      [[ -e /usr/bin/adit-rig ]] || { echo "It does not run the rig image; send it a .deb." >&2 && exit 1; }
      source /usr/lib/adit-rig/common.sh
      booted_slot
  register: adit_old_slot
  changed_when: false

- name: Note the time
  ansible.builtin.set_fact:
    adit_sent_at: "{{ now().timestamp() }}"

- name: Install the bundle, after which the rig reboots
  rig_shell:
    script: adit-rig update -
    input_file: "{{ send }}"

# Before the reboot another slot is the next to boot, and during the trial another is the proven one.
- name: Wait until the rig has kept the update or gone back
  rig_shell:
    script: |
      source /usr/lib/adit-rig/common.sh
      slot=$(booted_slot)
      [[ $slot == "$(boot-state get-primary)" && $slot == "$(boot-state get proven)" ]] ||
          fail "It has neither kept the update nor gone back."
      echo "$slot"
  register: adit_new_slot
  until: adit_new_slot is succeeded
  retries: "{{ (reboot_wait_s | float / poll_s | float) | round(0, 'ceil') | int }}"
  delay: "{{ poll_s }}"
  changed_when: false

- name: Check that it has kept the update
  ansible.builtin.assert:
    that: adit_new_slot.stdout != adit_old_slot.stdout
    fail_msg: The update did not work, and the rig went back to the system that it had.
    quiet: true

- name: Wait for a share
  ansible.builtin.import_tasks: share.yml
