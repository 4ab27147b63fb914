# A failure is kept for the report, which a rig that had left the play would miss.
- name: Change a rig
  block:
    - name: Send the change
      ansible.builtin.include_tasks: "{{ adit_tasks_by_suffix[adit_suffix] }}"

    - name: Note the success
      ansible.builtin.set_fact:
        adit_done: true
        adit_outcome: done
  rescue:
    - name: Note the failure
      ansible.builtin.set_fact:
        adit_done: false
        adit_outcome: "FAILED: {{ ansible_failed_result.msg }}"
