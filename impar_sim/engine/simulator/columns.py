"""Copying a *column*, which is one lane's byte of each of some rows, to and from bytes that lie side by side.

Each function takes the address of the first byte to read, then that of the first to write.
"""

from impar_sim.engine.simulator.layout import ROW
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, set_byte


@inlined
def column_to_bytes(column: Block, target: Block, count: int) -> None:
    for index in range(count):
        set_byte(target, index, byte(column, index * ROW))


@inlined
def bytes_to_column(source: Block, column: Block, count: int) -> None:
    for index in range(count):
        set_byte(column, index * ROW, byte(source, index))
