"""The only code of ours that shares a process with a student's.

It holds no secret and decides no mark. It is also loaded by path into kernels that lack this
package, so it uses relative imports and needs only the standard library, numpy and IPython.
"""
