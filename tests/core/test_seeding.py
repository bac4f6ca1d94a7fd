import numpy as np

from plyground.core import kernel_random
from plyground.core.seeding import Stream, stream_seed


def test_the_stream_is_splitmix64():
    stream = Stream(0)
    assert [stream.draw(), stream.draw()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_kernels_draw_the_same_numbers_with_the_top_bit_set():
    stream, streams = Stream(2**64 - 5), np.array([2**64 - 5], np.uint64)
    with np.errstate(over="ignore"):
        assert [int(kernel_random.draw(streams, 0)) for _ in range(9)] == [
            stream.draw() for _ in range(9)
        ]


def test_every_run_game_and_purpose_has_its_own_seed():
    keys = [
        (run, game, purpose)
        for run in range(30)
        for game in range(30)
        for purpose in ("chance", "agent")
    ]
    assert len({stream_seed(*key) for key in keys}) == len(keys)
