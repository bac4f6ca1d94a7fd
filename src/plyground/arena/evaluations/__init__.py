"""Evaluations of agents in games for one."""
