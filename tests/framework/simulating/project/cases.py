"""For pytest, in the folder that holds libkernels.so."""

import ctypes

reverse = ctypes.CDLL("./libkernels.so").reverse


def test_racy():
    reverse(False)


def test_sound():
    assert reverse(True) == 100


def test_racy_again():
    reverse(False)
