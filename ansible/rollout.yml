# ansible-playbook -i INVENTORY ansible/rollout.yml -e send=FILE
# FILE is a config (.toml), an update for the rig image (.raucb) or a package (.deb).
# In place of send, -e pools=FILE changes only the pools, and -e rollback=true undoes the config's last change.
# See docs/fleet.md.
- name: Send a change to one rig, and to the others if that one gets shares accepted
  hosts: all
  gather_facts: false
  roles:
    - adit
