"""Models of the standard library, which dllscope's evaluator runs. No real Python ever does.

Each file opens with the name of its module. At the top of a file, only `from` imports of other models are understood.
An import inside a function stands for one that the real function makes, and is predicted like any other.

A model is right or gives unknown:
- It names only the parameters that it handles, as the real function names them. Any other argument gives unknown.
- Which public names a module or a class has is decided by ../standard_names.txt. One that the model lacks is unknown,
  and one that the target's Python lacks is hidden from scanned code and from other models.
- tests/e2e/test_models.py compares random calls with CPython.
"""
