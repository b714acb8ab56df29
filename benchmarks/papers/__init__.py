"""Reproduces the tables and figures of RefNet and of Dong and Zhang (2016) on ASAP."""
