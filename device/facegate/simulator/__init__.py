"""Renders labelled RGB-D presentations of people, and of attacks on the same people."""

from facegate.simulator.scene import Scene, empty_gate, simulate, travellers

__all__ = ["Scene", "empty_gate", "simulate", "travellers"]
