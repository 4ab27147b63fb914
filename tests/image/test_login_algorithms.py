"""The stick's own config, filled in for Quantus, and then changed to Cuckaroo."""

from harness.login_pools import QuantusPool, TariPool
from harness.rig_network import POOL
from harness.rig_owner import config_for


def test_it_mines_one_and_then_the_other(new_vm):
    with QuantusPool(host=POOL) as quantus, TariPool(host=POOL) as tari, new_vm(quantus) as vm:
        vm.power_on()
        vm.wait_for_shares(quantus)

        vm.wait_for_ssh()
        vm.ssh("adit apply -", input=config_for(tari))
        vm.wait_for(lambda: tari.shares)
