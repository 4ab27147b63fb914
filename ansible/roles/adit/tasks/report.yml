- name: Ask each rig how it is doing
  rig_shell:
    script: adit status | sed '/^$/,$d'
  register: adit_summary
  changed_when: false
  failed_when: false

- name: Report each rig
  ansible.builtin.debug:
    msg:
      outcome: "{{ adit_outcome | default('left alone, since ' ~ adit_first_rig ~ ' failed') }}"
      dropped: "{{ adit_applied.stdout | regex_findall(': drops (.*)') if adit_applied.changed | default(false) else [] }}"
      warnings: "{{ adit_applied.stderr_lines | default([]) | join('\n') | regex_findall('(?m)^warning: (.*)') }}"
      status: "{{ adit_summary.stdout_lines or [adit_summary.msg] }}"

- name: Fail where the change did
  ansible.builtin.fail:
    msg: "{{ adit_outcome }}"
  when: not adit_done | default(true)
