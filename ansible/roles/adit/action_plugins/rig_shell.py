"""Runs a bash `script` on a rig, with `arguments`, and with a local `input_file` as its standard input.

Ansible's copy needs Python on the rig, and its raw has no standard input. The file's text is no argument of
the task, so no verbosity shows it. A rig that is out of reach just fails, so `until` can wait out a reboot.
"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure
from ansible.plugins.action import ActionBase

# Ansible takes input that is left unread for a broken connection, and would lose the script's own error.
WRAPPER = 'bash -euo pipefail -c "$@"; status=$?; cat >/dev/null; exit $status'


class ActionModule(ActionBase):
    _VALID_ARGS = frozenset(["script", "arguments", "input_file"])

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        args = self._task.args
        arguments = map(str, args.get("arguments", []))
        command = shlex.join(["sh", "-c", WRAPPER, "sh", args["script"], "bash", *arguments])
        # With no input at all, Ansible would ask for a terminal, which mixes errors into the output.
        data = self._read(args["input_file"]) if "input_file" in args else b"\n"
        try:
            result = self._low_level_execute_command(command, in_data=data)
        except AnsibleConnectionFailure as error:
            return {"failed": True, "msg": str(error).strip(), "stdout_lines": []}
        answer = {"stdout": result["stdout"], "stdout_lines": result["stdout_lines"]}
        if result["rc"] == 0:
            return {**answer, "stderr_lines": result["stderr_lines"], "changed": True}
        return {
            **answer,
            "failed": True,
            "msg": "; ".join(result["stderr_lines"]) or f"exit status {result['rc']}",
        }

    def _read(self, name: str) -> bytes:
        """A relative name starts where Ansible was started. A file from ansible-vault is decrypted."""
        path = Path(name).expanduser().absolute()
        if not path.is_file() or path.stat().st_size == 0:
            raise AnsibleActionFail(f"{path} is missing or empty.")
        plain = self._loader.get_real_file(str(path))
        try:
            return Path(plain).read_bytes()
        finally:
            self._loader.cleanup_tmp_file(plain)
