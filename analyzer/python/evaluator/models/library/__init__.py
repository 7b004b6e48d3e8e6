"""Models of the standard library, which dllscope's evaluator runs. No real Python ever does.

Each file opens with the name of its module. A name that a model lacks is taken to exist, with an unknown value,
unless the model lists it in `_absent`. At the top of a file, only `from` imports of other models are understood. An
import inside a function stands for one that the real function makes, and is predicted like any other.
"""
