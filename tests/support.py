"""What several test files need."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

from pqcinblock.datasets.profiles import complete
from pqcinblock.records import Baselines, SignatureProfile, Timing
from pqcinblock.simulator import models
from pqcinblock.simulator.task import Setting
from pqcinblock.study import overrides, scenarios
from pqcinblock.study.workloads import Workloads

ROOT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("pqcinblock")
TIMES = """\
variant,mean_sign,std_sign,mean_verify,std_verify
secp256k1-ECDSA,0.03,0.002,0.05,0.004
ML-DSA-44,0.08,0.04,0.03,0.002
Falcon-512,0.25,0.01,0.04,0.003
"""
SMALL = {
    "network.nodes": 120,
    "blocks": 12,
    "demand.warm_up_blocks": 6,
    "demand.settle_blocks": 0,
    "demand.overload_blocks": 0,
}
SMALL_FLAGS = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]
QUICK_BENCHMARK = (
    "--runs",
    12,
    "--rounds",
    2,
    "--warm-up",
    2,
    "--runs-simulator",
    0,
    "--no-charts",
)


def run(*arguments, status=0, **options):
    """Runs the installed command and checks its exit status."""
    outcome = subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert outcome.returncode == status, outcome.stderr
    assert "Traceback" not in outcome.stderr
    return outcome


def refusal(*arguments, **options):
    """The one line with which the command turns down bad input."""
    lines = run(*arguments, status=2, **options).stderr.splitlines()
    assert len([line for line in lines if not line.startswith("Loading the plugin")]) == 1
    return lines[-1]


def write_plugin(path, name="Toy-1", body="", sizes=""):
    """A keyed hash that passes for a signature scheme. `body` overrides its methods."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"""
import ctypes, hashlib, os, sys, time
from pqcinblock.plugin import Variant

VARIANTS = [Variant({name!r}, "toy", 1, {sizes})]

class Honest:
    def keypair(self):
        key = os.urandom(16)
        return key, key
    def sign(self, key, message):
        return hashlib.sha256(key + message).digest()
    def verify(self, key, message, signature):
        return Honest.sign(self, key, message) == signature

class Scheme(Honest):
{textwrap.indent(textwrap.dedent(body).strip() or "pass", "    ")}

def load(name):
    return Scheme()
"""
    )
    return path


def profile(name="ML-DSA-44", verify_ms=0.03, key=None, signature=None, **more):
    timing = Timing(verify_ms, verify_ms / 10)
    return complete(
        SignatureProfile(name, timing, more.pop("sign", Timing(0.1)), key, signature, **more)
    )


def setting(chain, changes=None, name="mainnet", small=True):
    scenario = scenarios.load([name], [chain])[0]
    for key in changes or {}:
        assert overrides.own_key(scenario, key), key
    scenario = overrides.with_values(scenario, (SMALL if small else {}) | (changes or {}), "")
    today = Baselines(*(profile(f"today-{index}", 0.05, 33, 64) for index in range(3)))
    return Setting(scenario, Workloads().of(scenario), today, seed=1)


def simulate(chain, scheme=None, changes=None, replications=1, **options):
    """The mean of each metric."""
    samples = models.simulate(setting(chain, changes, **options), [scheme], range(replications))
    return {
        name: float(np.mean(values)) for name, values in samples[models.name_of(scheme)].items()
    }


def tables_of(folder, pattern="simulator/*.csv"):
    found = {path.name: path.read_bytes() for path in Path(folder).glob(pattern)}
    assert found
    return found
