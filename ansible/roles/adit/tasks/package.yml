- name: Note the time
  ansible.builtin.set_fact:
    adit_sent_at: "{{ now().timestamp() }}"

- name: Install the package, which restarts the miner
  rig_shell:
    script: |
      [[ ! -e /usr/bin/adit-rig ]] || { echo "It runs the rig image; send it a .raucb." >&2 && exit 1; }
      package=$(mktemp --tmpdir adit-XXXXXX.deb)
      trap 'rm "$package"' EXIT
      cat >"$package"
      # apt reads it as another user.
      chmod 644 "$package"
      name=$(dpkg-deb --field "$package" Package)
      [[ $name == adit ]] || { echo "The package is $name, and not adit." >&2 && exit 1; }
      DEBIAN_FRONTEND=noninteractive apt-get install -qq -o DPkg::Lock::Timeout=120 \
          --reinstall --allow-downgrades --no-remove "$package"
    input_file: "{{ send }}"

- name: Wait for a share
  ansible.builtin.import_tasks: share.yml
